"""The bases that a feed type can extend, and how it is laid over one."""

from functools import cache
from importlib.resources import files
from typing import Any

from matchwire.definitions import advice, load_yaml

BASES = ("two_sided", "field")


def expanded(written: dict[str, Any]) -> dict[str, Any]:
    """The whole definition, which no longer names its base. Raises ValueError.

    So a stored feed type does not change when a later release changes the base.
    """
    own = dict(written)
    if (name := own.pop("extends")) not in BASES:
        raise ValueError(f'extends: there is no base "{name}"; {advice(str(name), BASES)}')
    base = dict(_base(name))
    if "warehouse" in own:
        del base["warehouse"]
    else:
        base["warehouse"] = _prefixed(base["warehouse"], f"{own.get('name')}_")
    return {"name": own.get("name")} | _overlaid(base, own)


@cache
def _base(name: str) -> dict[str, Any]:
    base: dict[str, Any] = load_yaml(files(__name__).joinpath(f"{name}.yaml").read_bytes())
    return base


def _overlaid(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Null removes a part. A new one stands after the one that is written before it."""
    order, place = list(base), len(base)
    for name in own:
        if name not in base:
            order.insert(place, name)
        place = order.index(name) + 1
    merged = base | own
    for name in base.keys() & own.keys():
        if isinstance(base[name], dict) and isinstance(own[name], dict):
            merged[name] = _overlaid(base[name], own[name])
    return {name: merged[name] for name in order if merged[name] is not None}


def _prefixed(warehouse: dict[str, Any], prefix: str) -> dict[str, Any]:
    """Each sport has warehouse tables of its own."""

    def fact(written: dict[str, Any]) -> dict[str, Any]:
        references = {
            role: to if isinstance(to, str) else to | {"dimension": prefix + to["dimension"]}
            for role, to in written["dimensions"].items()
        }
        return written | {"dimensions": references}

    return {
        "dimensions": {prefix + name: each for name, each in warehouse["dimensions"].items()},
        "facts": {prefix + name: fact(each) for name, each in warehouse["facts"].items()},
    }

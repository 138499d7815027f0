"""Writes a changed definition into the text that a person wrote, so that its comments stay."""

import io
import re
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from matchwire.definitions import DefinitionError, dump_yaml, load_yaml

_COMMENT = re.compile(r"(?:^|\s)(#.*)", re.MULTILINE)


def rewritten(text: str, was: Any, now: Any) -> str:
    """`was` is what the text means, in the same form as `now`."""
    if dump_yaml(was) == dump_yaml(now):
        return text
    yaml, result = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(sequence=4, offset=2)
    with suppress(YAMLError, DefinitionError, ValueError):
        yaml.dump(_updated(yaml.load(text), load_yaml(text), was, now), result)
        if _states(load_yaml(result.getvalue()), now):
            return result.getvalue()
    # An alias has carried the change to another place, so the comments lose theirs.
    return "".join(f"{comment}\n" for comment in _COMMENT.findall(text)) + dump_yaml(now)


def _updated(node: Any, plain: Any, was: Any, now: Any) -> Any:
    """`plain` is the node as Matchwire reads it, which has every name as text."""
    if dump_yaml(was) == dump_yaml(now):
        return node
    if all(isinstance(each, dict) for each in (node, plain, was, now)):
        keys = dict(zip(plain, node, strict=True))
        for name in plain.keys() - now.keys():
            del node[keys[name]]
        for name, value in now.items():
            key = keys.get(name, name)
            node[key] = (
                _updated(node[key], plain[name], was[name], value) if name in keys else value
            )
        return node
    if all(isinstance(each, list) for each in (node, plain, was, now)):
        node[: len(node)] = [*map(_updated, node, plain, was, now), *now[len(node) :]]
        return node
    return now


def _states(written: Any, wanted: Any, name: str = "") -> bool:
    """A list of one may be written without its brackets, and the order of `let` matters."""
    if isinstance(wanted, list):
        items = written if isinstance(written, list) else [written]
        return len(items) == len(wanted) and all(map(_states, items, wanted))
    if isinstance(wanted, dict) and isinstance(written, dict):
        order = list if name in ("let", "fields") else sorted
        return order(written) == order(wanted) and all(
            _states(written[member], value, member) for member, value in wanted.items()
        )
    return bool(written == wanted)

import pytest

pytest_plugins = ["tests.servers", "tests.system", "tests.conciliation"]


def shared_stack(item):
    for name in ("golden_system", "system"):
        if name in item.fixturenames and not hasattr(item.module, name):
            return "browser" if name == "system" and item.path.parent.name == "browser" else name
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """An idle stack takes a quarter of a core, so each shared one starts late, on one worker."""
    stacks = {item.path: name for item in items if (name := shared_stack(item))}
    for item in items:
        item.add_marker(pytest.mark.xdist_group(stacks.get(item.path, item.path.stem)))
    items.sort(key=lambda item: (item.path in stacks, stacks.get(item.path) == "golden_system"))


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time of day, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None

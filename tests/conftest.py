import pytest

pytest.register_assert_rewrite("tests.system")

from tests.system import RUNNING_SYSTEM  # noqa: E402

pytest_plugins = ["tests.servers", "tests.system", "tests.conciliation"]


def shared_stack(item):
    for name in ("golden_system", "system"):
        if name in item.fixturenames and not hasattr(item.module, name):
            return name
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """An idle stack takes a quarter of a core, so each shared one starts once, on one worker.

    The largest group goes first, and the other stack starts last.
    """
    stacks = {item.path: name for item in items if (name := shared_stack(item))}
    for item in items:
        item.add_marker(pytest.mark.xdist_group(stacks.get(item.path, item.path.stem)))
    items.sort(key=lambda item: ["system", None, "golden_system"].index(stacks.get(item.path)))


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item, nextitem):
    """The first shared stack stops once its group is through."""
    groups = [each and each.get_closest_marker("xdist_group").args for each in (item, nextitem)]
    if groups[0] == ("system",) != groups[1] and RUNNING_SYSTEM in item.config.stash:
        item.config.stash[RUNNING_SYSTEM].close()


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time of day, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None

pytest_plugins = ["tests.servers", "tests.system"]


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time of day, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None

pytest_plugins = ["tests.servers", "tests.system"]

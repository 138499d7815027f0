from tests.mock_providers import bench  # noqa: F401

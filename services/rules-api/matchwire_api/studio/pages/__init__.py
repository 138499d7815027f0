"""The studio's pages. Each module adds its own with `frame.page`."""

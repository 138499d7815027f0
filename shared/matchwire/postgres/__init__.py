"""PostgreSQL connections, migrations and tables."""

"""The service's named queries, a file for each area."""

from matchwire.postgres.database import queries


def named(area: str) -> dict[str, str]:
    return queries(__name__, f"{area}.sql")

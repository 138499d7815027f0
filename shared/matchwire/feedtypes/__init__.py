"""Standard schemas: the built-in ones, and the tables of any feed type."""

from functools import cache
from importlib.resources import files

from matchwire.definitions import load_yaml, parse
from matchwire.feedtypes.model import FeedType
from matchwire.feedtypes.record_model import FieldDefinition, FieldType, RecordDefinition
from matchwire.feedtypes.tables import Table, can_stream, root_table

__all__ = [
    "FeedType",
    "FieldDefinition",
    "FieldType",
    "RecordDefinition",
    "Table",
    "built_in_feed_types",
    "can_stream",
    "on_demand_names",
    "root_table",
]


_FROM_THE_START = ("match", "competition", "odds")


@cache
def on_demand_names() -> list[str]:
    """The built-in feed types that get their tables, topics and workers with their first use."""
    return [*_sport_names(), "order_book"]


def _sport_names() -> list[str]:
    return sorted(
        file.name.removesuffix(".yaml") for file in (files(__name__) / "sports").iterdir()
    )


@cache
def built_in_feed_types() -> dict[str, FeedType]:
    paths = {name: f"{name}.yaml" for name in (*_FROM_THE_START, "order_book")}
    paths |= {name: f"sports/{name}.yaml" for name in _sport_names()}
    return {
        name: parse(FeedType, load_yaml(files(__name__).joinpath(path).read_bytes()))
        for name, path in paths.items()
    }

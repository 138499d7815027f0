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
    "root_table",
]


@cache
def built_in_feed_types() -> dict[str, FeedType]:
    return {
        name: parse(FeedType, load_yaml(files(__name__).joinpath(f"{name}.yaml").read_bytes()))
        for name in ("match", "competition", "odds")
    }

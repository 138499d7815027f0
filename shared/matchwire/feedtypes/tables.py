"""A feed type seen as flat tables: one for the root and one for each collection."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from matchwire.definitions import DefinitionError
from matchwire.feedtypes.model import FeedType
from matchwire.feedtypes.record_model import SYSTEM_COLUMNS, FieldDefinition, RecordDefinition
from matchwire.feedtypes.role_model import Roles

# PostgreSQL cuts names at 63 bytes, and index entries at 2,704.
_MAX_NAME = 63
_MAX_KEY_COLUMNS = 8
_MAX_DEPTH = 4


@dataclass(eq=False)
class Table:
    name: str
    """As in PostgreSQL and in change records: `match_events`."""
    path: tuple[str, ...]
    """The collections that lead here from the root: `("events",)`."""
    definition: RecordDefinition
    parent_key: tuple[str, ...]
    """The columns that hold the ancestors' keys."""
    columns: dict[str, FieldDefinition]
    """The ancestors' keys, then the record's own fields."""
    children: "dict[str, Table]" = field(default_factory=dict)

    @property
    def key(self) -> tuple[str, ...]:
        return (*self.parent_key, *self.definition.key)

    @property
    def roles(self) -> Roles | None:
        """Of a root."""
        return self.definition.roles if isinstance(self.definition, FeedType) else None

    def field_path(self, name: str) -> str:
        """How rules name a field: `events.minute`."""
        return ".".join((*self.path, name))

    def walk(self) -> "Iterator[Table]":
        """This table and all below it, parents first."""
        yield self
        for child in self.children.values():
            yield from child.walk()


def root_table(feed_type: FeedType) -> Table:
    root = _table(feed_type.name, (), feed_type, None)
    names = [table.name for table in root.walk()]
    for name in names:
        if names.count(name) > 1:
            raise DefinitionError(f'two collections would share the table "{name}"')
    return root


def can_stream(root: Table) -> bool:
    return all(table.definition.key for table in root.walk())


def check_column_names(feed_type: FeedType) -> None:
    """Raises DefinitionError if PostgreSQL could not make its tables."""
    tables = root_table(feed_type).walk()
    places = [table.field_path(name) for table in tables for name in table.definition.fields]
    for name, dimension in feed_type.warehouse.dimensions.items():
        places += [f"warehouse.dimensions.{name}.{each}" for each in dimension.attributes]
    for place in places:
        if (name := place.rpartition(".")[2]) in SYSTEM_COLUMNS:
            raise DefinitionError(
                f'{place}: PostgreSQL reserves the column name "{name}"; choose another. '
                f"With `output: [{name}]`, a field keeps that name in exported documents"
            )


def _table(
    name: str, path: tuple[str, ...], definition: RecordDefinition, parent: Table | None
) -> Table:
    inherited: dict[str, FieldDefinition] = {}
    if parent:
        owner = parent.path[-1] if parent.path else parent.name
        for column in parent.key:
            renamed = column
            while renamed in definition.fields or renamed in inherited:
                renamed = f"{owner}_{renamed}"
            inherited[renamed] = parent.columns[column]
    table = Table(name, path, definition, tuple(inherited), inherited | definition.fields)
    for too_long in (text for text in (name, *inherited) if len(text) > _MAX_NAME):
        raise DefinitionError(f'the name "{too_long}" is longer than {_MAX_NAME} characters')
    if len(table.key) > _MAX_KEY_COLUMNS:
        raise DefinitionError(
            f"{name} and its parents have more than {_MAX_KEY_COLUMNS} key fields"
        )
    if len(path) > _MAX_DEPTH:
        raise DefinitionError(f"collections are nested more than {_MAX_DEPTH} deep at {name}")
    for child, child_definition in definition.collections.items():
        table.children[child] = _table(f"{name}_{child}", (*path, child), child_definition, table)
    return table

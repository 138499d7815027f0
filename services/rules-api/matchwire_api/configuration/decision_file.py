"""decisions.yaml: people's merges, splits, display names and overrides."""

from typing import Any

from matchwire.feedtypes import Table
from matchwire.golden import rulings
from matchwire.golden.members import kind_of
from matchwire.golden.overrides import ADDED_PREFIX
from matchwire.postgres.database import Connection
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, NotFound
from matchwire_api.configuration.file_model import DecisionsFile, NameEntry, OverrideEntry, Ruling
from matchwire_api.configuration.member_names import SQL, Translation, to_golden_id, to_member
from matchwire_api.golden import overrides
from matchwire_api.rules import feed_types

_ALL = 2**31 - 1


async def exported(connection: Connection) -> DecisionsFile:
    ruled: dict[bool, list[Ruling]] = {True: [], False: []}
    for kind, one, other, is_same in await connection.fetch(SQL["rulings"]):
        ruled[is_same].append(Ruling(kind=kind, members=(one, other)))
    names = [
        NameEntry(kind=n.kind, member=await to_member(connection, n.kind, n.golden_id), name=n.name)
        for n in await overrides.display_names(connection, "", _ALL)
    ]
    return DecisionsFile(
        same=ruled[True],
        apart=ruled[False],
        display_names=sorted(names, key=lambda entry: (entry.kind, entry.member)),
        overrides=[await _translated(connection, o, to_member) for o in await _active(connection)],
    )


async def apply(edit: Edit, file: DecisionsFile) -> list[str]:
    """Returns what is left out, such as a decision on a match that has not arrived."""
    connection, caller, left_out = edit.connection, edit.caller, []
    await rulings.lock(connection)
    present, active = await exported(connection), await _active(connection)
    new: list[Ruling | NameEntry | OverrideEntry] = [
        *(each for each in file.apart if each not in present.apart),
        *(each for each in file.same if each not in present.same),
        *(each for each in file.display_names if each not in present.display_names),
        *file.overrides,
    ]
    for entry in new:
        try:
            if isinstance(entry, Ruling):
                await _rule(edit, entry, is_same=entry in file.same)
            elif isinstance(entry, NameEntry):
                golden_id = await to_golden_id(connection, entry.kind, entry.member)
                await overrides.set_display_name(
                    connection, caller, entry.kind, golden_id, entry.name
                )
            elif (local := await _translated(connection, entry, to_golden_id)) not in active:
                await overrides.create(connection, caller, local)
        except (NotFound, Conflict) as refusal:
            left_out.append(f"a decision is left out, since {refusal.detail}")
    return left_out


async def _rule(edit: Edit, ruling: Ruling, *, is_same: bool) -> None:
    for member in ruling.members:
        await to_golden_id(edit.connection, ruling.kind, member)
    one, other = ruling.members
    await rulings.rule(edit.connection, ruling.kind, [one], [other], is_same=is_same)
    await edit.record("merge" if is_same else "split", f"{ruling.kind} {one}", other)


async def _active(connection: Connection) -> list[OverrideEntry]:
    entries = []
    for (override_id,) in await connection.fetch(SQL["active_overrides"]):
        stored = await overrides.get(connection, override_id)
        if stored.action == "add":  # The item's id is made from the override's, in each stack.
            own_id = f"{ADDED_PREFIX}{override_id}"
            stored.item, stored.value = None, {n: v for n, v in stored.value.items() if v != own_id}
        entries.append(OverrideEntry(**stored.model_dump(include=set(OverrideEntry.model_fields))))
    return entries


async def _translated(
    connection: Connection, entry: OverrideEntry, translate: Translation
) -> OverrideEntry:
    root: Table = (await feed_types.get(connection, entry.feed_type)).root()

    async def of_field(name: str, value: Any) -> Any:
        kind = overrides.entity_kind(root, name)
        return await translate(connection, kind, value) if kind and value is not None else value

    changes: dict[str, Any] = {
        "match_id": await translate(connection, kind_of(root.name), entry.match_id),
        "value": {name: await of_field(name, value) for name, value in entry.value.items()}
        if isinstance(entry.value, dict)
        else await of_field(entry.field, entry.value),
    }
    for table in root.walk():
        names = [".".join(table.path), *map(table.field_path, table.definition.fields)]
        if entry.item and entry.field in names:
            parts = [entry.item] if isinstance(entry.item, str) else entry.item
            pairs = zip(table.key[len(root.key) :], parts, strict=False)
            item = [await of_field(name, part) for name, part in pairs]
            changes["item"] = item[0] if len(item) == 1 else item
    return entry.model_copy(update=changes)

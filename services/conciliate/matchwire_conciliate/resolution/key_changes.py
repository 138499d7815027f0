"""A member whose provider gives it a new key keeps its golden id, and what people ruled on it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from matchwire.golden import rulings
from matchwire_conciliate import sql
from matchwire_conciliate.resolution.clustering import AliasTest, Member
from matchwire_conciliate.resolution.member_store import SQL, MemberStore


class KeyChange(NamedTuple):
    old: Member
    new: str


async def find(
    store: MemberStore,
    arriving: Collection[Member],
    leaving: Collection[Member],
    is_same: AliasTest,
    replacing: Collection[str] = (),
) -> list[KeyChange]:
    """Pairs members of one provider and label, where there is only one way to.

    The old key may go before the new one comes, with it, or after it. The arriving members that
    `replacing` names are paired at once, though the old key is still there.
    """
    by_label: dict[tuple[str, str | None], list[Member]] = defaultdict(list)
    labels = (each.label for each in (*arriving, *leaving) if each.label)
    for member in (await store.with_labels(labels)).values():
        by_label[member.provider, member.label].append(member)
    gone, changes = {member.name for member in leaving}, []
    for new in arriving:
        stored = [
            old
            for old in by_label[new.provider, new.label]
            if (old.name in gone or not old.seniority or new.name in replacing)
            if old.name != new.name and is_same(old, new)
        ]
        # Of several former keys of one record, the latest.
        latest = {old.golden_id: old for old in sorted(stored, key=lambda old: old.seniority)}
        changes += [KeyChange(old, new.name) for old in latest.values()]
    changes += [
        KeyChange(old, new.name)
        for old in leaving
        for new in by_label[old.provider, old.label]
        if new.name not in gone and new.seniority > old.seniority and is_same(old, new)
    ]
    return unambiguous(changes)


def unambiguous(changes: Iterable[KeyChange]) -> list[KeyChange]:
    pairs = {(each.old.name, each.new): each for each in changes}
    uses = Counter(name for pair in pairs for name in pair)
    return [each for (old, new), each in sorted(pairs.items()) if uses[old] == uses[new] == 1]


async def apply(store: MemberStore, changes: Collection[KeyChange]) -> None:
    """Call it before the new members are put and the old ones removed."""
    if not changes:
        return
    connection, kind = store.connection, store.kind
    ruled = await store.rulings_on([each.old.name for each in changes])
    changes = [each for each in changes if ruled.get((each.old.name, each.new), True)]
    present = await store.get(each.new for each in changes)
    reserved = ((new, old.golden_id) for old, new in changes if new not in present)
    await sql.for_rows(connection, SQL["reserve_ids"], reserved, kind)
    pairs = [(old.name, new) for old, new in changes]
    await connection.executemany(SQL["inherit_rulings"], [(kind, *pair) for pair in pairs])
    for pair in (pair for pair in pairs if pair[1] in present):
        ids = {member.golden_id or "" for member in (await store.get(pair)).values()}
        if len(ids) == 2:
            await rulings.merge(connection, kind, *sorted(ids, key=int))
            store.successors.add(pair[1])

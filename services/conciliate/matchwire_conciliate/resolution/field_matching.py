"""Entity resolution for a user's feed type: records match where their declared fields agree."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from matchwire.feedtypes import FeedType
from matchwire.golden.members import kind_of, provider_of
from matchwire.golden.sources import TableRow
from matchwire.postgres.database import Connection
from matchwire_conciliate.backlog import WorkBatch
from matchwire_conciliate.resolution import key_changes
from matchwire_conciliate.resolution.clustering import Member, MemberLink, link
from matchwire_conciliate.resolution.member_store import SQL, MemberStore

# A value that more records share, such as "unknown", identifies nothing.
_MAX_HOLDERS = 50


def comparable(value: object) -> str:
    """Without letter case, accents, surplus spaces and trailing zeros."""
    if isinstance(value, Decimal):
        return str(value.as_integer_ratio())
    text = unicodedata.normalize("NFKD", "" if value is None else str(value).casefold())
    return " ".join("".join(c for c in text if not "\u0300" <= c <= "\u036f").split())


class FieldMatching:
    def __init__(self, feed_type: FeedType) -> None:
        self._kind, declared = kind_of(feed_type.name), feed_type.conciliation
        self._entries = declared.match_on
        self._lookups = {
            field: {comparable(other): comparable(value) for other, value in lookup.items()}
            for field, lookup in declared.lookups.items()
        }

    async def resolve_ids(
        self, connection: Connection, batch: WorkBatch, rows: dict[str, TableRow]
    ) -> tuple[dict[str, Member], set[str]]:
        """The members that `rows` has, and all whose id changes. The batch's others are gone."""
        store = MemberStore(connection, self._kind)
        before = await store.get(batch.members)
        gone = before.keys() - rows.keys()
        members = [self._member(name, row) for name, row in rows.items()]
        # Only new rules change a key. A provider's own new key is another record.
        reruns = batch.reruns
        arriving = [each for each in members if each.name in reruns and each.name not in before]
        leaving = [before[name] for name in gone & reruns]
        await key_changes.apply(store, await key_changes.find(store, arriving, leaving, _agree))
        await store.remove(gone)
        changed = await store.put(members, _keys)
        affected = [m for m in (*before.values(), *members) if m.name in changed | gone]
        if affected:
            # A record that comes or goes can make a value ambiguous for the others that have it.
            sharing = await self._holders(connection, affected, _MAX_HOLDERS + 1 + len(changed))
            owners = await store.get({*changed, *(n for each in sharing.values() for n in each)})
            holders = await self._holders(connection, owners.values(), _MAX_HOLDERS + 1)
            known = await store.get({name for each in holders.values() for name in each})
            links = (each for m in owners.values() for each in self._links(m, holders, known))
            await store.replace_links(owners, links)
        moved = (await store.recluster()).new_id
        return await store.get({*rows, *store.successors}), moved

    def _member(self, name: str, row: TableRow) -> Member:
        keys: list[str | None] = []
        for fields in self._entries:
            values = [comparable(row[field]) for field in fields]
            values = [
                self._lookups.get(f, {}).get(v, v) for f, v in zip(fields, values, strict=True)
            ]
            digest = hashlib.blake2b(ascii((fields, values)).encode(), digest_size=16).hexdigest()
            keys.append(digest if all(values) else None)
        shown = (row[field] for fields in self._entries[:1] for field in fields)
        label = " ".join(str(value) for value in shown if value is not None)[:200]
        return Member(name, provider_of(name), label or None, keys)

    async def _holders(
        self, connection: Connection, members: Iterable[Member], most: int
    ) -> dict[str, list[str]]:
        keys = list({key for member in members for key in _keys(member)})
        found = defaultdict(list)
        for key, name in await connection.fetch(SQL["holders"], self._kind, keys, most):
            found[key].append(name)
        return found

    def _links(
        self, member: Member, holders: dict[str, list[str]], known: dict[str, Member]
    ) -> list[MemberLink]:
        found: dict[str, MemberLink] = {}
        for place, (fields, key) in enumerate(zip(self._entries, member.profile, strict=False)):
            sharing = [known[name] for name in holders.get(key, ())]
            sources = [each.source for each in sharing]
            for other in sharing if len(sharing) <= _MAX_HOLDERS else ():
                if other.source == member.source or other.name in found:
                    continue
                reason = f"They agree on {', '.join(fields)}"
                earlier = zip(self._entries[:place], member.profile, other.profile, strict=False)
                if differing := [", ".join(names) for names, a, b in earlier if a and b and a != b]:
                    reason += f", but not on {differing[0]}"
                elif is_shared := sources.count(member.source) + sources.count(other.source) > 2:
                    reason += ", as do other records of these providers"
                is_sure = not differing and not is_shared
                found[other.name] = link(member.name, other.name, is_sure, (-place,), reason)
        return list(found.values())


def _agree(one: Member, other: Member) -> bool:
    return any(one.profile) and one.profile == other.profile


def _keys(member: Member) -> list[str]:
    return [key for key in member.profile if key]

"""What the entity resolution of every sport shares: its stores, and whom a change affects."""

from collections.abc import Collection

from matchwire.golden.members import provider_of
from matchwire.postgres.database import Connection
from matchwire_conciliate import backlog
from matchwire_conciliate.resolution.clustering import Member
from matchwire_conciliate.resolution.member_store import MemberStore
from matchwire_conciliate.sports import evidence
from matchwire_conciliate.sports.appearances import SQL
from matchwire_conciliate.sports.sport import Sport


class Resolver:
    """One pass, in the caller's transaction. What it cannot finish, it adds to the backlog."""

    def __init__(self, connection: Connection, sport: Sport) -> None:
        self.connection, self.sport = connection, sport
        self.matches = MemberStore(connection, sport.kind(), noun="match")
        self.teams = MemberStore(connection, sport.kind("team"), evidence.TEAM_POLICY)
        self.players = MemberStore(connection, sport.kind("player"))
        self.competitions = MemberStore(connection, sport.kind("competition"))
        self._outdated: set[str] = set()
        """Roots that name something whose identity has changed."""

    async def apply_rulings(self, kind: str, names: set[str]) -> set[str]:
        """Returns the members that they affect."""
        stores = (self.matches, self.teams, self.players, self.competitions)
        store = next(each for each in stores if each.kind == kind)
        store.dirty |= names
        changes = await store.recluster()
        affected = names | changes.new_id | changes.new_alias_group
        if store is self.matches:
            self._outdated |= affected
        else:
            await self._mark_outdated(store, affected)
        return affected

    async def follow_up(self, feed_type: str = "", done: Collection[str] = ()) -> None:
        """Queues the outdated roots, but for those of `feed_type` that this pass has linked."""
        others = [name for name in self.sport.feed_types if name != feed_type]
        await backlog.follow_up(self.connection, others, self._outdated)
        await backlog.follow_up(self.connection, [feed_type], self._outdated.difference(done))

    async def _recluster(self, store: MemberStore) -> None:
        await self._mark_outdated(store, (await store.recluster()).new_id)

    async def _update_names(self, store: MemberStore, names: set[str]) -> None:
        if names:
            rows = await self.connection.fetch(SQL["latest_names"], store.kind, list(names))
            await store.remove(names.difference(name for name, _ in rows))
            await store.put([Member(name, provider_of(name), text, None) for name, text in rows])

    async def _mark_outdated(self, store: MemberStore, names: set[str]) -> None:
        if names:
            rows = await self.connection.fetch(SQL["roots_naming"], store.kind, list(names))
            self._outdated.update(root for (root,) in rows)

"""What the composers know of each sport, from its feed type."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property

from matchwire.feedtypes import FeedType, Table, root_table
from matchwire.feedtypes.declarations import TEAM_NAMES
from matchwire.feedtypes.role_model import Roles
from matchwire.golden.members import ENTITIES, kind_of, sport_of
from matchwire.golden.priority_model import PriorityRules
from matchwire_conciliate.composer import Composer
from matchwire_conciliate.sports.names import TeamNames
from matchwire_conciliate.survivorship import FieldGroup

_MAX_NAME_LENGTH = 40


class Sport:
    """Each sport has kinds of members of its own, so that two sports' teams never meet."""

    def __init__(
        self,
        name: str,
        roles: Roles,
        rules: PriorityRules,
        other_names: Mapping[str, str],
        root: Table | None,
        dependents: list[str],
    ) -> None:
        """`root` is None while it has no tables. `dependents` are the odds and the standings."""
        self.name, self.roles, self.root = name, roles, root
        self.feed_types = [name, *dependents]
        """Those whose roots may name its members."""
        self.team_names = TeamNames(other_names, roles)
        self.ranking = FieldGroup("home_team", (), *rules.rule_for("home_team"))
        self.people = {self.table(each): columns for each, columns in roles.people.items()}
        """By table."""

    def kind(self, entity: str | None = None) -> str:
        """Of its teams, players or competitions; by default of its matches."""
        return kind_of(self.name, entity)

    def table(self, collection: str) -> str:
        return f"{self.name}_{collection}"

    @cached_property
    def entities_by_kind(self) -> dict[str, str]:
        return {self.kind(entity): entity for entity in ENTITIES}


class Sports:
    def __init__(
        self,
        kinds: Collection[FeedType],
        streaming: Collection[str],
        rules: Mapping[str, PriorityRules],
    ) -> None:
        by_role = {kind.record_role: kind for kind in kinds if kind.name in streaming}
        self._dependents = [by_role[role].name for role in ("odds", "standings") if role in by_role]
        self._odds_type = by_role.get("odds")
        self.odds = root_table(self._odds_type) if self._odds_type else None
        self._by_name = {
            kind.name: Sport(
                kind.name,
                kind.roles,
                rules.get(kind.name, PriorityRules()),
                kind.conciliation.lookups.get(TEAM_NAMES, {}),
                root_table(kind) if kind.name in streaming else None,
                self._dependents,
            )
            for kind in kinds
            if kind.roles and kind.is_sport
        }

    def __getitem__(self, name: str) -> Sport:
        return self._by_name[name]

    def of_kind(self, kind: str) -> Sport | None:
        """None for the records of a feed type that is no sport."""
        name = sport_of(kind)
        return self._by_name.get(name) or (self._of_odds_alone(name) if "-" in name else None)

    def of_odds(self, stated: str | None) -> Sport:
        """For the `sport` of an odds root. One with no two-sided feed type has only odds."""
        assert self._odds_type
        assert self._odds_type.roles
        usual = self._by_name[self._odds_type.roles.matches or ""]
        name = re.sub("[^a-z0-9]+", "_", (stated or "").strip().lower())[:_MAX_NAME_LENGTH]
        if name in ("", usual.roles.sport):
            return usual
        two_sided = [each for each in self._by_name.values() if each.roles.record == "two_sided"]
        named = [each for each in two_sided if each.name == name]
        named += [each for each in two_sided if each.roles.sport == name]
        return named[0] if named else self._of_odds_alone(f"{self._odds_type.name}-of_{name}")

    def _of_odds_alone(self, name: str) -> Sport:
        return Sport(name, Roles(record="two_sided"), PriorityRules(), {}, None, self._dependents)


class SportComposer(Composer):
    """Of a feed type with roles."""

    sports: Sports

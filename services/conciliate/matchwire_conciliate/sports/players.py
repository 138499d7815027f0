"""Players link within a team and a calendar year, by name and shirt number."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations

from matchwire.golden.members import provider_of
from matchwire_conciliate.resolution.clustering import MemberLink, link
from matchwire_conciliate.resolution.member_store import MemberStore
from matchwire_conciliate.sports.appearances import SQL
from matchwire_conciliate.sports.names import Similarity, Words, person_similarity, words_of


@dataclass(eq=False)
class SquadMember:
    member: str
    team: str
    names: set[Words] = field(default_factory=set)
    shirts: set[int] = field(default_factory=set)
    days: set[int] = field(default_factory=set)


def squad_links(squad: Collection[SquadMember]) -> Iterator[tuple[MemberLink, SquadMember]]:
    """Yields each link with the first of its two players."""
    index: dict[object, list[SquadMember]] = defaultdict(list)
    for player in sorted(squad, key=lambda each: (each.member, each.team)):
        starts = {word[:4] for name in player.names for word in name if len(word) > 1}
        for key in (*starts, *player.shirts):
            index[key].append(player)
    grades = {
        (a, b): max((person_similarity(x, y) for x in a.names for y in b.names), default=0)
        for a, b in {pair for players in index.values() for pair in combinations(players, 2)}
        if provider_of(a.member) != provider_of(b.member)
    }
    rivals: dict[tuple[SquadMember, str], list[int]] = defaultdict(list)
    for (a, b), grade in grades.items():
        rivals[a, provider_of(b.member)].append(grade)
        rivals[b, provider_of(a.member)].append(grade)
    for (a, b), grade in grades.items():
        others = (*rivals[a, provider_of(b.member)], *rivals[b, provider_of(a.member)])
        if found := _link(a, b, grade, is_unique=sum(each >= grade for each in others) == 2):
            yield found, a


def _link(a: SquadMember, b: SquadMember, grade: int, *, is_unique: bool) -> MemberLink | None:
    same_shirt = bool(a.shirts & b.shirts)
    other_shirt = bool(a.shirts and b.shirts) and not same_shirt
    together = any(day + offset in b.days for day in a.days for offset in (-1, 0, 1))
    full_names = all(any(len(name) > 1 for name in each.names) for each in (a, b))
    if grade == Similarity.SAME:
        is_sure, is_likely = full_names or not other_shirt, together
    elif grade == Similarity.ALIKE:
        is_sure = same_shirt or (is_unique and not other_shirt and (together or full_names))
        is_likely = together and not other_shirt
    else:
        is_likely = same_shirt and together
        is_sure = is_likely and grade == Similarity.NEAR
    if not (is_sure or is_likely):
        return None
    names = ("unlike names", "similar names", "like names", "one name")[grade]
    shirt = " and one shirt number" if same_shirt else " and other shirt numbers" * other_shirt
    reason = f"They play for one team, with {names}{shirt}"
    return link(a.member, b.member, is_sure, (grade + 2 * same_shirt, int(together)), reason)


async def relink(players: MemberStore, teams: MemberStore, squads: set[tuple[str, int]]) -> None:
    """`squads` are teams, each with a year in which its players have changed.

    Where there are no teams, a competition stands in for one.
    """
    related = await teams.with_cluster_members({team for team, _ in squads})
    alias_group: dict[int | None, list[str]] = defaultdict(list)
    for member in related.values():
        alias_group[member.alias_group].append(member.name)
    wanted = {(related[team].alias_group, year) for team, year in squads if team in related}
    scopes, links = {f"{year} {team}" for team, year in squads}, []
    for label, year in wanted:
        scopes.update(f"{year} {team}" for team in alias_group[label])
        if len(set(map(provider_of, alias_group[label]))) == 1:
            continue
        squad: dict[tuple[str, str], SquadMember] = {}
        span = date(year, 1, 1), date(year, 12, 31)
        rows = await players.connection.fetch(SQL["squad"], players.kind, alias_group[label], *span)
        for member, team, name, shirt, days in rows:
            player = squad.setdefault((member, team), SquadMember(member, team))
            player.names.update([words_of(name)] if name else ())
            player.shirts.update([] if shirt == "null" else [int(shirt)])
            player.days.update(day.toordinal() for day in days)
        links += [
            each._replace(scope=f"{year} {a.team}") for each, a in squad_links(squad.values())
        ]
    await players.replace_links(scopes, links, by_scope=True)

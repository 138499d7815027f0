"""Links teams by their schedules and names, and competitions by their teams and matches."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import Any

import orjson

from matchwire.golden.members import sport_of
from matchwire_conciliate import sql
from matchwire_conciliate.resolution.clustering import Member, MemberLink, MemberPair, link
from matchwire_conciliate.resolution.member_store import MemberStore
from matchwire_conciliate.sports import evidence
from matchwire_conciliate.sports.appearances import SQL
from matchwire_conciliate.sports.evidence import TeamPairing
from matchwire_conciliate.sports.features import (
    MatchFeatures,
    name_keys,
    source_of,
    stored_features,
)
from matchwire_conciliate.sports.names import Similarity, same_competition

_MIN_MATCHES = 3


async def update_pairings(
    matches: MemberStore, teams: MemberStore, changed: Collection[str]
) -> tuple[set[str], set[str]]:
    """Pairs these matches again. Returns the teams and competitions whose evidence may differ."""
    if not changed:
        return set(), set()
    connection, sport, own = matches.connection, sport_of(teams.kind), await matches.get(changed)
    features_by_name = {name: stored_features(member) for name, member in own.items()}
    wanted = {
        name: set(name_keys(features, reach=1)) for name, features in features_by_name.items()
    }
    found = await matches.with_keys(key for keys in wanted.values() for key in keys)
    index: dict[str, list[str]] = defaultdict(list)
    for name, member in found.items():
        for key in name_keys(features_by_name.setdefault(name, stored_features(member))):
            index[key].append(name)
    pairs = {
        (min(name, other), max(name, other))
        for name, keys in wanted.items()
        for key in keys
        for other in index[key]
        if found[other].source != own[name].source
    }
    ruled = await teams.rulings_on(
        {side.team for s in features_by_name.values() for side in s.sides}
    )
    rows = [row for pair in pairs for row in _rows(pair, found | own, features_by_name, ruled)]
    touched = await connection.fetch(SQL["drop_pairings"], sport, list(changed))
    await sql.for_rows(connection, SQL["add_pairings"], rows, sport)
    if involved := {row[0] for row in (*touched, *rows)}:
        touched += await connection.fetch(SQL["rank_pairings"], sport, list(involved))
    ends = [(row[1], row[2]) for row in touched] + [(row[6], row[4]) for row in rows]
    return {team for team, _ in ends}, {competition for _, competition in ends if competition}


def _rows(
    pair: MemberPair,
    members: Mapping[str, Member],
    features_by_name: Mapping[str, MatchFeatures],
    ruled: Mapping[MemberPair, bool],
) -> Iterable[tuple[Any, ...]]:
    a, b = pair
    for pairing in evidence.pairings(features_by_name[a], features_by_name[b], ruled):
        mirrored = pairing._replace(team=pairing.other_team, other_team=pairing.team)
        for ends, each in (((a, b), pairing), ((b, a), mirrored)):
            sources = (members[name].source for name in ends)
            yield (*ends, *sources, *(features_by_name[name].competition for name in ends), *each)


async def update_profiles(teams: MemberStore, names: Collection[str]) -> None:
    """Sums up each team's appearances. A team without any is gone."""
    profiles: dict[str, Member] = {}
    if not names:
        return
    rows = await teams.connection.fetch(SQL["team_summaries"], teams.kind, list(names))
    for name, label, competition, detail, first, last in rows:
        words, category, where, met, is_odds = orjson.loads(detail)
        if name not in profiles:
            latest = {"words": words, "category": category, "first": first, "last": last}
            profile: dict[str, Any] = latest | {"met": {}, "in": []}
            profiles[name] = Member(name, source_of(name, is_odds=True), label, profile)
        member = profiles[name]
        profile = member.profile
        profile["first"] = min(profile["first"], first)
        if not is_odds:
            member.source = source_of(name, is_odds=False)
        if where:
            profile["met"][where] = sorted({*profile["met"].get(where, ()), *met})
        if competition:
            profile["in"] = sorted({*profile["in"], competition})
    await teams.remove(set(names) - profiles.keys())
    await teams.put(profiles.values(), _keys)


def _name_key(team: Member) -> str:
    return f"name {''.join(team.profile['words'])}"


def _keys(team: Member) -> list[str]:
    return [_name_key(team), *(f"in {competition}" for competition in team.profile["in"])]


async def relink_teams(teams: MemberStore, names: Collection[str]) -> None:
    if not names:
        return
    met = await _best_pairings(teams, names)
    # Where these teams' names differ, their opponents' links may rest on theirs.
    resting = {
        opponent
        for each in chain(*met.values())
        if each.similarity < Similarity.ALIKE
        for opponent in each.opponents
    }.difference(names)
    met |= await _best_pairings(teams, resting)
    own = await teams.get(resting.union(names))
    known = await _linked_opponents(teams, chain(*met.values()))
    links = [
        evidence.link_by_schedule(evidence.with_linked_opponents(m, known)) for m in met.values()
    ]
    by_name: dict[str, list[Member]] = defaultdict(list)
    for team in (await teams.with_keys(map(_name_key, own.values()))).values():
        by_name[_name_key(team)].append(team)
    for team in own.values():
        links += [evidence.link_same_name(team, other) for other in by_name[_name_key(team)]]
    await teams.replace_links(own, filter(None, links))


async def _best_pairings(
    teams: MemberStore, names: Collection[str]
) -> dict[MemberPair, list[TeamPairing]]:
    met: dict[MemberPair, list[TeamPairing]] = defaultdict(list)
    query, sport = SQL["best_pairings"], sport_of(teams.kind)
    for row in await teams.connection.fetch(query, sport, list(names)) if names else ():
        met[row[0], row[1]].append(TeamPairing(*row))
    return met


async def _linked_opponents(teams: MemberStore, met: Iterable[TeamPairing]) -> set[MemberPair]:
    """Those with unlike names that their own schedule links, unless a person has split them."""
    pairs = {each.opponents for each in met if each.opponent_similarity < Similarity.ALIKE}
    if not (names := {first for first, _ in pairs}):
        return set()
    theirs, ruled = await _best_pairings(teams, names), await teams.rulings_on(names)
    links = (evidence.link_by_schedule(theirs[pair]) for pair in pairs if ruled.get(pair, True))
    return {(each.a, each.b) for each in links if each and each.is_sure}


async def relink_competitions(
    competitions: MemberStore, teams: MemberStore, names: Collection[str]
) -> None:
    """Those that have a team in common are one if they share matches, or have one name."""
    if not names:
        return
    links: list[MemberLink] = []
    for a, b, ours, theirs, count, last in await competitions.connection.fetch(
        SQL["neighbouring_competitions"],
        list(names),
        sport_of(teams.kind),
        teams.kind,
        competitions.kind,
    ):
        is_named_alike = same_competition(ours, theirs) if ours and theirs else bool(count)
        if is_named_alike or count >= _MIN_MATCHES:
            weight = (min(count, _MIN_MATCHES), last.toordinal() if last else 0, count)
            reason = "They have matches in common" if count else "They have one name, and a team"
            links.append(link(a, b, True, weight, reason))
    await competitions.replace_links(names, links)

"""Links providers' matches, from candidates that share a team."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

from matchwire.feedtypes.role_model import Linking
from matchwire.golden.members import provider_of
from matchwire_conciliate.resolution.clustering import Member
from matchwire_conciliate.resolution.member_store import MemberStore
from matchwire_conciliate.sports import evidence, match_evidence
from matchwire_conciliate.sports.features import MatchFeatures, name_keys, stored_features
from matchwire_conciliate.sports.match_evidence import MatchCandidate

_PERIOD_DAYS = 256


async def relink(
    matches: MemberStore,
    teams: MemberStore,
    competitions: MemberStore,
    changed: Mapping[str, MatchFeatures],
    linking: Linking,
) -> None:
    candidates = await _candidates(matches, teams, competitions, changed, linking)
    # Whether a fixture has moved, or which of a day's games it is, depends on its teams' others.
    affected: dict[str, MatchFeatures] = {}
    for own, others in candidates.items():
        meetings = [each for each in (own, *others) if each.sides == own.sides]
        played = [each.features for each in meetings if each.features.has_started]
        affected |= {
            each.name: each.features
            for each in meetings
            if each.name not in changed
            if (
                each.features.is_near(own.features)
                if linking.series
                else each.features.has_started is False
                and not all(map(each.features.is_near, played))
            )
        }
    candidates |= await _candidates(matches, teams, competitions, affected, linking)
    links = (match_evidence.links_of(own, others, linking) for own, others in candidates.items())
    await matches.replace_links([*changed, *affected], chain(*links))


async def _candidates(
    matches: MemberStore,
    teams: MemberStore,
    competitions: MemberStore,
    own: Mapping[str, MatchFeatures],
    linking: Linking,
) -> dict[MatchCandidate, list[MatchCandidate]]:
    """For each match, the others of any provider that may be the same. One with no day has none."""
    related = await teams.with_cluster_members({s.team for m in own.values() for s in m.sides})
    alias_group = {name: team.alias_group for name, team in related.items()}
    group_members: dict[int | None, list[str]] = defaultdict(list)
    for name, label in alias_group.items():
        group_members[label].append(name)
    wanted = {
        name: set(_candidate_keys(each, alias_group, group_members, linking))
        for name, each in own.items()
    }
    members = await matches.with_keys(key for keys in wanted.values() for key in keys)
    features = {name: stored_features(member) for name, member in members.items()}
    # A candidate's other side may be a team that none of these matches has.
    unknown = {side.team for each in features.values() for side in each.sides} - alias_group.keys()
    alias_group |= {name: team.alias_group for name, team in (await teams.get(unknown)).items()}
    leagues = await competitions.get({c for each in features.values() if (c := each.competition)})
    league_ids = {name: member.golden_id for name, member in leagues.items()}
    index: dict[str, list[str]] = defaultdict(list)
    found = {}
    for name, each in features.items():
        sides = evidence.side_alias_groups(each, alias_group)
        league_id = league_ids.get(each.competition or "")
        found[name] = MatchCandidate(name, members[name].source, each, sides, league_id)
        for key in _team_keys(each):
            index[key].append(name)
    return {
        found[name]: [found[other] for other in {o for key in keys for o in index[key]} - {name}]
        for name, keys in wanted.items()
        if name in found
    }


def index_keys(member: Member) -> list[str]:
    features = stored_features(member)
    return [*name_keys(features), *_team_keys(features)]


def _team_keys(features: MatchFeatures) -> Iterator[str]:
    """Blocking keys: each team with the day, and both teams with the time of year."""
    if features.day:
        day = features.day.toordinal()
        yield from (f"{day} {side.team}" for side in features.sides)
        if features.home and features.away:
            yield f"{day // _PERIOD_DAYS} {features.home.team} v {features.away.team}"


def _candidate_keys(
    features: MatchFeatures,
    alias_group: dict[str, int | None],
    group_members: dict[int | None, list[str]],
    linking: Linking,
) -> Iterator[str]:
    if features.day:
        day, reach = features.day.toordinal(), match_evidence.MAX_MOVE.days + 1
        sides = [group_members[alias_group[side.team]] for side in features.sides]
        yield from (f"{d} {team}" for team in chain(*sides) for d in (day - 1, day, day + 1))
        if len(sides) == 2 and not linking.series:
            periods = range((day - reach) // _PERIOD_DAYS, (day + reach) // _PERIOD_DAYS + 1)
            fixtures = [
                f"{home} v {away}"
                for home in sides[0]
                for away in sides[1]
                if provider_of(home) == provider_of(away)
            ]
            yield from (f"{period} {fixture}" for period in periods for fixture in fixtures)

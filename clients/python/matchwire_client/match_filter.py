"""Which matches a live view holds."""

from datetime import UTC, datetime, time, timedelta

from matchwire_client.client import MatchFilters, MatchwireClient, OneOrMore
from matchwire_client.errors import ApiError
from matchwire_client.models import Match


class MatchFilter:
    def __init__(
        self, match: OneOrMore, team: OneOrMore, competition: OneOrMore, within: timedelta | None
    ) -> None:
        self.matches, self.teams, self.competitions = (
            {ids} if isinstance(ids, str) else set(ids) for ids in (match, team, competition)
        )
        self._within = None if self.matches else within

    def fits(self, match: Match) -> bool:
        return (
            (not self.matches or match.match_id in self.matches)
            and (not self.teams or bool(self.teams & {match.home_team_id, match.away_team_id}))
            and (not self.competitions or match.competition_id in self.competitions)
            and self._is_near(match)
        )

    def _is_near(self, match: Match) -> bool:
        if self._within is None:
            return True
        noon = match.kickoff_date and datetime.combine(match.kickoff_date, time(12), UTC)
        kickoff = match.kickoff_time or noon
        return kickoff is not None and abs(kickoff - datetime.now(UTC)) <= self._within

    async def add_survivors(self, client: MatchwireClient, *, must_exist: bool) -> None:
        """Follows the ids through merges. With `must_exist`, raises ApiError for an unknown one."""
        for ids, path, member in (
            (self.matches, "matches", "match_id"),
            (self.teams, "teams", "id"),
            (self.competitions, "competitions", "id"),
        ):
            for golden_id in sorted(ids):
                try:
                    ids.add((await client.get(path, golden_id))[member])
                except ApiError as error:
                    if must_exist or error.status != 404:
                        raise

    async def find(self, client: MatchwireClient, feed_type: str) -> tuple[list[str], str]:
        """The ids of the matches that may fit, and a position from before they were read."""
        if self.matches:
            return sorted(self.matches), (await client.matches(limit=1)).position
        wanted = MatchFilters(
            feed_type=feed_type, team=sorted(self.teams), competition=sorted(self.competitions)
        )
        if self._within is not None:
            now = datetime.now(UTC)
            wanted["start"], wanted["end"] = now - self._within, now + self._within
        found = await client.matches(**wanted)
        return [match.match_id for match in found], found.position

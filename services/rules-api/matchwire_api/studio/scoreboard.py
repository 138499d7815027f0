"""A match's teams, score and state, which change in place as news arrives."""

from datetime import UTC, date, datetime, tzinfo

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire_api.studio.widgets import badge, box, link, shown, text

IN_PLAY = ("live", "break")
SIDES = ("home", "away")

_TONES = {
    "live": "good",
    "break": "warn",
    "suspended": "warn",
    "abandoned": "bad",
    "cancelled": "bad",
}


def day_words(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}"


def kickoff_words(match: JsonObject, zone: tzinfo) -> str:
    if stated := match.get("kickoff_time"):
        at = datetime.fromisoformat(stated).astimezone(zone)
        return f"{day_words(at)}, {at:%H:%M %Z}"
    return day_words(date.fromisoformat(day)) if (day := match.get("kickoff_date")) else ""


def team_name(match: JsonObject, side: str) -> str:
    return shown(match.get(f"{side}_team_name") or "To be decided")


def title_of(match: JsonObject) -> str:
    if "home_team_name" in match:
        return " v ".join(team_name(match, side) for side in SIDES)
    return shown(match.get("name") or match.get("venue_name") or "No name yet")


def _clock_words(match: JsonObject) -> str:
    if match.get("minute"):
        return f" {match['minute']}'"
    if not isinstance(period := match.get("period"), int):
        return ""
    left = match.get("seconds_left")
    clock = "" if left is None else ", {}:{:02}".format(*divmod(int(left), 60))
    return f", {match.get('inning_half') or 'period'} {period}{clock}"


def _lines(match: JsonObject) -> list[str]:
    """A race has its name and session where a match has its sides."""
    if "home_team_name" in match:
        return [team_name(match, side) for side in SIDES]
    return [title_of(match), shown(match.get("session") or "").replace("_", " ").capitalize()]


class Scoreboard:
    def __init__(self, note: str = "", to: str | None = None, zone: tzinfo = UTC) -> None:
        self.element, self._zone = link("", to) if to else box(), zone
        self._names, self._scores = {}, {}
        with self.element.classes("card scoreboard"):
            with box("line"):
                self._competition = text("", "muted small clip grow")
                self._stale, self._state = badge("", "bad"), badge("")
            for side in SIDES:
                with box("line side"):
                    self._names[side] = text("", "clip grow")
                    self._scores[side] = box("score")
            with box("line"):
                self._kickoff = text("", "muted small clip grow")
                text(note, "muted small")
        self._shown: JsonObject = {}
        self._figures: dict[str, str] = {}

    def show(self, match: JsonObject) -> None:
        if match == self._shown:
            return
        self._shown, status = match, match.get("status") or ""
        self._competition.text = shown(
            match.get("competition_name") or f"Match {match['match_id']}"
        )
        clock = _clock_words(match) if status == "live" else ""
        self._state.text = status.capitalize() + clock
        self._state.classes(replace=f"badge {_TONES.get(status, '')}")
        self._stale.text = "Stale" if match.get("is_stale") else ""
        self._kickoff.text = kickoff_words(match, self._zone)
        for side, line in zip(SIDES, _lines(match), strict=True):
            self._names[side].text = line
            score, kicks = (match.get(f"{side}_score{end}") for end in ("", "_shootout"))
            figure = shown(score) + ("" if kicks is None else f" ({kicks})")
            if figure != self._figures.get(side):
                with self._scores[side].clear():
                    text(figure, "changed" * (side in self._figures), "span")
                self._figures[side] = figure


class ScoreboardGroups:
    """Scoreboards under headings. Each keeps its element for as long as it stays in its group."""

    def __init__(self, zone: tzinfo = UTC) -> None:
        self._area, self._zone = box("stack"), zone
        self._groups: dict[str, _ScoreboardGroup] = {}

    def show(self, groups: dict[str, dict[str, JsonObject]]) -> None:
        """By heading, each match under the page that it opens. Its `provider` is shown."""
        for gone in self._groups.keys() - groups.keys():
            self._groups.pop(gone).element.delete()
        for position, (title, matches) in enumerate(groups.items()):
            if title not in self._groups:
                with self._area:
                    self._groups[title] = _ScoreboardGroup(title, self._zone)
            _put_at(self._groups[title].element, self._area, position)
            self._groups[title].show(matches)


class _ScoreboardGroup:
    def __init__(self, title: str, zone: tzinfo) -> None:
        with box("stack tight", "section") as self.element:
            if title:
                text(title, "", "h3")
            self._area = box("scoreboards")
        self._zone, self._boards = zone, dict[str, Scoreboard]()

    def show(self, matches: dict[str, JsonObject]) -> None:
        for gone in self._boards.keys() - matches.keys():
            self._boards.pop(gone).element.delete()
        for position, (to, match) in enumerate(matches.items()):
            if to not in self._boards:
                with self._area:
                    self._boards[to] = Scoreboard(match.get("provider", ""), to, self._zone)
            self._boards[to].show(match)
            _put_at(self._boards[to].element, self._area, position)


def _put_at(element: ui.element, parent: ui.element, position: int) -> None:
    if parent.default_slot.children[position] is not element:
        element.move(target_index=position)

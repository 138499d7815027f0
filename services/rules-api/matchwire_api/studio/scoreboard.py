"""A match's teams, score and state, which change in place as news arrives."""

from typing import Any

from matchwire_api.studio.widgets import badge, box, format_time, link, shown, text

_TONES = {
    "live": "good",
    "break": "warn",
    "suspended": "warn",
    "abandoned": "bad",
    "cancelled": "bad",
}
_SIDES = ("home", "away")


class Scoreboard:
    def __init__(self, provider: str, to: str | None = None) -> None:
        self.element = link("", to) if to else box()
        self._names, self._scores = {}, {}
        with self.element.classes("card scoreboard"):
            with box("line"):
                self._competition = text("", "muted small clip grow")
                self._state = badge("")
            for side in _SIDES:
                with box("line side"):
                    self._names[side] = text("", "clip grow")
                    self._scores[side] = box("score")
            with box("line"):
                self._kickoff = text("", "muted small clip grow")
                text(provider, "muted small")
        self._shown: dict[str, str] = {}

    def show(self, match: dict[str, Any]) -> None:
        status = match.get("status") or ""
        self._competition.text = shown(
            match.get("competition_name") or f"Match {match['match_id']}"
        )
        clock = f" {match['minute']}'" if status == "live" and match.get("minute") else ""
        self._state.text = status.capitalize() + clock
        self._state.classes(replace=f"badge {_TONES.get(status, '')}")
        self._kickoff.text = format_time(match.get("kickoff_time")).replace(":00 ", " ") or shown(
            match.get("kickoff_date")
        )
        for side in _SIDES:
            self._names[side].text = shown(match.get(f"{side}_team_name") or "To be decided")
            score, kicks = (match.get(f"{side}_score{end}") for end in ("", "_shootout"))
            figure = shown(score) + ("" if kicks is None else f" ({kicks})")
            if figure != self._shown.get(side):
                with self._scores[side].clear():
                    text(figure, "changed" * (side in self._shown), "span")
                self._shown[side] = figure

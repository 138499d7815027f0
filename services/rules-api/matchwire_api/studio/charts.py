"""A feed's throughput and quality over time, and the pipeline's diagram."""

from typing import Any

from nicegui import ui

from matchwire_api.studio import pipeline
from matchwire_api.studio.addresses import BASE

# A canvas cannot read the theme, so these suit both the light and the dark one.
_TEXT, _RULE = "#7d8698", "#7d869833"
_COLOURS = ("#5b6af0", "#a3abbd", "#e0a23a", "#e0565f")
_MAX_TITLE = 19


class DiagramView(ui.element, component="diagram.js"):
    def __init__(self) -> None:
        super().__init__()
        self.props.update(width=pipeline.WIDTH, height=pipeline.HEIGHT, stages=[], flows=[])

    def show(self, diagram: pipeline.Diagram) -> None:
        stages = {stage.id: stage for stage in diagram.stages}
        drawn = [
            {
                "id": stage.id,
                "title": stage.title[:_MAX_TITLE] + "…" * (len(stage.title) > _MAX_TITLE),
                "lines": stage.lines,
                "kind": stage.kind,
                "tone": stage.tone,
                "href": stage.to and BASE + stage.to,
                **dict(zip("xy", pipeline.corner(stage), strict=True)),
            }
            for stage in diagram.stages
        ]
        flows = [pipeline.route(stages[start], stages[end]) for start, end, _ in diagram.flows]
        self.props.update(label=diagram.title, stages=drawn, flows=flows)


class Chart:
    def __init__(self, label: str, *, as_bars: bool) -> None:
        self._as_bars, self._shown = as_bars, object()
        words = {"color": _TEXT, "fontFamily": "Roboto"}
        scale = {"minInterval": 1} if as_bars else {"min": 0, "max": 100}
        options = {
            "animation": False,
            "color": _COLOURS,
            "grid": {"left": 44, "right": 16, "top": 34, "bottom": 24},
            "legend": {"top": 0, "right": 0, "textStyle": words, "itemWidth": 10, "itemHeight": 10},
            "tooltip": {"trigger": "axis"},
            "xAxis": {
                "type": "category",
                "axisLabel": words,
                "axisLine": {"lineStyle": {"color": _RULE}},
            },
            "yAxis": {"axisLabel": words, "splitLine": {"lineStyle": {"color": _RULE}}} | scale,
            "series": [],
        }
        self._chart = ui.echart(options).classes("chart").props("role=img")
        self._chart.props["aria-label"] = label

    def show(self, times: list[str], series: dict[str, list[Any]]) -> None:
        if self._shown == (times, series):
            return
        self._shown = times, series
        style = (
            {"type": "bar", "stack": "all"}
            if self._as_bars
            else {"type": "line", "showAllSymbol": True}
        )
        self._chart.options["xAxis"]["data"] = times
        self._chart.options["series"] = [
            {"name": name, "data": data} | style for name, data in series.items()
        ]
        self._chart.update()


class PriceChart:
    """A price holds until the next, and a suspension is a gap."""

    def __init__(self, label: str) -> None:
        words = {"color": _TEXT, "fontFamily": "Roboto", "hideOverlap": True}
        options = {
            "animation": False,
            "color": _COLOURS,
            "grid": {"left": 44, "right": 16, "top": 34, "bottom": 24},
            "legend": {"top": 0, "right": 0, "textStyle": words, "type": "scroll"},
            # Names come from providers, and only this mode does not read them as HTML.
            "tooltip": {"trigger": "axis", "renderMode": "richText"},
            "xAxis": {"type": "time", "axisLabel": words},
            "yAxis": {
                "scale": True,
                "axisLabel": words,
                "splitLine": {"lineStyle": {"color": _RULE}},
            },
            "series": [],
        }
        self._chart = ui.echart(options).classes("chart").props("role=img")
        self._chart.props["aria-label"] = label

    def show(self, points: dict[str, list[list[Any]]]) -> None:
        series = [
            {"name": name, "data": data, "type": "line", "step": "end"}
            for name, data in points.items()
        ]
        if series != self._chart.options["series"]:
            self._chart.options["series"] = series
            self._chart.update()

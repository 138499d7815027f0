"""A diagram as BPMN 2.0, with its drawing, for any modelling tool."""

from lxml import etree
from lxml.builder import ElementMaker
from lxml.etree import _Element as Element

from matchwire_api.studio.pipeline import HEIGHT, WIDTH, Diagram, Stage, corner, route

_NAMESPACES = {
    "bpmn": "http://www.omg.org/spec/BPMN/20100524/MODEL",
    "bpmndi": "http://www.omg.org/spec/BPMN/20100524/DI",
    "dc": "http://www.omg.org/spec/DD/20100524/DC",
    "di": "http://www.omg.org/spec/DD/20100524/DI",
}
_MODEL, _DRAWING, _DC, _DI = (
    ElementMaker(namespace=name, nsmap=_NAMESPACES) for name in _NAMESPACES.values()
)
_TAGS = {"start": "startEvent", "task": "serviceTask", "end": "endEvent"}
_EVENT = 36


def as_bpmn(diagram: Diagram) -> bytes:
    """A stage with steps inside is a collapsed sub-process, which has a drawing of its own."""
    drawings: list[Element] = []
    parts = _parts(diagram, "pipeline", drawings)
    process = _MODEL.process(*parts, id="pipeline", name=diagram.title, isExecutable="false")
    whole = _MODEL.definitions(process, *drawings, id="matchwire", targetNamespace="urn:matchwire")
    return etree.tostring(whole, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def _parts(diagram: Diagram, owner: str, drawings: list[Element]) -> list[Element]:
    plane = _DRAWING.BPMNPlane(id=f"{owner}_plane", bpmnElement=owner)
    drawings.append(_DRAWING.BPMNDiagram(plane, id=f"{owner}_diagram"))
    stages, parts = {stage.id: stage for stage in diagram.stages}, []
    flows = {f"{owner}_flow{number}": flow for number, flow in enumerate(diagram.flows)}
    for stage in diagram.stages:
        own = f"{owner}_{stage.id}"
        part = _MODEL("subProcess" if stage.inner else _TAGS[stage.kind], id=own, name=stage.title)
        part.append(_MODEL.documentation("; ".join(stage.lines)))
        part.extend(_MODEL.incoming(name) for name, flow in flows.items() if flow[1] == stage.id)
        part.extend(_MODEL.outgoing(name) for name, flow in flows.items() if flow[0] == stage.id)
        part.extend(_parts(stage.inner, own, drawings) if stage.inner else ())
        parts.append(part)
        bounds = dict(zip(("x", "y", "width", "height"), map(str, _bounds(stage)), strict=True))
        plane.append(_DRAWING.BPMNShape(_DC.Bounds(**bounds), id=f"{own}_shape", bpmnElement=own))
    for name, (start, end, condition) in flows.items():
        flow = _MODEL.sequenceFlow(
            id=name, sourceRef=f"{owner}_{start}", targetRef=f"{owner}_{end}"
        )
        if condition:
            flow.set("name", condition)
            flow.append(_MODEL.conditionExpression(condition))
        parts.append(flow)
        points = route(stages[start], stages[end])
        points[0], points[-1] = _onto(stages[start], points[0]), _onto(stages[end], points[-1])
        line = (_DI.waypoint(x=str(x), y=str(y)) for x, y in dict.fromkeys(points))
        plane.append(_DRAWING.BPMNEdge(*line, id=f"{name}_edge", bpmnElement=name))
    return parts


def _bounds(stage: Stage) -> tuple[float, float, float, float]:
    x, y = corner(stage)
    if stage.kind == "task":
        return x, y, WIDTH, HEIGHT
    return x + (WIDTH - _EVENT) / 2, y + (HEIGHT - _EVENT) / 2, _EVENT, _EVENT


def _onto(stage: Stage, point: tuple[float, float]) -> tuple[float, float]:
    """An event is drawn smaller than its box in the studio."""
    x, y, width, height = _bounds(stage)
    return min(max(point[0], x), x + width), min(max(point[1], y), y + height)

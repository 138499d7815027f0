"""The two trees as the rows that the browser draws. Every value in them is text already."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from matchwire_api.studio.mapping.previewing import PreviewResult
from matchwire_api.studio.mapping.source import INSIDE, SourceField, as_text
from matchwire_api.studio.mapping.steps import TYPES
from matchwire_api.studio.mapping.suggestions import PendingSuggestion
from matchwire_api.studio.mapping.view import Pointer, Target, View, long_form
from matchwire_api.studio.mapping.wording import list_words, rule_words, short_words

TreeRow = dict[str, Any]

_OPEN_ROWS = 120


@dataclass(frozen=True)
class Progress:
    paired: int
    total: int
    missing: list[Target]


def progress(view: View) -> Progress:
    """A list counts once it is paired, since few providers have them all."""
    paths = {
        target.path
        for pointer in list(view.pointers()) or [()]
        for name in view.table(pointer).definition.fields
        if not view.is_off(target := Target(pointer, name))
    }
    paired = {target.path for target in view.paired()} | view.shared.fields.keys()
    return Progress(len(paths & paired), len(paths), view.missing())


def examples(values: list[Any]) -> str:
    texts = dict.fromkeys(as_text(value)[:60] for value in values[:200] if value is not None)
    return ", ".join(list(texts)[:4]).encode(errors="replace").decode()


def source_rows(view: View, standard: list[TreeRow]) -> list[TreeRow]:
    if not view.source:
        return []
    partners = defaultdict(list)
    for row in standard:
        for source_id in row["links"] if row["state"] == "paired" else ():
            partners[source_id].append(row["label"])
    depths = sorted(len(node.lineage()) for node in view.source.fields.values())
    open_to = depths[_OPEN_ROWS] - 1 if depths[_OPEN_ROWS:] else depths[-1]

    def row_of(node: SourceField) -> TreeRow:
        own, depth = list(dict.fromkeys(partners[node.id])), len(node.lineage())
        return {
            "id": node.id,
            "parent": node.parent and node.parent.id,
            "depth": depth,
            "name": node.label,
            "label": INSIDE.join(step.label for step in node.lineage()[1:]) or node.label,
            "shape": "list" if node.is_list else "group" if node.children else "field",
            "about": node.kind,
            "examples": examples(node.distinct),
            "state": "paired" if own else "",
            "partner": own[0].rpartition(INSIDE)[2] + f" +{len(own) - 1}" * (len(own) > 1)
            if own
            else "",
            "sentence": ", ".join(own),
            "open": depth < max(open_to, 3),
        }

    return [row_of(node) for node in view.source.root.walk()]


def standard_rows(
    view: View, result: PreviewResult, pending: list[PendingSuggestion]
) -> list[TreeRow]:
    return list(
        _Standard(view, result, {suggestion.target: suggestion for suggestion in pending}).rows(
            (), None, 1
        )
    )


@dataclass(frozen=True)
class _Standard:
    view: View
    result: PreviewResult
    pending: dict[Target, PendingSuggestion]

    def rows(self, pointer: Pointer, parent: str | None, depth: int) -> Iterator[TreeRow]:
        view, definition = self.view, self.view.table(pointer).definition
        own: TreeRow = self._record(pointer) | {"parent": parent, "depth": depth}
        yield own
        groups: dict[tuple[str, ...], TreeRow] = {(): own}
        places = {name: tuple(field.output or [name]) for name, field in definition.fields.items()}
        for name in sorted(places, key=lambda name: _first_seen(places, name)):
            place = places[name]
            for length in range(1, len(place)):
                if place[:length] not in groups:
                    groups[place[:length]] = _group(groups[place[: length - 1]], place[length - 1])
                    yield groups[place[:length]]
            above = groups[place[:-1]]
            yield self._field(Target(pointer, name)) | {
                "name": place[-1],
                "parent": above["id"],
                "depth": above["depth"] + 1,
            }
        for name in definition.collections:
            for number in range(len(view.lists(pointer, name)) or 1):
                yield from self.rows((*pointer, (name, number)), own["id"], depth + 1)

    def _row(self, target: Target) -> TreeRow:
        row: TreeRow = {"id": f"t{target.id}", "label": self.view.label(target), "links": []}
        row |= {"state": "", "on": not self.view.is_off(target)}
        if suggestion := self.pending.get(target):
            other, theirs = suggestion.suggested.view, suggestion.theirs
            sources = other.sources(suggestion.rule, theirs.pointer) if target.field else []
            row |= {
                "state": "suggested",
                "partner": suggestion.short_words,
                "sentence": f"Suggested: {suggestion.words}. {suggestion.reason}",
                "links": [node.id for node in sources],
            }
        return row

    def _record(self, pointer: Pointer) -> TreeRow:
        view, target = self.view, Target(pointer)
        row = self._row(target)
        count = len(view.lists(pointer[:-1], pointer[-1][0])) if pointer else 1
        has_suggestions = any(
            one.pointer[: len(pointer)] == pointer for one in self.pending if one.field
        )
        row |= {
            "name": row["label"].rpartition(INSIDE)[2]
            + (f" ({pointer[-1][1] + 1} of {count})" if count > 1 else ""),
            "shape": "list" if pointer else "group",
            "about": view.table(pointer).definition.description
            or ("List" if pointer else "Record"),
            "fixed": not pointer or view.is_off(Target(pointer[:-1])),
            "open": not pointer or (has_suggestions and bool(view.root.definition.key)),
        }
        if (block := view.block(pointer)) is not None:
            anchors = view.anchors(pointer)
            row |= {
                "state": "paired",
                "partner": anchors[0].label if anchors else short_words(block.get("each", "@")[0]),
                "sentence": list_words(block),
                "links": [node.id for node in anchors],
                "extra": bool(block.get("where")),
                "open": count < 3 and row["on"],
            }
        return row

    def _field(self, target: Target) -> TreeRow:
        view, definition = self.view, self.view.definition(target)
        row = self._row(target) | {
            "shape": "field",
            "about": definition.description or TYPES[definition.type],
            "needed": view.is_needed(target),
            "fixed": view.is_needed(target) or view.is_off(Target(target.pointer)),
        }
        if (rule := view.rule(target)) is not None:
            row |= {
                "state": "paired",
                "partner": short_words(rule),
                "sentence": rule_words(rule),
                "links": [node.id for node in view.sources(rule, target.pointer)],
                "extra": bool(long_form(rule).keys() & {"steps", "when"}),
                "examples": examples(self.result.values(target.path)),
            }
        elif target.path in view.shared.fields:
            sentence = "A rule for all providers fills it, unless you pair it here."
            row |= {"state": "shared", "partner": "global rule", "sentence": sentence}
        return row


def _first_seen(places: dict[str, tuple[str, ...]], name: str) -> list[int]:
    """Keeps the fields of one group together."""
    return [
        next(at for at, other in enumerate(places.values()) if other[:n] == places[name][:n])
        for n in range(1, len(places[name]) + 1)
    ]


def _group(above: TreeRow, name: str) -> TreeRow:
    return {
        "id": f"g{above['id']}/{name}",
        "parent": above["id"],
        "depth": above["depth"] + 1,
        "name": name,
        "label": f"{above['label']}{INSIDE}{name}",
        "shape": "folder",
        "about": "Group",
        "state": "",
        "links": [],
        "open": False,
    }

"""From sample files to a whole rule set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from matchwire.definitions import parse
from matchwire.feedtypes import FeedType, Table, root_table
from matchwire.formats import UnreadableDocumentError
from matchwire.rules import RuleSet
from matchwire.suggest import goal_counts, stored
from matchwire.suggest.drafts import Draft, EvaluatedRule, ScoredRule, SuggestContext
from matchwire.suggest.lists import fill, find_root
from matchwire.suggest.ranker import Ranker, pack_ranker
from matchwire.suggest.results import CannotSuggest, Suggestion
from matchwire.suggest.samples import ParsedSample, read_sample
from matchwire.suggest.trees import Trees, below
from matchwire.suggest.validation import drop_failing_rules, problems_of
from matchwire.suggest.vocabulary import Vocabulary, built_in_vocabulary
from matchwire.suggest.writing import Lookups, outcome, within, write_block
from matchwire.suggest.zones import find_zone

MAX_SAMPLES = 20


@dataclass(frozen=True)
class Evidence:
    """What is known besides the samples. All of it is optional."""

    ranker: Ranker | None = None
    """By default, one that has learned from the packs."""
    previous: RuleSet | None = None
    """The provider's old rules."""
    stored: Sequence[Mapping[str, Any]] = ()
    """Other providers' matches, as standard records."""
    vocabulary: Vocabulary | None = None

    def context(self, feed_type: FeedType, samples: Sequence[ParsedSample]) -> SuggestContext:
        return SuggestContext(
            feed_type,
            Trees(samples),
            self.vocabulary or built_in_vocabulary(),
            self.ranker or pack_ranker(feed_type),
            Ranker([self.previous] if self.previous else [], vocabulary=self.vocabulary),
            self.stored,
        )


NO_EVIDENCE = Evidence()


def read_samples(samples: Sequence[bytes]) -> list[ParsedSample]:
    if not 1 <= len(samples) <= MAX_SAMPLES:
        raise CannotSuggest(f"give from 1 to {MAX_SAMPLES} samples")
    read = []
    for number, data in enumerate(samples, 1):
        try:
            read.append(read_sample(data))
        except UnreadableDocumentError as error:
            which = f"sample {number}: " if len(samples) > 1 else ""
            hint = f"\n  hint: {error.hint}" if error.hint else ""
            raise CannotSuggest(f"{which}{error.message}{hint}") from None
    return read


def suggest(
    samples: Sequence[bytes],
    feed_type: FeedType,
    evidence: Evidence = NO_EVIDENCE,
    provider: str | None = None,
) -> Suggestion:
    """Rules for one provider's files, with a layout for each shape. Raises CannotSuggest."""
    read = read_samples(samples)
    roots, notes = _roots(read, feed_type, evidence)
    roots = [(_filled(root), own) for root, own in roots]
    if not any(_is_a_record(root) for root, _ in roots):
        raise _nothing_found(feed_type)
    for root, _ in roots:
        _supply_keys(root)
    if guessed := {sample.read["encoding"] for sample in read if "encoding" in sample.read}:
        notes.append(
            f"Check the accents in names: a sample is not UTF-8, and was read as {min(guessed)}. "
            "If they are wrong, change `encoding` under `read`."
        )
    header: dict[str, Any] = {"provider": provider} if provider else {}
    header["feed_type"] = feed_type.name
    zone_is_guess = _choose_zone([root for root, _ in roots], evidence, header, notes)
    used = [sample for _, own in roots for sample in own]

    for attempt in range(3):
        lookups = Lookups(evidence.previous.lookups if evidence.previous else ())
        layouts = [_layout(*root, number, lookups) for number, root in enumerate(roots)]
        _add_layout_conditions(layouts, [root for root, _ in roots])
        tables = {"lookups": lookups.tables} if lookups.tables else {}
        rule_set = parse(RuleSet, header | {"layouts": layouts} | tables)
        problems = problems_of(rule_set, feed_type, used)
        own = [
            [one for one in problems if one.layout in (layout["name"], None)] for layout in layouts
        ]
        if attempt == 2 or not any([*map(drop_failing_rules, (root for root, _ in roots), own)]):
            break
    notes += [note for root, _ in roots for note in root.notes]
    if problems:
        notes.append(f"On the samples, {len(problems)} values go to review: {problems[0].reason}.")
    results = [
        outcome(root, layout["name"], lookups)
        for (root, _), layout in zip(roots, layouts, strict=True)
    ]
    rules = [rule for found, _ in results for rule in found]
    unmapped = [field for _, found in results for field in found]
    fields = feed_type.fields
    notes += [
        f"Nothing was found for {field.target}, which is mandatory."
        for field in unmapped
        if field.target in fields and fields[field.target].mandatory
    ]
    return Suggestion(rule_set, rules, unmapped, notes, zone_is_guess)


def sample_days(samples: Sequence[bytes], feed_type: FeedType) -> list[date]:
    """The days that the samples mention: stored matches within a day of them are evidence."""
    found: set[date] = set()
    for sample in read_samples(samples):
        context = Evidence(Ranker(), stored=[{}]).context(feed_type, [sample])
        if root := find_root(context, root_table(feed_type)):
            found |= {day for column in stored.days(root) for day in column if day}
    return sorted(found)


def _roots(
    samples: list[ParsedSample], feed_type: FeedType, evidence: Evidence
) -> tuple[list[tuple[Draft, list[ParsedSample]]], list[str]]:
    """Samples with the same format, root and much the same names share a layout."""
    table: Table = root_table(feed_type)
    groups: list[tuple[Draft, list[ParsedSample]]] = []
    notes = []
    for number, sample in enumerate(samples, 1):
        root = find_root(evidence.context(feed_type, [sample]), table)
        if root is None:
            notes.append(
                f"Sample {number} was left out: nothing in it looks like {feed_type.name}."
            )
        elif same := next((own for other, own in groups if _are_alike(root, other)), None):
            same.append(sample)
        else:
            groups.append((root, [sample]))
    if not groups:
        raise _nothing_found(feed_type)
    return [
        (Draft(evidence.context(feed_type, own), table, root.each, None, root.names), own)
        if own[1:]
        else (root, own)
        for root, own in groups
    ], notes


def _filled(root: Draft) -> Draft:
    """Where the goals give another score, a second try looks for that score in the columns."""
    fill(root)
    counts = goal_counts.counted(root, root.children.get("events", []))
    if counts and (goal_counts.contradicted(root) or "home_score" not in root.choices):
        again = Draft(root.context, root.table, root.each, None, root.names)
        again.goal_counts = counts
        fill(again)
        if "home_score" in again.choices and not goal_counts.contradicted(again):
            return again
    if doubt := goal_counts.contradicted(root):
        goal_counts.doubt_scoring(root, doubt)
        root.notes.append(f"Check the score and the goals: {doubt}.")
    return root


def _nothing_found(feed_type: FeedType) -> CannotSuggest:
    return CannotSuggest(
        f"nothing in the samples looks like a record of the feed type {feed_type.name}\n"
        f"  hint: give a file with data in it, or check the feed type"
    )


def _is_a_record(root: Draft) -> bool:
    """A list of teams has ids too, so a match must have more than that."""
    needed = {"home_team_id", "home_team_name", "home_score"}
    is_known = needed & root.choices.keys() or root.part in ("", "field")
    return bool(root.children or (is_known and root.choices))


def _top_names(root: Draft) -> set[str]:
    return {
        column.names[0] for column in root.columns if column.path[0] not in "^$" and column.names
    }


def _are_alike(one: Draft, other: Draft) -> bool:
    if (one.context.trees.format, one.each) != (other.context.trees.format, other.each):
        return False
    ours, theirs = _top_names(one), _top_names(other)
    return len(ours & theirs) >= 0.6 * min(len(ours), len(theirs))


def _supply_keys(root: Draft) -> None:
    """Rules cannot run without a key, so each part gets the best that there is."""
    for draft in within(root):
        definition = draft.table.definition
        for name in definition.key:
            if name in draft.choices or definition.fields[name].default is not None:
                continue
            doubt = "nothing was found for this part of the key; replace the rule"
            if name == "competition_id" and "name" in draft.choices:
                reason = "there is no id, so the name is the id"
                draft.derive(name, "$record.name", draft.values("name"), reason, "name")
            elif alternatives := draft.alternatives.get(name):
                draft.choices[name] = alternatives.pop(0)
                draft.choices[name].doubt = doubt
            else:
                by_position = draft.part != "standings" and draft.each != ["@"]
                rule: Any = {"key": [{"value": "row"}], "numbered": True}
                if not by_position or definition.fields[name].type != "text":
                    rule = "~" if by_position else {"value": 0}
                draft.choices[name] = ScoredRule(
                    EvaluatedRule(rule, []), -3, ["a placeholder"], doubt=doubt
                )


def _choose_zone(
    roots: list[Draft], evidence: Evidence, header: dict[str, Any], notes: list[str]
) -> bool:
    naive = [
        (root, choice)
        for root in roots
        for draft in within(root)
        for choice in draft.choices.values()
        if choice.reading.needs_zone
    ]
    if not naive:
        return False
    zone = find_zone(naive[0][0], evidence.previous.zone if evidence.previous else None)
    header["zone"] = zone.name
    for _, choice in naive:
        if zone.is_guess:
            choice.doubt = choice.doubt or zone.reason
        else:
            choice.reasons.append(zone.reason)
    if zone.is_guess:
        notes.append(f"Check `zone`: {zone.reason}.")
    return zone.is_guess


def _layout(
    root: Draft, samples: list[ParsedSample], number: int, lookups: Lookups
) -> dict[str, Any]:
    read = {name: value for sample in samples for name, value in sample.read.items()}
    layout: dict[str, Any] = {"name": f"shape_{number + 1}" if number else "main"}
    layout |= {"format": samples[0].format} | ({"read": read} if read else {})
    return layout | write_block(root, lookups)


def _add_layout_conditions(layouts: list[dict[str, Any]], roots: list[Draft]) -> None:
    """A provider's error reply, or another layout's document, must not fit."""
    for layout, root in zip(layouts, roots, strict=True):
        alternatives = [other for other in roots if other is not root and other.each == root.each]
        if not alternatives and root.each[0].endswith("[*]") and root.each != ["[*]"]:
            continue
        elsewhere = {column.path for other in alternatives for column in other.columns}
        marks = [
            column.rooted[1:]
            for choice in root.choices.values()
            if (column := choice.column)
            and column.path[0] not in "^$@"
            and "$" not in column.path
            and column.path not in elsewhere
            and all(value is not None for value in column.values)
        ]
        if marks:
            start = below("$", root.each[0].removeprefix("@"))
            when = start + marks[0] + (" || length($) == 0" if root.each == ["[*]"] else "")
            ordered = {
                key: layout.pop(key)
                for key in list(layout)
                if key not in ("name", "format", "read")
            }
            layout |= {"when": when} | ordered

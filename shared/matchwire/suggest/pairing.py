"""For a person who maps by hand: the steps for a pair of fields, and the rules for a list."""

import re
from collections.abc import Sequence

from lxml.etree import iselement

from matchwire.definitions import DefinitionError, advice
from matchwire.feedtypes import FeedType, Table, root_table
from matchwire.rules import tree
from matchwire.suggest.columns import Column, own_name
from matchwire.suggest.drafts import SURE, Draft, EvaluatedRule, ScoredRule, rule_for
from matchwire.suggest.lists import fill, find_root
from matchwire.suggest.readings import READERS
from matchwire.suggest.results import CannotSuggest, SuggestedList, SuggestedRule
from matchwire.suggest.scoring import choose_fields
from matchwire.suggest.statistics import statistics_in
from matchwire.suggest.suggester import NO_EVIDENCE, Evidence, read_samples
from matchwire.suggest.trees import SampleLocation, is_scalar
from matchwire.suggest.writing import Lookups, outcome, suggested_rule, write_block

_PLAINER = {"timestamp": "moment", "date": "day"}


def suggest_rule(
    samples: Sequence[bytes],
    feed_type: FeedType,
    target: str,
    source: str,
    within: Sequence[str] = (),
    evidence: Evidence = NO_EVIDENCE,
) -> SuggestedRule:
    """The rule, with its steps, that fills `target` (such as `events.minute`) from `source`.

    `within` holds the `each` paths from the root down to the target's list; the root's may be
    left out. `source` is relative to that list's item. New lookups avoid the names of those in
    `evidence.previous`. Raises CannotSuggest.
    """
    *path, name = target.split(".")
    draft = _descend(samples, feed_type, path, within, evidence)
    if name not in draft.table.definition.fields:
        known = draft.table.definition.fields
        raise CannotSuggest(f'the feed type has no field "{target}"; {advice(name, known)}')
    role, column = draft.roles[name], _column(draft, source)
    choose_fields(draft, [other for other in draft.roles if other != name])
    reading, column.side = None, None
    for kind in (role.kind, _PLAINER.get(role.field.type, role.field.type)):
        if column.filled and not reading and not (kind == "text" and role.field.values):
            reading = READERS[kind](column, role, draft)
    if reading is None:
        doubt = "the samples have no value for it"
        if column.filled:
            doubt = f'values such as "{column.texts[0][:40]}" do not fit this field'
        reading = EvaluatedRule(rule_for(column), column.values, doubt=doubt)
    if reading.needs_zone and not (evidence.previous and evidence.previous.zone):
        reading.doubt = reading.doubt or "the times state no zone; give the rule set one"
    reasons = ["paired by hand", *([f"its values are {reading.why}"] if reading.why else [])]
    draft.choices = {name: ScoredRule(reading, SURE + 2, reasons, column, reading.doubt)}
    lookups = _free_lookups(evidence)
    draft.children = {}
    write_block(draft, lookups)
    return suggested_rule(draft, name, "", lookups)


def suggest_list(
    samples: Sequence[bytes],
    feed_type: FeedType,
    target: str,
    each: str,
    within: Sequence[str] = (),
    evidence: Evidence = NO_EVIDENCE,
) -> SuggestedList:
    """The rules inside the list `each`, for the collection `target` (empty for the root).

    `within` holds the `each` paths of the lists around it; the root's may be left out. A key
    field for which nothing was found is among `unmapped`. Raises CannotSuggest.
    """
    draft = _descend(
        samples, feed_type, target.split(".") if target else [], [*within, each], evidence
    )
    if draft.parent and draft.part in ("two_sided.statistics", "two_sided.player_statistics"):
        values = [draft.context.trees.plain(node) for node in draft.nodes]
        place = SampleLocation(each, draft.names, values, is_list=each.endswith("]"))
        draft = next(iter(statistics_in(place, draft.table, draft.parent, paired=True)), draft)
    if not draft.choices:
        fill(draft)
    lookups = _free_lookups(evidence)
    block = write_block(draft, lookups)
    return SuggestedList(target, draft.each, block, lookups.tables, *outcome(draft, "", lookups))


def _free_lookups(evidence: Evidence) -> Lookups:
    return Lookups(evidence.previous.lookups if evidence.previous else ())


def _descend(
    samples: Sequence[bytes],
    feed_type: FeedType,
    path: list[str],
    lists: Sequence[str],
    evidence: Evidence,
) -> Draft:
    read = read_samples(samples)
    context = evidence.context(feed_type, [one for one in read if one.format == read[0].format])
    tables: list[Table] = [root_table(feed_type)]
    for name in path:
        if name not in (known := tables[-1].children):
            raise CannotSuggest(f'the feed type has no collection "{name}"; {advice(name, known)}')
        tables.append(known[name])
    if len(lists) == len(path):
        root = find_root(context, tables[0])
        lists = [root.each[0] if root else "@", *lists]
    if len(lists) != len(tables):
        raise CannotSuggest(f"expected the paths of {len(tables)} lists, got {len(lists)}")
    drafts: list[Draft] = []
    for table, each in zip(tables, lists, strict=True):
        for parent in drafts[-1:]:
            fill(parent, deep=False)
        try:
            draft = Draft(context, table, [each], drafts[-1] if drafts else None)
        except DefinitionError as error:
            raise CannotSuggest(str(error)) from None
        if not draft.nodes:
            raise CannotSuggest(f"{each} finds nothing in the samples")
        draft.names = tuple(re.findall(r"[^\W\d]\w*", re.sub(r"\[\?.*?\]", "", each)))
        drafts.append(draft)
    return drafts[-1]


def _column(draft: Draft, source: str) -> Column:
    if known := next((one for one in draft.columns if one.path == source and not one.parts), None):
        return known
    try:
        found = [draft.context.trees.find(source, node) for node in draft.nodes]
    except DefinitionError as error:
        raise CannotSuggest(str(error)) from None
    if any(len(nodes) > 1 for nodes in found):
        raise CannotSuggest(f"{source} finds several values in one item; pick one, as in [0]")
    values = [tree.content(nodes[0][0]) if nodes else None for nodes in found]
    values = [value if is_scalar(value) and not iselement(value) else None for value in values]
    name = next((own_name(nodes[0]) for nodes in found if nodes), "")
    words = draft.context.vocabulary.words(name)
    return Column(source, (name,), words, words, values)

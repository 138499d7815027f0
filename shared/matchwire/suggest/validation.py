"""Runs suggested rules on the samples, and drops those that the engine cannot use."""

from collections import Counter
from collections.abc import Sequence

from matchwire.engine.documents import preview
from matchwire.feedtypes import FeedType
from matchwire.rules import Bundle, Mapper, Problem, RuleSet
from matchwire.suggest.drafts import Draft
from matchwire.suggest.goal_counts import doubt_scoring
from matchwire.suggest.samples import ParsedSample
from matchwire.suggest.writing import within


def problems_of(
    rule_set: RuleSet, feed_type: FeedType, samples: Sequence[ParsedSample]
) -> list[Problem]:
    mapper = Mapper(Bundle(provider="sample", rule_set=rule_set, feed_type=feed_type))
    return [problem for sample in samples for problem in preview(mapper, sample.data).problems]


def drop_failing_rules(root: Draft, problems: list[Problem]) -> bool:
    """Marks the rules behind the problems as doubtful. True if it removed any."""
    counts = Counter(problem.field for problem in problems)
    first = {problem.field: problem for problem in reversed(problems)}
    removed = False
    if failed := next((one for one in problems if one.cause == "contradiction"), None):
        doubt_scoring(root, f"the samples fail a check: {failed.reason}")
    for draft in list(within(root)):
        for name in list(draft.choices):
            if not (count := counts[target := draft.table.field_path(name)]):
                continue
            choice = draft.choices[name]
            choice.doubt = f"{count} of the samples' values go to review: {first[target].reason}"
            if draft.parent and first[target].cause == "duplicate_key":
                removed |= count > len(draft.nodes) / 10 and _remove_block(draft)
            elif count > len(draft.nodes) / 2 and _is_removable(name, draft):
                draft.alternatives.setdefault(name, []).insert(0, draft.choices.pop(name))
                removed = True
    return removed


def _remove_block(draft: Draft) -> bool:
    """A list whose items contradict each other was not understood."""
    name = draft.table.path[-1]
    return bool(draft.parent and draft.parent.children.pop(name, None))


def _is_removable(name: str, draft: Draft) -> bool:
    role = draft.roles[name]
    is_read = any(
        f"${holder}.{name}" in str(choice.reading.rule)
        for other in within(draft)
        for choice in other.choices.values()
        for holder in ("record", "parent")
    )
    return not (
        is_read or role.is_custom or role.field.mandatory or name in draft.table.definition.key
    )

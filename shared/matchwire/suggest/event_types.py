"""What kind of incident an item is, from its codes, its flags and the name of its list."""

from collections.abc import Set
from typing import Any

from matchwire.suggest.codes import MAX_CODES, flags, is_set, listed, meaning
from matchwire.suggest.columns import OUTER, Column, as_text, is_empty
from matchwire.suggest.drafts import Draft, EvaluatedRule, rule_for
from matchwire.suggest.roles import FieldRole
from matchwire.suggest.vocabulary import UNKNOWN

# The first whose words are all present.
_TYPES: list[tuple[set[str], str]] = [
    ({"var"}, "var"),
    ({"shootout", "missed"}, "shootout_missed"),
    ({"shootout"}, "shootout_goal"),
    ({"penalty", "missed"}, "penalty_missed"),
    ({"yellow", "red"}, "second_yellow_card"),
    ({"yellow", "second"}, "second_yellow_card"),
    ({"yellow", "2"}, "second_yellow_card"),
    ({"yellow"}, "yellow_card"),
    ({"red"}, "red_card"),
    ({"substitution"}, "substitution"),
    ({"bench"}, "substitution"),
    ({"own"}, "own_goal"),
    ({"penalty"}, "penalty_goal"),
    ({"goal"}, "goal"),
    ({"scorer"}, "goal"),
    ({"score"}, "goal"),
]
_FLAG_ORDER = ["own_goal", "penalty_missed", "penalty_goal", "red_card", "yellow_card"]
_DETAIL_WORDS = frozenset({"type", "detail", "card", "comment", "code", "outcome", "name"})
_REFINED = {"goal", "other", None}
_NOT_A_GOAL = {"?kick", "?attempt", "figure", "?keeper", "?chance"}


def event_type(words: Set[str], draft: Draft) -> str | None:
    """Only one that this sport has."""
    allowed = draft.roles["type"].field.values
    found = next((name for needed, name in _TYPES if needed <= words), None)
    if found == "goal" and "goal" in words and words & _NOT_A_GOAL:
        return None
    return found if not allowed or found in allowed else None


def unknown_codes(codes: list[str]) -> str:
    return f"incidents with {listed(codes)} go to review until the lookup says what they are"


def read_event_type(column: Column, role: FieldRole, draft: Draft) -> EvaluatedRule | None:
    if len(column.texts) > MAX_CODES or flags(column) or OUTER in column.words:
        return None
    best = _typed([column], role, draft)
    for other in draft.columns:
        if (
            other is not column
            and _DETAIL_WORDS & set(other.leaf)
            and not {"player", "team", OUTER} & set(other.words)
            and 0 < len(other.texts) <= MAX_CODES // 2
            and _refines(both := _typed([column, other], role, draft), best)
        ):
            best = both
    known = sum(value is not None for value in best.values) / len(best.values)
    best.fit = -7 + 7 * min(1, known / 0.4) + 2.5 * known
    return with_flags(best, draft)


def _refines(detailed: EvaluatedRule, coarse: EvaluatedRule) -> bool:
    """Whether a second column names the kind of card or goal, and changes nothing else."""
    changes = {(a, b) for a, b in zip(coarse.values, detailed.values, strict=True) if a != b}
    return bool(changes) and all(
        new and (old is None or old == "goal" or new == "second_yellow_card")
        for old, new in changes
    )


def _typed(columns: list[Column], role: FieldRole, draft: Draft) -> EvaluatedRule:
    vocabulary = draft.context.vocabulary
    rows = [
        " ".join(as_text(part) for part in parts if not is_empty(part))
        for parts in zip(*(column.values for column in columns), strict=True)
    ]
    of_list = vocabulary.meanings(draft.names[-2:]) & {"goal", "penalty", "shootout", "missed"}

    def type_of(text: str) -> str | None:
        words = set(vocabulary.words(text))
        if "card" in words:
            words -= {"penalty", "goal", "var", "bench"}
        if "shootout" in of_list:
            words.add("shootout")
        named = meaning(text, role, draft, whole=True) if "shootout" not in words else None
        return named or event_type(words, draft) or (event_type(of_list, draft) if words else None)

    meant = {text: type_of(text) for text in dict.fromkeys(rows) if text}
    unknown = [text for text, value in meant.items() if value is None]
    doubt = unknown_codes(unknown) if unknown else None
    step = {"lookup": "event_type"}
    rule = rule_for(columns[0], step)
    if columns[1:]:
        rule = {"join": [rule_for(column) for column in columns], "steps": [step]}
    lookups = {"event_type": {"values": {text: value for text, value in meant.items() if value}}}
    why = f"known incidents such as {listed([text for text in meant if meant[text]])}"
    return EvaluatedRule(rule, [meant.get(text) for text in rows], 0, why, doubt, lookups)


def type_by_list(draft: Draft) -> EvaluatedRule | None:
    """For a list of one kind, such as `goals`, or one whose items have only flags."""
    vocabulary = draft.context.vocabulary
    by_name = (
        event_type(set(vocabulary.words(name)), draft) for name in reversed(draft.names[-2:])
    )
    name = next(filter(None, by_name), None)
    plain = EvaluatedRule({"value": name}, [name] * len(draft.nodes))
    reading = with_flags(plain, draft)
    return reading if any(reading.values) else None


def with_flags(reading: EvaluatedRule, draft: Draft) -> EvaluatedRule:
    marked = []
    for column in draft.columns:
        words = {word for word in column.leaf if not word.startswith(UNKNOWN)}
        if (name := event_type(words, draft)) in _FLAG_ORDER and OUTER not in column.words:
            on = flags(column)
            hit = {old for old, flag in zip(reading.values, on or (), strict=False) if flag}
            # A penalty's flag also stands on one that was missed.
            if on and hit <= {*_REFINED, name} and _REFINED & set(reading.values):
                marked.append((_FLAG_ORDER.index(name), name, column, on))
    if not marked:
        return reading
    marked.sort(key=lambda one: one[0])
    options: list[Any] = [{"when": is_set(column), "value": name} for _, name, column, _ in marked]
    for _, name, _, on in reversed(marked):
        reading.values = [
            name if flag else old for flag, old in zip(on, reading.values, strict=True)
        ]
    reading.rule = {"first": [*options, reading.rule]}
    return reading

"""What each target field is called and looks like, and how well a column's name fits it."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

from rapidfuzz import fuzz

from matchwire.feedtypes import (
    FeedType,
    FieldDefinition,
    Table,
    built_in_feed_types,
    root_table,
)
from matchwire.suggest.columns import OUTER, Column
from matchwire.suggest.sides import SIDES
from matchwire.suggest.vocabulary import UNKNOWN, Vocabulary, fold

EXTRA_TIME = ("home_score_extratime", "away_score_extratime")
"""Not fields of the standard, but needed to work out those that are."""

_WRAPPERS = frozenset({"detail", "current", "status", "statistic"})
"""Say nothing as the name of an object around a value."""
_KINDS = {"timestamp": "moment", "date": "day"}
_ALIEN, _UNKNOWN_LEAF, _UNKNOWN, _ALLOWED = 0.6, 0.3, 0.1, 0.015


@dataclass(frozen=True, eq=False)
class FieldRole:
    name: str
    target: str
    """As in `events.minute`."""
    field: FieldDefinition
    kind: str
    names: tuple[tuple[frozenset[str], float], ...]
    allow: frozenset[str]
    side: str | None = None
    shares: bool = False
    """Its column may serve another field too."""
    fills: bool = False
    """A second column may fill the gaps of the first."""
    is_custom: bool = False


def part_of(feed_type: FeedType, table: Table) -> str:
    """What a table holds, as in `two_sided.events`. Empty if the feed type declares no roles."""
    return ".".join((feed_type.roles.record, *table.path)) if feed_type.roles else ""


def roles_of(feed_type: FeedType, table: Table, vocabulary: Vocabulary) -> dict[str, FieldRole]:
    fields, part = dict(table.definition.fields), part_of(feed_type, table)
    profiles = vocabulary.roles.get(part, {})
    if part and "home_score_regular" in fields:
        fields |= dict.fromkeys(EXTRA_TIME, FieldDefinition(type="integer"))
    roles = {}
    for name, field in fields.items():
        side = next((side for side in SIDES if name.startswith(f"{side}_")), None)
        short = name.removeprefix(f"{side}_")
        profile = profiles.get(short)
        if (part, name, field.type) not in _standard_fields() and name not in EXTRA_TIME:
            profile = None
        if not table.path and not profile and _is_as_in_a_match(name, field):
            profile = vocabulary.roles["two_sided"].get(short)
        if profile is None:
            roles[name] = _custom_role(name, field, table, vocabulary)
            continue
        allow = frozenset(profile.get("allow", "").split()) | {"match", "event"}
        is_person = short.startswith("team_") and _sides_are_people(feed_type)
        roles[name] = FieldRole(
            name,
            table.field_path(name),
            field,
            _kind(profile["kind"], field),
            tuple((frozenset(key.split()), worth) for key, worth in profile["names"].items()),
            allow | {"player", "lineup"} if is_person else allow,
            side,
            profile.get("shares", False),
            profile.get("fills", is_person),
        )
    if not part:
        roles = {name: replace(role, is_custom=True) for name, role in roles.items()}
    return roles


def _sides_are_people(feed_type: FeedType) -> bool:
    return feed_type.roles is not None and feed_type.roles.sides == "people"


def _kind(kind: str, field: FieldDefinition) -> str:
    """Football names its periods, and other sports count them."""
    return "ordinal" if kind == "code" and field.type == "integer" else kind


@cache
def _standard_fields() -> set[tuple[str, str, str]]:
    return {
        (part_of(feed_type, table), name, field.type)
        for feed_type in built_in_feed_types().values()
        for table in root_table(feed_type).walk()
        for name, field in table.definition.fields.items()
    }


def _is_as_in_a_match(name: str, field: FieldDefinition) -> bool:
    is_telling = name.startswith(("home_", "away_", "kickoff_", "venue_", "competition_"))
    return is_telling and not field.values and ("two_sided", name, field.type) in _standard_fields()


def _custom_role(
    name: str, field: FieldDefinition, table: Table, vocabulary: Vocabulary
) -> FieldRole:
    words = frozenset(vocabulary.words(name))
    side = next((side for side in SIDES if side in words), None)
    words -= {side}
    own = frozenset(vocabulary.words(table.path[-1] if table.path else table.name))
    names = {words - own - {"name"}: 0.8, words - own: 0.9, words - {"name"}: 0.9, words: 1.0}
    described = vocabulary.meanings(field.description.split()) - {"in", "out", "for"}
    kind = "code" if field.values else _KINDS.get(field.type, field.type)
    allow = own | described | {"name", "full", "value", OUTER}
    if kind in _KINDS.values():
        allow |= {"date", "time", "utc"}
        names = {frozenset({"date"}): 0.6, words - {"date", "time"}: 0.9} | names
    patterns = tuple((needed, worth) for needed, worth in names.items() if needed or side)
    return FieldRole(
        name, table.field_path(name), field, kind, patterns, allow, side, is_custom=True
    )


def has_equal_name(role: FieldRole, column: Column) -> bool:
    own = fold("_".join(role.field.output or [role.name]))
    return fold("_".join(column.names)) in (own, fold(role.name)) and "[?" not in column.path


def name_fit(role: FieldRole, column: Column) -> float:
    """Near 1 for a name that says just this field; near or below 0 for one that says another."""
    fit = _fit(role.names, role.allow, column.words, column.leaf)
    if column.side and not role.side and "side" not in role.allow:
        fit -= _ALIEN
    if role.is_custom and column.names:
        if fold(column.names[-1]) == fold(role.name):
            fit = max(fit, 0.85 - 0.02 * len(column.names))
        elif fuzz.ratio(fold("_".join(column.names)), fold(role.name)) >= 85:
            fit = max(fit, 0.65)
    return fit - column.path_penalty


@lru_cache(maxsize=100_000)
def _fit(
    names: tuple[tuple[frozenset[str], float], ...],
    allow: frozenset[str],
    words: tuple[str, ...],
    leaf: tuple[str, ...],
) -> float:
    present = set(words)
    best = -1.0
    for needed, worth in names:
        if needed <= present:
            rest = present - needed - _WRAPPERS.difference(leaf)
            unknown = {word for word in rest if word.startswith(UNKNOWN)}
            worth -= _UNKNOWN * len(unknown) + _ALLOWED * len(rest & allow)
            worth -= _ALIEN * len(rest - unknown - allow)
            if unknown.intersection(leaf):
                # An unknown word beside a telling one qualifies it; alone, it is another thing.
                worth -= (_UNKNOWN_LEAF - _UNKNOWN) * (0.5 if needed.intersection(leaf) else 1)
            best = max(best, worth)
    return best

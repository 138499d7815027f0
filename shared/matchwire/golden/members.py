"""How members are named: a provider's team, match or other thing is `provider/id`."""

from collections.abc import Sequence

from matchwire import exact_json

ENTITIES = ("team", "player", "competition")

# Football's were stored under these names before there were other sports.
_SHORT_KINDS = {f"match-{entity}": entity for entity in ENTITIES}
_LONG_KINDS = {short: long for long, short in _SHORT_KINDS.items()}


def kind_of(feed_type: str, entity: str | None = None) -> str:
    """As in golden.xref: the kind of a feed type's roots, or of one of a sport's ENTITIES."""
    if entity:
        return _SHORT_KINDS.get(kind := f"{feed_type}-{entity}", kind)
    return f"{feed_type}-record" if feed_type in ENTITIES else feed_type


def entity_of(kind: str) -> str | None:
    """None for the kind of a feed type's roots."""
    return entity if (entity := kind.rpartition("-")[2]) in ENTITIES else None


def sport_of(kind: str) -> str:
    """What `kind_of` was given. A sport that only odds know has their feed type's name in front."""
    return _LONG_KINDS.get(kind, kind).removesuffix(f"-{entity_of(kind) or 'record'}")


def feed_type_of(kind: str) -> str:
    """The feed type in which things of this kind appear."""
    return sport_of(kind).partition("-")[0]


def member_name(provider: str, key: Sequence[object]) -> str:
    """A key of several fields is written as a JSON array of texts."""
    texts = [part if isinstance(part, str) else exact_json.dumps(part).decode() for part in key]
    return f"{provider}/{texts[0] if len(texts) == 1 else exact_json.dumps(texts).decode()}"


def provider_of(member: str) -> str:
    return member.partition("/")[0]


def key_of(member: str, length: int) -> list[str]:
    own = member.partition("/")[2]
    return [own] if length == 1 else list(exact_json.loads(own))

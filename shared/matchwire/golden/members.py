"""How members are named: a provider's team, match or other thing is `provider/id`."""

from collections.abc import Sequence

from matchwire import exact_json
from matchwire.feedtypes.declarations import FOOTBALL

FOOTBALL_KINDS = ("competition", "team", "player", "match")


def kind_of(feed_type: str) -> str:
    """The kind of a feed type's roots, as in golden.xref."""
    if feed_type in FOOTBALL:
        return "match" if feed_type == "odds" else feed_type
    return f"{feed_type}-record" if feed_type in FOOTBALL_KINDS else feed_type


def feed_type_of(kind: str) -> str:
    """The feed type in which things of this kind appear."""
    return "match" if kind in FOOTBALL_KINDS else kind.removesuffix("-record")


def member_name(provider: str, key: Sequence[object]) -> str:
    """A key of several fields is written as a JSON array of texts."""
    texts = [part if isinstance(part, str) else exact_json.dumps(part).decode() for part in key]
    return f"{provider}/{texts[0] if len(texts) == 1 else exact_json.dumps(texts).decode()}"


def provider_of(member: str) -> str:
    return member.partition("/")[0]


def key_of(member: str, length: int) -> list[str]:
    own = member.partition("/")[2]
    return [own] if length == 1 else list(exact_json.loads(own))

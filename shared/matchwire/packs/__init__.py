"""Ready rule sets. Each lies at `<provider>/<feed type>.yaml`, with made-up samples beside it."""

from functools import cache
from importlib.resources import files

from matchwire.definitions import DefinitionError, load_yaml, parse
from matchwire.feedtypes import built_in_feed_types
from matchwire.rules import Bundle, RuleSet


@cache
def packed_feeds() -> list[tuple[str, str]]:
    """The provider and feed type of every pack."""
    return sorted(
        (folder.name, feed_type)
        for folder in files(__name__).iterdir()
        for feed_type in built_in_feed_types()
        if folder.joinpath(f"{feed_type}.yaml").is_file()
    )


@cache
def pack(provider: str, feed_type: str) -> Bundle:
    provider = provider.lower()
    if (provider, feed_type) not in packed_feeds():
        known = ", ".join(name for name, kind in packed_feeds() if kind == feed_type) or "none"
        raise DefinitionError(f'there is no {feed_type} pack for "{provider}"; there is {known}')
    text = files(__name__).joinpath(provider).joinpath(f"{feed_type}.yaml").read_bytes()
    rule_set = parse(RuleSet, load_yaml(text))
    return Bundle(provider=provider, rule_set=rule_set, feed_type=built_in_feed_types()[feed_type])

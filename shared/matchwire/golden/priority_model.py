"""The rules by which users choose among providers' values."""

from typing import Literal

from pydantic import Field

from matchwire.definitions import Definition, DefinitionError, ProviderName, advice
from matchwire.feedtypes import FeedType, root_table

Strategy = Literal["priority", "recent", "majority"]

_WEEK = 7 * 86_400


class FieldRule(Definition):
    strategy: Strategy | None = None
    priority: list[ProviderName] = Field([], max_length=200)
    """These go first, and the feed type's order follows."""


class PriorityRules(Definition):
    strategy: Strategy = "priority"
    priority: list[ProviderName] = Field([], max_length=200)
    """The most trusted first; the others follow by name. It also settles ties."""
    fields: dict[str, FieldRule] = {}
    """Exceptions for a field, a group of fields or a collection."""
    silence_seconds: float = Field(120, ge=1, le=_WEEK)
    """A provider that sends nothing for this long in a live match gives way."""
    dispute_seconds: float = Field(600, ge=0, le=_WEEK)
    """A disagreement on a final score goes to review once it has lasted this long."""

    def rule_for(self, *parts: str) -> tuple[Strategy, list[str]]:
        """The strategy and order for the first of `parts`, then those of what holds it."""
        rules = [self.fields[part] for part in parts if part in self.fields]
        strategy = next((rule.strategy for rule in rules if rule.strategy), self.strategy)
        order = [provider for rule in rules for provider in rule.priority] + self.priority
        return strategy, list(dict.fromkeys(order))


def ruled_parts(feed_type: FeedType) -> dict[str, list[str]]:
    """What can have a rule of its own, each with its fields."""
    parts = dict(feed_type.conciliation.groups)
    grouped = {path for paths in parts.values() for path in paths}
    for table in root_table(feed_type).walk():
        own = table.definition
        paths = [table.field_path(name) for name in own.fields if name not in own.key]
        if table.path:
            parts[".".join(table.path)] = paths
        parts |= {path: [path] for path in paths if path not in grouped}
    return parts


def check_rules(rules: PriorityRules, feed_type: FeedType) -> None:
    parts = ruled_parts(feed_type)
    for name in (name for name in rules.fields if name not in parts):
        for group, paths in feed_type.conciliation.groups.items():
            if name in paths:
                raise DefinitionError(f'fields.{name}: it goes with its group; name "{group}"')
        raise DefinitionError(f"fields.{name}: no such field or group; {advice(name, parts)}")

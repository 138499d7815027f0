"""A rule set's `messages` as layouts, so that the one compiler reads them too."""

from matchwire.definitions import DefinitionError
from matchwire.feedtypes import FeedType
from matchwire.rules.message_model import Message
from matchwire.rules.model import Bundle, Layout, RuleSet
from matchwire.rules.rule_model import Rule

_FLAG = {"type": "boolean"}
_MESSAGE = FeedType.model_validate(
    {"name": "message", "fields": {"id": {}, "is_image": _FLAG, "can_start": _FLAG}}
)


def message_bundle(bundle: Bundle) -> Bundle | None:
    """Raises DefinitionError."""
    rule_set = bundle.rule_set
    suspends = rule_set.heartbeat_seconds or any(m.kind == "out_of_step" for m in rule_set.messages)
    if suspends and not bundle.feed_type.guards.suspension:
        raise DefinitionError(
            "heartbeat_seconds and out_of_step need guards.suspension in the feed type, "
            "which says what to suspend"
        )
    if not rule_set.messages:
        return None
    layouts = [_layout(message) for message in rule_set.messages]
    rules = RuleSet(zone=rule_set.zone, layouts=layouts, lookups=bundle.lookups())
    return Bundle(provider=bundle.provider, rule_set=rules, feed_type=_MESSAGE)


def _layout(message: Message) -> Layout:
    conditions = {"is_image": message.image, "can_start": message.start}
    fields = {name: when and Rule(value=True, when=when) for name, when in conditions.items()}
    return Layout(
        name=message.name,
        format=message.format,
        when=message.when,
        each=message.each,
        mode="patch",
        updated_at=message.updated_at,
        fields={name: rule for name, rule in (fields | {"id": message.id}).items() if rule},
    )

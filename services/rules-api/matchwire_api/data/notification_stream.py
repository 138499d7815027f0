"""The event stream of a feed type's notifications."""

import orjson
from aiokafka import ConsumerRecord
from pydantic import BaseModel, ConfigDict, Field

from matchwire.messages.notifications import NotificationType
from matchwire_api.common.context import Context
from matchwire_api.common.errors import NotFound
from matchwire_api.data.event_stream import TopicSubscription
from matchwire_api.rules import feed_types, on_demand


class NotificationStreamQuery(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    type: list[NotificationType] = Field(default_factory=list, max_length=100)
    """Only these. It can be given several times."""
    from_start: bool = False
    """All that the topic holds first."""


async def subscription(
    context: Context, feed_type: str, query: NotificationStreamQuery, last_event_id: str | None
) -> TopicSubscription:
    """Raises NotFound for a feed type that has no notifications."""
    if not (await feed_types.get(context.pool, feed_type)).parsed().notifications:
        raise NotFound(f'the feed type "{feed_type}" declares no notifications')
    await on_demand.start(context, feed_type)

    async def select(groups: list[list[ConsumerRecord]]) -> list[ConsumerRecord]:
        records = (record for group in groups for record in group)
        return [r for r in records if not query.type or orjson.loads(r.value)["type"] in query.type]

    return TopicSubscription(
        topic=context.topics.notifications(feed_type),
        name=f"notifications.{feed_type}",
        event="notification",
        select=select,
        last_event_id=last_event_id,
        from_start=query.from_start,
    )

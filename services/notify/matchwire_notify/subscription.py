"""Which notifications a webhook wants."""

from collections.abc import Collection
from dataclasses import dataclass

from matchwire_notify.derive import DerivedNotification


@dataclass(frozen=True)
class Subscription:
    """A notification must pass each filter that is not empty, by any one of its values."""

    id: int
    types: Collection[str] = ()
    feed_types: Collection[str] = ()
    competitions: Collection[str] = ()
    teams: Collection[str] = ()

    def wants(self, notification: DerivedNotification) -> bool:
        return (
            (not self.types or notification.type in self.types)
            and (not self.feed_types or notification.feed_type in self.feed_types)
            and (not self.competitions or notification.competition in self.competitions)
            and (not self.teams or any(team in self.teams for team in notification.teams))
        )

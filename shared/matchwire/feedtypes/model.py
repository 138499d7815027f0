"""A feed type as users write it."""

from typing import Self

from pydantic import model_validator

from matchwire.definitions import Name
from matchwire.feedtypes.declarations import check_declarations, check_notification_roles
from matchwire.feedtypes.golden_model import Conciliation, Warehouse
from matchwire.feedtypes.guard_declarations import check_guards
from matchwire.feedtypes.guard_model import Guards
from matchwire.feedtypes.notification_model import NotificationRoles
from matchwire.feedtypes.record_model import RecordDefinition


class FeedType(RecordDefinition):
    """A standard schema: a root record and its nested collections."""

    name: Name
    guards: Guards = Guards()
    """The states that cannot be right, which are corrected or held."""
    conciliation: Conciliation = Conciliation()
    """How providers' records become golden ones."""
    warehouse: Warehouse = Warehouse()
    """The dimensions and facts that are kept from the golden records."""
    notifications: NotificationRoles | None = None
    """Which fields tell that a match has started or a goal was scored."""

    @property
    def is_conciliated(self) -> bool:
        return not self.model_fields_set.isdisjoint(("conciliation", "warehouse"))

    @model_validator(mode="after")
    def _declarations_fit_the_fields(self) -> Self:
        check_guards(self, self.guards)
        if self.is_conciliated:
            check_declarations(self.name, self, self.conciliation, self.warehouse)
        if self.notifications:
            if not self.is_conciliated:
                raise ValueError("notifications come from golden records, so add conciliation too")
            check_notification_roles(self, self.notifications)
        return self

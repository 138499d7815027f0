"""A feed type as users write it."""

from typing import Any, Self

from pydantic import model_validator

from matchwire.definitions import Name
from matchwire.feedtypes.bases import expanded
from matchwire.feedtypes.declarations import check_declarations, check_notification_roles
from matchwire.feedtypes.golden_model import Conciliation, Warehouse
from matchwire.feedtypes.guard_declarations import check_guards
from matchwire.feedtypes.guard_model import Guards
from matchwire.feedtypes.notification_model import NotificationRoles
from matchwire.feedtypes.record_model import RecordDefinition
from matchwire.feedtypes.role_declarations import check_roles
from matchwire.feedtypes.role_model import RecordRole, Roles


class FeedType(RecordDefinition):
    """A standard schema: a root record and its nested collections."""

    name: Name
    roles: Roles | None = None
    """What makes it a sport, whose matches, teams and players are linked."""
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
        return bool(self.roles or self.model_fields_set & {"conciliation", "warehouse"})

    @property
    def record_role(self) -> RecordRole | None:
        return self.roles.record if self.roles else None

    @property
    def is_sport(self) -> bool:
        return bool(self.roles and self.roles.is_sport)

    @model_validator(mode="before")
    @classmethod
    def _extend_the_base(cls, written: Any) -> Any:
        return expanded(written) if isinstance(written, dict) and "extends" in written else written

    @model_validator(mode="after")
    def _declarations_fit_the_fields(self) -> Self:
        check_guards(self, self.guards)
        if self.roles:
            check_roles(self, self.roles)
        if self.is_conciliated:
            check_declarations(self, self.conciliation, self.warehouse, self.roles)
        if self.notifications:
            if not self.is_conciliated:
                raise ValueError("notifications come from golden records, so add conciliation too")
            check_notification_roles(self, self.notifications)
        return self

"""The service's named queries."""

from matchwire.postgres.database import queries

NOTIFICATIONS = queries(__name__, "notifications.sql")
DELIVERIES = queries(__name__, "deliveries.sql")

"""webhooks.yaml. It has no signing secrets, and no address's query, which often holds a token."""

from pydantic import HttpUrl

from matchwire.postgres.database import Connection
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import NotFound
from matchwire_api.configuration.file_model import WebhookEntry, WebhooksFile
from matchwire_api.configuration.member_names import SQL, to_golden_id, to_member
from matchwire_api.webhooks import endpoints
from matchwire_api.webhooks.endpoints import NewWebhook, StoredWebhook, WebhookChange

_OMITTED = "?omitted"
_FILTERS = ("competitions", "teams")


async def exported(connection: Connection) -> WebhooksFile:
    entries = []
    for stored in await _stored(connection):
        entry = stored.model_dump(include=set(NewWebhook.model_fields))
        for name in _FILTERS:
            entry[name] = [await _portable(connection, each) for each in entry[name]]
        is_on = stored.is_enabled or bool(stored.disabled_reason) or stored.url.endswith(_OMITTED)
        entries.append(WebhookEntry(**entry | {"url": _masked(stored.url)}, is_enabled=is_on))
    return WebhooksFile(webhooks=entries)


async def apply(edit: Edit, file: WebhooksFile) -> list[str]:
    """A webhook is known by its address. Returns what a person has yet to do."""
    connection, notices = edit.connection, []
    unmatched = await _stored(connection)
    for entry in file.webhooks:
        address, wanted = _masked(str(entry.url)), entry.model_dump(mode="json")
        if stored := next((each for each in unmatched if _masked(each.url) == address), None):
            unmatched.remove(stored)
        try:
            for name in _FILTERS:
                wanted[name] = [await _local(connection, each) for each in wanted[name]]
        except NotFound as missing:
            notices.append(f"the webhook {address} is left out, since {missing.detail}")
            continue
        if not stored:
            await endpoints.check_url(entry.url, edit.context.settings.webhook_networks)
            new = NewWebhook(**{name: wanted[name] for name in NewWebhook.model_fields})
            stored = await endpoints.add(connection, edit.caller, new)
            notices.append(f"get the new secret of {address} with `matchwire webhooks rotate`")
        if wanted["url"].endswith(_OMITTED):
            wanted["url"] = stored.url
        if wanted["url"].endswith(_OMITTED):
            notices.append(f"the webhook {stored.id} is disabled until it has its whole address")
            wanted["is_enabled"] = False
        if stored.disabled_reason:
            del wanted["is_enabled"]  # A deploy does not mend a receiver that keeps failing.
        if changes := {n: value for n, value in wanted.items() if value != getattr(stored, n)}:
            if "url" in changes:
                networks = edit.context.settings.webhook_networks
                await endpoints.check_url(HttpUrl(changes["url"]), networks)
            await endpoints.update(connection, edit.caller, stored.id, WebhookChange(**changes))
    return notices


async def _stored(connection: Connection) -> list[StoredWebhook]:
    ids = await connection.fetch(SQL["webhook_ids"])
    return [await endpoints.get(connection, webhook_id) for (webhook_id,) in ids]


def _masked(url: str) -> str:
    address, _, query = url.partition("?")
    return address + _OMITTED * bool(query)


async def _portable(connection: Connection, value: str) -> str:
    kind = await connection.fetchval(SQL["kind_of"], value)
    return f"{kind} {await to_member(connection, kind, value)}" if kind else value


async def _local(connection: Connection, value: str) -> str:
    kind, _, member = value.partition(" ")
    return await to_golden_id(connection, kind, member) if "/" in member else value

"""The files of a configuration that hold no rules."""

from typing import Any

from pydantic import Field

from matchwire.definitions import Definition, Name, ProviderName
from matchwire_api.common.params import NoteText
from matchwire_api.golden.override_requests import NewOverride
from matchwire_api.webhooks.endpoints import NewWebhook


class FeedEntry(Definition):
    sharded: bool = False
    topic: str | None = None


class ProviderEntry(Definition):
    description: NoteText = ""
    feeds: dict[Name, FeedEntry] = {}


class ProvidersFile(Definition):
    providers: dict[ProviderName, ProviderEntry] = {}


class SwitchedOnFile(Definition):
    sources: list[ProviderName] = []
    plans: list[ProviderName] = []


class WebhookEntry(NewWebhook):
    is_enabled: bool = True


class WebhooksFile(Definition):
    webhooks: list[WebhookEntry] = []


class Ruling(Definition):
    kind: str
    members: tuple[str, str]


class NameEntry(Definition):
    kind: str
    member: str
    name: str = Field(min_length=1, max_length=200)


class OverrideEntry(NewOverride):
    """In the place of each golden id stands one of its members, as `provider/id`."""

    feed_type: str


class DecisionsFile(Definition):
    same: list[Ruling] = []
    apart: list[Ruling] = []
    display_names: list[NameEntry] = []
    overrides: list[OverrideEntry] = []


def stated(file: Definition) -> dict[str, Any]:
    return file.model_dump(mode="json", exclude_defaults=True)

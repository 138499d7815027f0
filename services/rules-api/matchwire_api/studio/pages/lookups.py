"""Lookups: the tables that turn providers' codes into standard values."""

import re
from functools import partial

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire.feedtypes import FeedType, root_table
from matchwire_api.studio import publishing
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, confirm, dialog
from matchwire_api.studio.frame import page
from matchwire_api.studio.lookup_form import LookupForm, hiding_words
from matchwire_api.studio.mapping.edits import lookups_in
from matchwire_api.studio.mapping.view import View, long_form
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
    box,
    button,
    card,
    choice,
    empty,
    field,
    heading,
    link,
    notice,
    shown,
    table,
    text,
    toast,
)


@page("/lookups", "Lookups", icon="swap_horiz", order=70)
async def lookups(session: Session, feed_type: str = "match", provider: str = "") -> None:
    kinds = {one["name"]: one for one in await session.get("/api/feed-types")}
    feeds = await session.get("/api/feeds")
    own = [
        f["provider"]
        for f in feeds
        if f["feed_type"] == feed_type and (f["version"] or f["has_draft"])
    ]
    kind = await session.get(path("api", "feed-types", feed_type))
    scope = _LookupsEditor(session, FeedType.model_validate(kind["definition"]), provider)

    def go(name: str, whose: str) -> None:
        ui.navigate.to(path("lookups", feed_type=name, provider=whose or None))

    with heading("Lookups", "What each of a provider's codes means in the standard."):
        choice("Feed type", list(kinds), feed_type, on_change=lambda e: go(e.value, "")).classes(
            "filter"
        )
        owners = {"": "All providers (global)"} | {name: name for name in (*own, provider) if name}
        choice("Of", owners, provider, on_change=lambda e: go(feed_type, e.value)).classes("filter")
        if session.may("editor"):
            button("Add a lookup", partial(scope.edit, None), icon="add", kind="primary")
    if not provider and own:
        with card("Providers' own lookups"), box("line wrap"):
            for name in own:
                link(name, path("lookups", feed_type=feed_type, provider=name), "button")
    await scope.build()


class _LookupsEditor:
    """Those of one feed, or with no provider the global ones. Changes go to the draft."""

    def __init__(self, session: Session, feed_type: FeedType, provider: str) -> None:
        self._session, self._feed_type, self._provider = session, feed_type, provider
        self._url = path("api", "feed-types", feed_type.name, "global-rules")
        if provider:
            self._url = path("api", "feeds", provider, feed_type.name)
        self._stored: JsonObject = {}
        self._global_names: list[str] = []

    @property
    def _published(self) -> JsonObject:
        return self._stored["rule_set" if self._provider else "rules"] or {}

    @property
    def _rules(self) -> JsonObject:
        return self._published if self._stored["draft"] is None else self._stored["draft"]

    async def build(self) -> None:
        self._area = box("stack")
        if self._provider:
            url = path("api", "feed-types", self._feed_type.name, "global-rules")
            self._global_names = list((await self._session.get(url))["rules"].get("lookups", ()))
        await self._reload()

    async def _reload(self, _: object = None) -> None:
        self._stored = await self._session.get(self._url)
        with self._area.clear():
            if self._stored["draft"] is not None:
                with box("line"):
                    notice(
                        "There is a draft. It takes effect once it is published.", "accent"
                    ).classes("grow")
                    if self._session.may("editor"):
                        button("Discard the draft", self._discard)
                        button("Publish", self._publish, kind="primary")
            with card():
                if found := self._rules.get("lookups"):
                    table(
                        ("Name", "Values", "For example", ""),
                        (self._row(*one) for one in found.items()),
                    )
                elif self._provider:
                    advice = "The mapper makes one when codes need translating, or you can add one."
                    empty("swap_horiz", f"{self._provider} has no lookups", advice)
                else:
                    advice = "Add one for codes that several providers share, such as countries."
                    empty("swap_horiz", "No global lookups", advice)

    def _row(self, name: str, lookup: JsonObject) -> tuple[object, ...]:
        def buttons() -> None:
            with box("line end"):
                may_edit = self._session.may("editor")
                button("Edit" if may_edit else "Show", partial(self.edit, name), kind="small")
                if may_edit:
                    button("Delete", partial(self._delete, name), kind="small")

        values = lookup.get("values", {})
        some = ", ".join(
            f"{code} → {shown(to)[:40] or 'empty'}" for code, to in list(values.items())[:3]
        )

        def title() -> None:
            text(name, "strong")
            text(hiding_words(name, lookup, self._global_names), "doubt small")

        return title, len(values), some, buttons

    def _allowed(self, name: str) -> list[str] | None:
        """The standard's values, if all that the lookup fills are fields that list them."""
        found = []
        for layout in self._rules.get("layouts", ()):
            view = View(self._rules, layout["name"], root_table(self._feed_type))
            for target in view.paired():
                rule = long_form(view.rule(target) or "@")
                if name in lookups_in(rule):
                    found.append(view.definition(target).values)
        return found[0] if found and all(one == found[0] for one in found) else None

    def edit(self, name: str | None) -> None:
        def wanted_name() -> str:
            return name or "_".join(new_name.value.lower().split())

        async def save() -> None:
            wanted = wanted_name()
            if not re.fullmatch(r"[a-z][a-z0-9_]{0,49}", wanted):
                raise UserError("a name starts with a letter, and has only letters, digits and _")
            if not name and wanted in known:
                raise UserError(f"there is a lookup “{wanted}” already")
            body = {"revision": self._stored["revision"], "lookup": form.read()}
            try:
                await self._session.send(
                    "PUT", f"{self._url}/draft{path('lookups', wanted)}", **body
                )
            except UserError as error:
                if error.status != 409:
                    raise
                raise UserError(
                    "someone has changed these rules meanwhile; reload the page"
                ) from None
            await self._reload()

        known = self._rules.get("lookups", {})
        with dialog(f"Lookup {name}" if name else "Add a lookup", wide=True) as window:
            new_name = field("Name").props("autofocus").set_visibility(not name)
            hiding = notice(
                hiding_words(name or "", known.get(name, {}), self._global_names), "warn"
            )
            new_name.on_value_change(
                lambda: hiding.set_text(hiding_words(wanted_name(), {}, self._global_names))
            )
            if about := known.get(name, {}).get("description"):
                text(about, "muted", "p")
            form = LookupForm(known.get(name, {}), self._allowed(name) if name else None)
            if self._session.may("editor"):
                actions(window, "Save to the draft", save)

    async def _delete(self, name: str) -> None:
        if name in lookups_in(self._rules):
            raise UserError(f"a rule uses the lookup “{name}”; take that step out first")
        if await confirm(
            f"Delete the lookup {name}?", "It goes from the draft.", "Delete", danger=True
        ):
            own = path("lookups", name, revision=self._stored["revision"])
            await self._session.send("DELETE", f"{self._url}/draft{own}")
            await self._reload()

    async def _discard(self) -> None:
        effect = "All its changes go, those to rules too. What is published stays."
        if await confirm("Discard the draft?", effect, "Discard", danger=True):
            draft = path("draft", revision=self._stored["revision"])
            await self._session.send("DELETE", self._url + draft)
            await self._reload()

    async def _publish(self) -> None:
        if self._provider:
            await publishing.publish(self._session, self._stored, self._reload)
            return

        async def publish() -> None:
            await self._session.send(
                "POST", f"{self._url}/publish", revision=self._stored["revision"]
            )
            await self._reload()
            toast("The global rules are live.")

        runs = await self._session.send("POST", f"{self._url}/dry-run")
        with dialog(f"Publish for all providers of {self._feed_type.name}", wide=True) as window:
            publishing.show_differences(self._published, self._rules)
            for run in (run for run in runs if run["documents"]):
                text(f"Dry run for {run['provider']}", "", "h3")
                publishing.show_dry_run(run)
            actions(window, "Publish now", publish)

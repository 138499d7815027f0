"""Connects the rule editor to the API: loads the feed, and saves each change as the draft."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import Any
from urllib.parse import unquote

from matchwire.feedtypes import FeedType
from matchwire.packs import packed_feeds
from matchwire.rules import GlobalRules
from matchwire_api.studio.addresses import path
from matchwire_api.studio.mapping import suggestions
from matchwire_api.studio.mapping.editor import Example, PreparedEdit, RuleEditor, normalised
from matchwire_api.studio.mapping.suggestions import PendingSuggestion, SuggestionSet
from matchwire_api.studio.mapping.view import EditError, RuleData, View
from matchwire_api.studio.publishing import feed_url
from matchwire_api.studio.session import Session, UserError, read


class EditorController:
    def __init__(self, session: Session, feed: RuleData, editor: RuleEditor) -> None:
        self.session, self.feed, self.editor = session, feed, editor
        self.url = feed_url(feed)
        self.can_edit = session.may("editor")
        self.shows_paths = False
        self.is_suggesting = False
        self.no_suggestions = ""
        """Why there are none."""
        self.changed: Callable[[], None] = lambda: None
        self._lock = asyncio.Lock()

    @classmethod
    async def of(cls, session: Session, provider: str, feed_type: str) -> "EditorController":
        feed = await session.get(path("api", "feeds", provider, feed_type))
        kind = await session.get(url := path("api", "feed-types", feed_type))
        shared = GlobalRules.model_validate((await session.get(f"{url}/global-rules"))["rules"])
        definition = FeedType.model_validate(kind["definition"])
        return cls(session, feed, RuleEditor(definition, shared, _latest(feed)))

    @property
    def view(self) -> View:
        return self.editor.view

    async def edit(self, label: str, change: Callable[[View], object]) -> None:
        """`change` works on a copy, in a thread."""

        def prepare() -> PreparedEdit:
            change(view := self.view.copy())
            return self.editor.prepare(label, view.rules)

        await self._apply(prepare)

    async def replace(self, label: str, rules: RuleData, made_from: View) -> None:
        def prepare() -> PreparedEdit:
            if made_from.rules != self.view.rules:
                raise EditError("the rules have changed since this opened; close it and try again")
            return self.editor.prepare(label, rules)

        await self._apply(prepare)

    async def undo(self) -> None:
        await self._apply(self.editor.undoing)

    async def redo(self) -> None:
        await self._apply(self.editor.redoing)

    async def _apply(self, prepare: Callable[[], PreparedEdit]) -> None:
        async with self._lock:
            change = await asyncio.to_thread(prepare)
            try:
                await self._save(change.view.rules)
            except UserError as error:
                if error.status != 409:
                    raise
                await self.reload()
                raise UserError(
                    f"{self.feed['draft_author'] or 'someone'} has changed these rules meanwhile. "
                    "You see their work now; please make your last change again."
                ) from None
            self.editor.commit(change)
        self.changed()

    async def _save(self, rules: RuleData) -> None:
        revision, published = self.feed["revision"], self.feed["rule_set"]
        if not rules.get("layouts") and published:
            raise EditError("published rules cannot be left empty; pair other records instead")
        if rules.get("layouts") and rules != normalised(published or {}):
            body = {"revision": revision, "rule_set": rules}
            self.feed = await self.session.send("PUT", f"{self.url}/draft", **body)
        else:
            self.feed = await self.session.send("DELETE", f"{self.url}/draft?revision={revision}")

    async def reload(self) -> None:
        self.feed = await self.session.get(self.url)
        if normalised(_latest(self.feed)) != self.view.rules:
            self.editor.commit(await asyncio.to_thread(self.editor.adopting, _latest(self.feed)))
        self.changed()

    async def accept(self, accepted: list[PendingSuggestion], zone: str | None = None) -> None:
        def take(view: View) -> None:
            if zone:
                view.rules["zone"] = zone
            for suggestion in accepted:
                suggestions.accept(view, suggestion)

        what = self.view.label(accepted[0].target) if len(accepted) == 1 else "the suggestions"
        await self.edit(f"Accept {what}", take)
        await self._send_feedback("accept", accepted)

    async def ignore(self, suggestion: PendingSuggestion) -> None:
        await self._send_feedback("ignore", [suggestion])
        self.editor.ignored.add(suggestion.target.path)
        self.changed()

    async def _send_feedback(self, verdict: str, decided: list[PendingSuggestion]) -> None:
        feed = {name: self.feed[name] for name in ("provider", "feed_type")}
        for explanation in (
            explanation for suggestion in decided for explanation in suggestion.judged
        ):
            rule = {"target": explanation["target"], "source": explanation["source"][:500]}
            await self.session.send("POST", f"/api/suggest/{verdict}", **feed, **rule)

    async def take(self, example: Example, *, keep: bool = True) -> None:
        """Shows it at once. `suggest` takes longer, so it is a step of its own."""
        await self.session.identify()
        async with self._lock:
            await asyncio.to_thread(self.editor.open, example)
            if keep and self.can_edit:
                await self.keep(example)
        self.is_suggesting, self.no_suggestions = True, ""
        self.changed()

    async def keep(self, example: Example) -> None:
        upload = {"example": (example.name, example.content)}
        layout = {"layout": self.view.layout_name}
        await self.session.request("PUT", f"{self.url}/example", params=layout, files=upload)

    async def suggest(self) -> None:
        if not (example := self.editor.example):
            return
        form = {name: self.feed[name] for name in ("provider", "feed_type")}
        upload = {"samples": (example.name, example.content)}
        try:
            found = read(
                await self.session.request("POST", "/api/suggest", data=form, files=upload)
            )
        except UserError as error:
            found, self.no_suggestions = None, str(error).partition("\n")[0]
        if self.editor.example is example:
            if found:
                made = SuggestionSet.of(self.view, found["rule_set"], found["rules"])
                self.editor.suggestions.insert(
                    0, replace(made, ignored=frozenset(found["ignored"]))
                )
            self.is_suggesting = False
            self.changed()

    async def take_any_example(self) -> None:
        """The first layout's, or else the latest live document, any that was kept, the pack's."""
        own = partial(self._kept, self.view.layout_name)
        for find in (own, self._latest_live, self._kept, self._of_pack):
            with suppress(UserError):
                if example := await find():
                    return await self.take(example, keep=False)

    async def go_to(self, layout_name: str) -> None:
        async with self._lock:
            await asyncio.to_thread(self.editor.go_to, layout_name)
        kept = await self._kept(layout_name)
        for example in (kept, await self._latest_live(layout_name), await self._of_pack()):
            if example and self.view.source is None:
                await self.take(example, keep=False)
                if self.view.layout_name != layout_name:
                    await asyncio.to_thread(self.editor.go_to, layout_name)
        self.is_suggesting = self.view.source is not None
        self.changed()

    async def recent(self) -> list[dict[str, Any]]:
        entries = (await self.session.get(f"{self.url}/journal", limit=30))["items"]
        return list({entry["document_id"]: entry for entry in entries}.values())

    async def live(self, entry: dict[str, Any]) -> Example:
        url = path("api", "documents", entry["document_id"], "content")
        name = f"live document of {entry['sent_at'][:19].replace('T', ' ')}"
        return Example(name, (await self.session.request("GET", url)).content)

    async def _kept(self, layout_name: str | None = None) -> Example | None:
        layout = {"layout": layout_name} if layout_name else None
        try:
            answer = await self.session.request("GET", f"{self.url}/example", params=layout)
        except UserError as error:
            if error.status != 404:
                raise
            return None
        name = unquote(answer.headers["content-disposition"].partition("''")[2])
        return Example(name, answer.content)

    async def _latest_live(self, layout_name: str | None = None) -> Example | None:
        for entry in await self.recent():
            if layout_name in (None, entry["layout"]):
                with suppress(UserError):
                    return await self.live(entry)
        return None

    async def _of_pack(self) -> Example | None:
        provider, feed_type = self.feed["provider"], self.feed["feed_type"]
        if (provider, feed_type) not in packed_feeds():
            return None
        samples = files("matchwire.packs").joinpath(provider).joinpath("samples").iterdir()
        start = f"{feed_type}-{self.view.layout_name}."
        found = (
            Example(one.name, one.read_bytes()) for one in samples if one.name.startswith(start)
        )
        return next(found, None)


def _latest(feed: RuleData) -> RuleData:
    return feed["draft"] or feed["rule_set"] or {}

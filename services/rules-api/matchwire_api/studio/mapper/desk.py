"""The workbench joined to the API: it loads the feed, and saves each change as the draft."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any
from urllib.parse import unquote

from matchwire.feedtypes import FeedType
from matchwire.packs import packed_feeds
from matchwire.rules import GlobalRules
from matchwire_api.studio.addresses import path
from matchwire_api.studio.mapping import offers
from matchwire_api.studio.mapping.offers import Offer, Suggested
from matchwire_api.studio.mapping.view import CannotEdit, View, Written
from matchwire_api.studio.mapping.workbench import Change, Example, Workbench, normalised
from matchwire_api.studio.publishing import feed_url
from matchwire_api.studio.session import Refusal, Session, read


class Desk:
    def __init__(self, session: Session, feed: Written, bench: Workbench) -> None:
        self.session, self.feed, self.bench = session, feed, bench
        self.url = feed_url(feed)
        self.can_edit = session.may("editor")
        self.shows_paths = False
        self.is_suggesting = False
        self.no_suggestions = ""
        """Why there are none."""
        self.changed: Callable[[], None] = lambda: None
        self._turn = asyncio.Lock()

    @classmethod
    async def of(cls, session: Session, provider: str, feed_type: str) -> "Desk":
        feed = await session.get(path("api", "feeds", provider, feed_type))
        kind = await session.get(url := path("api", "feed-types", feed_type))
        shared = GlobalRules.model_validate((await session.get(f"{url}/global-rules"))["rules"])
        definition = FeedType.model_validate(kind["definition"])
        return cls(session, feed, Workbench(definition, shared, _latest(feed)))

    @property
    def view(self) -> View:
        return self.bench.view

    async def edit(self, label: str, change: Callable[[View], object]) -> None:
        """`change` works on a copy, in a thread."""

        def prepare() -> Change:
            change(view := self.view.copy())
            return self.bench.prepare(label, view.rules)

        await self._apply(prepare)

    async def replace(self, label: str, rules: Written, made_from: View) -> None:
        def prepare() -> Change:
            if made_from.rules != self.view.rules:
                raise CannotEdit("the rules have changed since this opened; close it and try again")
            return self.bench.prepare(label, rules)

        await self._apply(prepare)

    async def undo(self) -> None:
        await self._apply(self.bench.undoing)

    async def redo(self) -> None:
        await self._apply(self.bench.redoing)

    async def _apply(self, prepare: Callable[[], Change]) -> None:
        async with self._turn:
            change = await asyncio.to_thread(prepare)
            try:
                await self._save(change.view.rules)
            except Refusal as refusal:
                if refusal.status != 409:
                    raise
                await self.reload()
                raise Refusal(
                    f"{self.feed['draft_author'] or 'someone'} has changed these rules meanwhile. "
                    "You see their work now; please make your last change again."
                ) from None
            self.bench.commit(change)
        self.changed()

    async def _save(self, rules: Written) -> None:
        revision, published = self.feed["revision"], self.feed["rule_set"]
        if not rules.get("layouts") and published:
            raise CannotEdit("published rules cannot be left empty; pair other records instead")
        if rules.get("layouts") and rules != normalised(published or {}):
            body = {"revision": revision, "rule_set": rules}
            self.feed = await self.session.send("PUT", f"{self.url}/draft", **body)
        else:
            self.feed = await self.session.send("DELETE", f"{self.url}/draft?revision={revision}")

    async def reload(self) -> None:
        self.feed = await self.session.get(self.url)
        if normalised(_latest(self.feed)) != self.view.rules:
            self.bench.commit(await asyncio.to_thread(self.bench.adopting, _latest(self.feed)))
        self.changed()

    async def accept(self, accepted: list[Offer]) -> None:
        def take(view: View) -> None:
            for offer in accepted:
                offers.accept(view, offer)

        what = self.view.label(accepted[0].target) if len(accepted) == 1 else "the suggestions"
        await self.edit(f"Accept {what}", take)
        await self._teach("accept", accepted)

    async def ignore(self, offer: Offer) -> None:
        await self._teach("ignore", [offer])
        self.bench.ignored.add(offer.target.path)
        self.changed()

    async def _teach(self, verdict: str, decided: list[Offer]) -> None:
        feed = {name: self.feed[name] for name in ("provider", "feed_type")}
        for remark in (remark for offer in decided for remark in offer.remarks[:20]):
            rule = {"target": remark["target"], "source": remark["source"][:500]}
            await self.session.send("POST", f"/api/suggest/{verdict}", **feed, **rule)

    async def take(self, example: Example, *, keep: bool = True) -> None:
        """Shows it at once. `suggest` takes longer, so it is a step of its own."""
        await self.session.identify()
        async with self._turn:
            await asyncio.to_thread(self.bench.open, example)
            if keep and self.can_edit:
                await self.keep(example)
        self.is_suggesting, self.no_suggestions = True, ""
        self.changed()

    async def keep(self, example: Example) -> None:
        upload = {"example": (example.name, example.content)}
        await self.session.request("PUT", f"{self.url}/example", files=upload)

    async def suggest(self) -> None:
        if not (example := self.bench.example):
            return
        form = {name: self.feed[name] for name in ("provider", "feed_type")}
        upload = {"samples": (example.name, example.content)}
        try:
            found = read(
                await self.session.request("POST", "/api/suggest", data=form, files=upload)
            )
        except Refusal as refusal:
            found, self.no_suggestions = None, str(refusal).partition("\n")[0]
        if self.bench.example is example:
            if found:
                self.bench.suggestions.insert(
                    0, Suggested.of(self.view, found["rule_set"], found["rules"])
                )
            self.is_suggesting = False
            self.changed()

    async def take_any_example(self) -> None:
        """The one that was kept, or else the latest live document, or else the pack's."""
        for find in (self._kept, self._latest_live, self._of_pack):
            with suppress(Refusal):
                if example := await find():
                    return await self.take(example, keep=False)

    async def go_to(self, layout_name: str) -> None:
        async with self._turn:
            await asyncio.to_thread(self.bench.go_to, layout_name)
        for example in (await self._latest_live(layout_name), await self._of_pack()):
            if example and self.view.source is None:
                await self.take(example, keep=False)
                if self.view.layout_name != layout_name:
                    await asyncio.to_thread(self.bench.go_to, layout_name)
        self.is_suggesting = self.view.source is not None
        self.changed()

    async def recent(self) -> list[dict[str, Any]]:
        entries = (await self.session.get(f"{self.url}/journal", limit=30))["items"]
        return list({entry["document_id"]: entry for entry in entries}.values())

    async def live(self, entry: dict[str, Any]) -> Example:
        url = path("api", "documents", entry["document_id"], "content")
        name = f"live document of {entry['sent_at'][:19].replace('T', ' ')}"
        return Example(name, (await self.session.request("GET", url)).content)

    async def _kept(self) -> Example:
        answer = await self.session.request("GET", f"{self.url}/example")
        name = unquote(answer.headers["content-disposition"].partition("''")[2])
        return Example(name, answer.content)

    async def _latest_live(self, layout_name: str | None = None) -> Example | None:
        for entry in await self.recent():
            if layout_name in (None, entry["layout"]):
                with suppress(Refusal):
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


def _latest(feed: Written) -> Written:
    return feed["draft"] or feed["rule_set"] or {}

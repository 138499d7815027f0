"""Makes the stored configuration that of a folder, within one edit. It deletes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import orjson
from fastapi import HTTPException

from matchwire.configuration.folder import Folder, naming, rules_path
from matchwire.definitions import DefinitionError, advice, parse
from matchwire.golden.priority_model import PriorityRules
from matchwire.rules import RuleSet
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict
from matchwire_api.configuration import decision_file, webhook_file
from matchwire_api.configuration.file_model import (
    DecisionsFile,
    ProvidersFile,
    SwitchedOnFile,
    WebhooksFile,
)
from matchwire_api.feeds import feeds, providers
from matchwire_api.golden import golden_rules
from matchwire_api.plans.plan_store import PLANS, SOURCES, DefinitionStore
from matchwire_api.rules import (
    accepted_fixes,
    bundles,
    feed_types,
    global_rules,
    publishing,
    written_files,
)


@contextmanager
def _in_file(path: str) -> Iterator[None]:
    try:
        with naming(path):
            yield
    except HTTPException as error:
        raise HTTPException(error.status_code, f"{path}: {error.detail}") from None


@dataclass
class Application:
    edit: Edit
    folder: Folder
    options: publishing.PublishOptions
    discard_accepted: bool
    notices: list[str] = field(default_factory=list)
    job_ids: list[int] = field(default_factory=list)

    async def run(self) -> None:
        # A feed's old rules need not fit its new feed type, so each feed is published once, last.
        self.edit.to_republish = changed_types = set[str]()
        await self._feed_types()
        await self._global_rules()
        await self._providers()
        await self._rule_sets(changed_types)
        await self._priorities()
        await self._definitions(SOURCES)
        await self._definitions(PLANS)
        webhooks = self.folder.parsed(WebhooksFile, "webhooks.yaml")
        with _in_file("webhooks.yaml"):
            self.notices += await webhook_file.apply(self.edit, webhooks)
        if "decisions.yaml" in self.folder.files:
            decisions = self.folder.parsed(DecisionsFile, "decisions.yaml")
            with _in_file("decisions.yaml"):
                self.notices += await decision_file.apply(self.edit, decisions)

    async def _keep(self, path: str) -> None:
        await written_files.keep(self.edit.connection, path, self.folder.files[path])

    async def _feed_types(self) -> None:
        paths = self.folder.under("feed-types")
        versions = {one.name: one.version for one in await feed_types.listed(self.edit.connection)}
        wanted = map(self.folder.feed_type, paths)
        # Odds and standings name the sport of their matches, so that comes first.
        for kind in sorted(wanted, key=lambda kind: bool(kind.roles and kind.roles.matches)):
            with _in_file(paths[kind.name]):
                if kind.name in versions:
                    await feed_types.change(self.edit, kind, versions[kind.name])
                else:
                    await feed_types.create(self.edit, kind)
            await self._keep(paths[kind.name])

    async def _global_rules(self) -> None:
        for name, path in self.folder.under("global-rules").items():
            rules = self.folder.global_rules(name).as_written()
            with _in_file(path):
                stored = await global_rules.get(self.edit.connection, name)
                if orjson.dumps(rules) != orjson.dumps(stored.rules):
                    await global_rules.publish(self.edit, stored, rules, self.options)
                    await bundles.check_global_rules(self.edit.connection, name)
            await self._keep(path)

    async def _providers(self) -> None:
        edit, file = self.edit, self.folder.parsed(ProvidersFile, "providers.yaml")
        with _in_file("providers.yaml"):
            for name, entry in file.providers.items():
                await self._have_provider(name)
                if (await providers.get(edit.connection, name)).description != entry.description:
                    await providers.describe(edit, name, entry.description)
                for feed_type, wanted in entry.feeds.items():
                    await feed_types.start(edit, feed_type)
                    feed = await feeds.open_feed(edit, name, feed_type, sharded=wanted.sharded)
                    if wanted.sharded != (len(feed.partitions or ()) > 1):
                        raise Conflict(f"{feed.name} cannot change `sharded`: a feed never moves")
                    if wanted.topic != feed.own_topic:
                        await feeds.read_from(edit, feed, wanted.topic)

    async def _have_provider(self, name: str) -> None:
        if await self.edit.connection.fetchval(providers.SQL["add"], name, ""):
            await self.edit.record("create provider", name)

    async def _rule_sets(self, changed_types: set[str]) -> None:
        edit, wanted = self.edit, {}
        for feed_type in sorted(changed_types):
            for feed in await publishing.feeds_of_type(edit, feed_type):
                wanted[feed.provider, feed_type] = feed.rule_set
        for name, path in self.folder.under("rules").items():
            provider, feed_type = name.split("/")
            self.folder.rule_set(provider, feed_type)
            with _in_file(path):
                await self._have_provider(provider)
                await feed_types.start(edit, feed_type)
                feed, text = (
                    await feeds.open_feed(edit, provider, feed_type),
                    self.folder.files[path],
                )
                new = await accepted_fixes.imported(
                    edit.connection, feed, text, discard_accepted=self.discard_accepted
                )
            self.notices += new.kept
            if orjson.dumps(new.rules) != orjson.dumps(feed.rule_set):
                wanted[provider, feed_type] = new.rules
                if feed.has_draft:
                    self.notices.append(f"{feed.draft_author}'s draft of {name} lacks this change")
        for (provider, feed_type), rules in wanted.items():
            if rules:
                feed = await feeds.get(edit.connection, provider, feed_type, lock=True)
                with _in_file(rules_path(provider, feed_type)):
                    done = await publishing.publish(edit, feed, parse(RuleSet, rules), self.options)
                self.job_ids += filter(None, [done.job_id])

    async def _priorities(self) -> None:
        connection = self.edit.connection
        for name, path in self.folder.under("priorities").items():
            rules = self.folder.parsed(PriorityRules, path)
            with _in_file(path):
                revision = (await golden_rules.get(connection, name)).revision
                await golden_rules.save(connection, self.edit.caller, name, rules, revision)
            await self._keep(path)

    async def _definitions(self, store: DefinitionStore) -> None:
        edit, paths = self.edit, self.folder.under(f"{store.kind}s")
        on = getattr(self.folder.parsed(SwitchedOnFile, "switched-on.yaml"), f"{store.kind}s")
        for name in (name for name in on if name not in paths):
            hint = advice(name, paths)
            raise DefinitionError(f'switched-on.yaml: there is no {store.kind} "{name}"; {hint}')
        versions = {each.name: each.version for each in await store.listed(edit.connection)}
        for name, path in paths.items():
            with _in_file(path):
                checked = await store.check(self.folder.files[path], name)
                saved = await store.save(edit, checked, versions.get(name, 0), self.options.note)
                if "switched-on.yaml" in self.folder.files and saved.is_on != (name in on):
                    await store.switch(edit, name, on=name in on)

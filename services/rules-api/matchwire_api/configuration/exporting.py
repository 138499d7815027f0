"""The stored configuration as files. What is as it was shipped needs none."""

from typing import Any

from matchwire.configuration.folder import global_rules_path, rules_path
from matchwire.definitions import Definition, dump_yaml
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.golden.priority_model import PriorityRules
from matchwire.packs import packed_feeds
from matchwire.postgres.database import Connection
from matchwire.rules import GlobalRules
from matchwire_api.common.auth import MATCHWIRE
from matchwire_api.configuration import decision_file, webhook_file
from matchwire_api.configuration.file_model import (
    FeedEntry,
    ProviderEntry,
    ProvidersFile,
    SwitchedOnFile,
    stated,
)
from matchwire_api.configuration.member_names import SQL
from matchwire_api.feeds import feeds, providers
from matchwire_api.golden import golden_rules
from matchwire_api.plans.plan_store import PLANS, SOURCES
from matchwire_api.rules import accepted_fixes, feed_types, global_rules, written_files

_ALL = 2**31 - 1


async def exported(connection: Connection, *, with_decisions: bool) -> dict[str, str]:
    files: dict[str, str] = {}

    async def add(path: str, kind: type[Definition], written: dict[str, Any], is_own: bool) -> None:
        if is_own or await written_files.is_kept(connection, path):
            files[path] = await written_files.as_text(connection, path, kind, written)

    shipped = built_in_feed_types()
    for stored in await feed_types.listed(connection):
        name, written = stored.name, stored.definition
        is_own = not stored.is_built_in or written != shipped[name].as_written()
        await add(f"feed-types/{name}.yaml", FeedType, written, is_own)
        shared = await global_rules.get(connection, name)
        await add(global_rules_path(name), GlobalRules, shared.rules, shared.version > 0)
        [order] = await connection.fetch(golden_rules.SQL["priority_rules"], name)
        await add(f"priorities/{name}.yaml", PriorityRules, order["rules"], order["revision"] > 0)
    rows = await connection.fetch(SQL["feeds"], MATCHWIRE.name)
    for provider, name, _, _, is_edited in rows:
        path = rules_path(provider, name)
        if is_edited or await written_files.is_kept(connection, path):
            feed = await feeds.get(connection, provider, name)
            if feed.rule_set:
                files[path] = await accepted_fixes.exported(connection, feed, feed.rule_set)
    switched_on = {}
    for store in (SOURCES, PLANS):
        definitions = await store.listed(connection)
        files |= {f"{store.kind}s/{each.name}.yaml": each.text for each in definitions}
        switched_on[f"{store.kind}s"] = [each.name for each in definitions if each.is_on]
    lists: dict[str, Definition] = {
        "providers.yaml": await _providers(connection, rows),
        "switched-on.yaml": SwitchedOnFile(**switched_on),
        "webhooks.yaml": await webhook_file.exported(connection),
    }
    if with_decisions:
        lists["decisions.yaml"] = await decision_file.exported(connection)
    files |= {path: dump_yaml(stated(file)) for path, file in lists.items()}
    return dict(sorted(files.items()))


async def _providers(connection: Connection, feed_rows: list[Any]) -> ProvidersFile:
    entries, packed = {}, {provider for provider, _ in packed_feeds()}
    for provider in await providers.listed(connection, limit=_ALL):
        own = {
            name: FeedEntry(sharded=sharded, topic=topic)
            for owner, name, sharded, topic, _ in feed_rows
            if owner == provider.name and (sharded or topic or (owner, name) not in packed_feeds())
        }
        if own or provider.description or provider.name not in packed:
            entries[provider.name] = ProviderEntry(description=provider.description, feeds=own)
    return ProvidersFile(providers=entries)

"""Pull plans and sources. Both are kept as text in versions, and can be switched on and off."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

from asyncpg import Record
from pydantic import BaseModel

from matchwire.definitions import DefinitionError, dump_yaml, load_yaml, parse
from matchwire.plans.compile_plan import CompiledPlan, read_plan
from matchwire.plans.compile_source import CompiledSource, read_source
from matchwire.plans.model import PullPlan
from matchwire.plans.source_model import HttpSource
from matchwire.postgres.database import Connection, Pool, queries
from matchwire_api.common.editing import SQL as CATALOG_SQL
from matchwire_api.common.editing import Edit
from matchwire_api.common.errors import Conflict, Invalid, NotFound, TooLarge
from matchwire_api.common.paging import Page, Window
from matchwire_api.rules import feed_types

SQL = queries(__package__, "plan_store.sql")

MAX_OF_A_KIND = 200
_MAX_TEXT = 256 * 2**10


class StoredDefinition(BaseModel):
    name: str
    version: int
    description: str
    is_on: bool
    """A plan that is on keeps its schedule. A source that is off is never called."""
    changed_at: datetime
    """When it was last saved or switched."""
    author: str
    saved_at: datetime
    text: str
    """As it was written."""
    warnings: list[str] = []
    """What keeps it from working: runs that fail, or a provider that does not exist."""


class SavedVersion(BaseModel):
    version: int
    author: str
    note: str
    saved_at: datetime


@dataclass(frozen=True)
class CheckResult:
    """A definition that compiles."""

    name: str
    description: str
    text: str


@lru_cache(maxsize=MAX_OF_A_KIND)
def compiled_plan(text: str) -> CompiledPlan:
    return read_plan(text)


@lru_cache(maxsize=MAX_OF_A_KIND)
def compiled_source(text: str) -> CompiledSource:
    return read_source(text)


@lru_cache(maxsize=MAX_OF_A_KIND)
def _provider_of(source_text: str) -> str:
    return str(load_yaml(source_text).get("provider") or "").lower()


@dataclass(frozen=True)
class DefinitionStore:
    kind: Literal["plan", "source"]

    async def listed(self, db: Connection | Pool) -> list[StoredDefinition]:
        rows = await db.fetch(SQL["definitions"], self.kind, None)
        return [await self._with_warnings(db, row) for row in rows]

    async def get(self, db: Connection | Pool, name: str) -> StoredDefinition:
        if not (row := await db.fetchrow(SQL["definitions"], self.kind, name.lower())):
            raise NotFound(f'there is no {self.kind} "{name}"')
        return await self._with_warnings(db, row)

    async def _with_warnings(self, db: Connection | Pool, row: Record) -> StoredDefinition:
        stored = StoredDefinition(**row)
        if row["last_status"] == "failed":
            stored.warnings.append(f"its last run failed: {row['last_problem']}")
        provider = _provider_of(stored.text) if self.kind == "source" else None
        if provider and not await db.fetchval(SQL["has_provider"], provider):
            stored.warnings.append(f'there is no provider "{provider}" to deliver for; create it')
        return stored

    async def check(self, written: dict[str, Any] | str, name: str | None = None) -> CheckResult:
        """Compiling takes time, so it comes before the edit, which others wait for."""
        checked = await asyncio.to_thread(self._check, written)
        if name is not None and checked.name != name.lower():
            raise Invalid(f'this {self.kind} calls itself "{checked.name}", not "{name}"')
        return checked

    def _check(self, written: dict[str, Any] | str) -> CheckResult:
        if not isinstance(written, str):
            parse(PullPlan if self.kind == "plan" else HttpSource, written)
            written = dump_yaml(written)
        if len(written) > _MAX_TEXT:
            raise TooLarge(f"a {self.kind} can have at most {_MAX_TEXT // 2**10} KiB")
        found = (compiled_plan if self.kind == "plan" else compiled_source)(written).written
        return CheckResult(found.name, found.description, written)

    async def save(
        self, edit: Edit, checked: CheckResult, version: int, note: str = ""
    ) -> StoredDefinition:
        """`version` is the one that the editor read, or 0 for a new one, which starts off."""
        connection, kind, name = edit.connection, self.kind, checked.name
        current = await connection.fetchval(SQL["current_version"], kind, name) or 0
        if current and not version:
            raise Conflict(f'there is a {kind} "{name}" already; edit it, or choose another name')
        if current != version:
            what = f"changed to version {current}" if current else "deleted"
            raise Conflict(f"the {kind} {name} was {what} since you read version {version}")
        if not current and await connection.fetchval(SQL["count"], kind) >= MAX_OF_A_KIND:
            raise Conflict(f"there can be at most {MAX_OF_A_KIND} {kind}s")
        if kind == "plan":
            await _check_deliveries(edit, compiled_plan(checked.text))
        if not current or (await self.get(connection, name)).text != checked.text:
            saved = await connection.fetchval(
                SQL["save"], kind, name, checked.description, checked.text, edit.caller.name, note
            )
            await edit.record(f"save {kind}", name, f"version {saved}")
        return await self.get(connection, name)

    async def roll_back(self, edit: Edit, name: str, version: int) -> StoredDefinition:
        """The old text becomes the next version."""
        stored = await self.get(edit.connection, name)
        checked = await self.check(await self.text(edit.connection, name, version))
        return await self.save(edit, checked, stored.version, f"back to version {version}")

    async def switch(self, edit: Edit, name: str, *, on: bool) -> StoredDefinition:
        stored = await self.get(edit.connection, name)
        if on and self.kind == "plan" and not compiled_plan(stored.text).written.schedule:
            raise Invalid(f"{stored.name} has no schedule; it runs on demand as it is")
        await edit.connection.execute(SQL["switch"], self.kind, stored.name, on)
        await edit.record(f"switch {self.kind} {'on' if on else 'off'}", stored.name)
        return await self.get(edit.connection, name)

    async def delete(self, edit: Edit, name: str) -> None:
        stored = await self.get(edit.connection, name)
        if stored.is_on:
            raise Conflict(f"switch the {self.kind} {stored.name} off first")
        await edit.connection.execute(SQL["delete"], self.kind, stored.name)
        await edit.record(f"delete {self.kind}", stored.name)

    async def versions(self, db: Pool, name: str, window: Window) -> Page[SavedVersion]:
        name = (await self.get(db, name)).name
        rows = await db.fetch(SQL["versions"], self.kind, name, window.before, window.rows)
        return window.page(rows, SavedVersion, key="version")

    async def text(self, db: Connection | Pool, name: str, version: int | None = None) -> str:
        stored = await self.get(db, name)
        if version is None:
            return stored.text
        text: str | None = await db.fetchval(SQL["text"], self.kind, stored.name, version)
        if text is None:
            raise NotFound(f"the {self.kind} {stored.name} has no version {version}")
        return text


PLANS, SOURCES = DefinitionStore("plan"), DefinitionStore("source")


async def _check_deliveries(edit: Edit, plan: CompiledPlan) -> None:
    connection = edit.connection
    waiting = [name for (name,) in await connection.fetch(CATALOG_SQL["on_demand_feed_types"])]
    streaming = [name for name, _ in await connection.fetch(CATALOG_SQL["streaming_feed_types"])]
    known = streaming + waiting
    providers = [row["name"] for row in await connection.fetch(CATALOG_SQL["providers"])]
    for task in plan.all_tasks():
        if not (delivery := task.written.deliver):
            continue
        if delivery.feed_type not in known:
            raise DefinitionError(
                f'task {task.path}: deliver: there is no feed type "{delivery.feed_type}" '
                f"that streams; there is {', '.join(known)}"
            )
        await feed_types.start(edit, delivery.feed_type)
        if delivery.provider not in (None, *providers):
            raise DefinitionError(
                f'task {task.path}: deliver: there is no provider "{delivery.provider}"'
            )

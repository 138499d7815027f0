"""Publishing a feed's draft or an earlier version, each after a dry run; comparing versions."""

from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import ui

from matchwire.exact_json import JsonObject
from matchwire_api.studio.addresses import path
from matchwire_api.studio.dialogs import actions, dialog
from matchwire_api.studio.displays import Cell, Grid, Listing
from matchwire_api.studio.mapping.comparing import differences
from matchwire_api.studio.paged_list import PagedList
from matchwire_api.studio.session import Session, UserError
from matchwire_api.studio.widgets import (
    badge,
    box,
    button,
    choice,
    counted,
    field,
    format_time,
    handler,
    notice,
    table,
    text,
)

Done = Callable[[JsonObject], Awaitable[None]]

_VERSIONS = 200
_EFFECTS = ("created", "updated", "deleted", "unchanged")


def feed_url(feed: JsonObject) -> str:
    return path("api", "feeds", feed["provider"], feed["feed_type"])


def show_differences(old: JsonObject, new: JsonObject) -> None:
    if not (found := differences(old, new)):
        text("The rules are the same.", "muted", "p")
        return
    rows = ((place, was or "—", now or "—") for place, was, now in found)
    Grid("Changes to the rules", ("What", "Was", "Becomes"), rows).classes("wrapping short")


def show_dry_run(run: JsonObject) -> None:
    if not run["documents"]:
        text("There is no recent document to try the rules on.", "", "p")
        return
    text(f"Tried on the latest {counted(run['documents'], 'document')}. Records:", "", "p")
    rows = [
        [
            one["table"],
            *(Cell(one[effect], effect != "unchanged" and one[effect] > 0) for effect in _EFFECTS),
            ", ".join(one["fields"]),
        ]
        for one in run["tables"]
        if any(one[effect] for effect in _EFFECTS)
    ]
    if rows:
        Grid("Dry run", ("Table", *map(str.capitalize, _EFFECTS), "Fields that change"), rows)
    changes = [
        (" ".join(one["key"]), f["field"], f["before"], f["after"])
        for one in run["examples"]
        if one["effect"] == "updated"
        for f in one["fields"]
    ]
    if changes:
        text("For example:", "", "p")
        Grid("Examples", ("Record", "Field", "Was", "Becomes"), changes).classes("short")
    if problems := [problem.partition("\n")[0] for problem in run["new_problems"]]:
        notice(
            "\n".join([f"{counted(len(problems), 'new cause')} for review:", *problems]), "warn"
        ).classes("short scroll")
    if solved := len(run["solved_problems"]):
        notice(f"{counted(solved, 'cause')} for review would be solved.", "good")


async def publish(
    session: Session, feed: JsonObject, done: Done, back_to: int | None = None, warning: str = ""
) -> None:
    """The draft, or the version `back_to`. `done` gets the dry run, with the new `version`."""
    url = feed_url(feed)
    if back_to:
        rules = (await session.get(f"{url}/versions/{back_to}"))["rule_set"]
    elif not (rules := feed["draft"]):
        raise UserError("there is nothing to publish: the rules have not changed")
    run = await session.send("POST", f"{url}/dry-run", rule_set=rules)

    async def confirm() -> None:
        body = {"note": note.value or "", "rerun": rerun.value, "rebuild": rebuild.value}
        if run["rebuilds"] and run["documents"] and not rebuild.value:
            raise UserError("tick the box to confirm the rebuild")
        if back_to:
            made = await session.send("POST", f"{url}/rollback", version=back_to, **body)
        else:
            made = await session.send("POST", f"{url}/publish", revision=feed["revision"], **body)
        await done(run | made)
        if about_draft := made["notice"]:
            with dialog("About the draft"):
                text(about_draft, "", "p")

    title = f"Go back to version {back_to}" if back_to else f"Publish version {feed['version'] + 1}"
    with dialog(title, wide=True) as window:
        notice(warning, "warn")
        text("Dry run", "", "h3")
        show_dry_run(run)
        text("Changes to the rules", "", "h3")
        show_differences(feed["rule_set"] or {}, rules)
        note = field("Note for your colleagues")
        rerun = ui.checkbox("Also correct what is stored, from the retained documents")
        rerun.props("dense").set_visibility(bool(run["documents"]))
        rebuild = ui.checkbox(
            f"The keys of {', '.join(run['rebuilds'])} change. Move this feed's records there "
            "to their new keys, from the retained documents"
        )
        rebuild.props("dense").set_visibility(bool(run["rebuilds"]))
        actions(window, "Roll back" if back_to else "Publish now", confirm)


async def versions(session: Session, feed: JsonObject, done: Done, as_text: bool) -> None:
    url = feed_url(feed)
    pages = PagedList(session, _VERSIONS)
    found = await pages.load(f"{url}/versions")
    if not found:
        raise UserError("nothing has been published yet")
    options = {one["version"]: f"Version {one['version']}" for one in found}
    options = ({0: "The draft"} if feed["draft"] else {}) | options

    async def rules_of(version: int) -> JsonObject:
        bundle = await session.get(f"{url}/versions/{version}") if version else {}
        return dict(bundle.get("rule_set") or feed["draft"])

    async def compare() -> None:
        both = await rules_of(old.value), await rules_of(new.value)
        wanted = {"old": old.value} | ({"new": new.value} if new.value else {})
        diff = (await session.request("GET", f"{url}/diff", params=wanted)).text if as_text else ""
        with comparison.clear():
            show_differences(*both)
            if diff:
                marks = {"+": "new", "-": "gone"}
                Listing("As YAML", ((n, marks.get(n[:1], "")) for n in diff.splitlines()[2:]))

    async def roll_back(version: int) -> None:
        window.close()
        await publish(session, feed, done, version)

    def state(version: int) -> None:
        with box("line end"):
            if version == feed["version"]:
                badge("live", "good")
            elif session.may("editor"):
                button(f"Roll back to {version}", partial(roll_back, version), kind="small")

    with dialog("Versions", wide=True) as window:
        rows = [
            (
                v["version"],
                format_time(v["published_at"]),
                v["author"],
                v["note"],
                partial(state, v["version"]),
            )
            for v in found
        ]
        table(("Version", "Published", "By", "Note", ""), rows).classes("short")
        if pages.has_more:
            text(f"These are the latest {_VERSIONS:,}. The API has all.", "muted", "p")
        again, numbers = handler(compare), list(options)
        with box("line even"):
            older = {number: name for number, name in options.items() if number}
            old = choice("Compare", older, numbers[:2][-1], on_change=lambda: again())
            new = choice("With", options, numbers[0], on_change=lambda: again())
        comparison = box("stack")
    await compare()

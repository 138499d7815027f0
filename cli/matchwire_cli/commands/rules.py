"""`matchwire rules`: a feed's rules, or with --global those that a feed type's providers share."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from matchwire.definitions import DefinitionError, load_yaml, parse
from matchwire.rules import GlobalRules, RuleSet
from matchwire.rules.problems import shown
from matchwire_cli.connection import Client, path, stated
from matchwire_cli.failure import fail
from matchwire_cli.files import FILE
from matchwire_cli.jobs import follow_job
from matchwire_cli.output import moment, say, table

COMMAND = rules = typer.Typer(help="Export, import, try, publish and roll back rules.")

Provider = Annotated[str | None, typer.Option(help="Whose rules.")]
StoredFeedTypeOption = Annotated[str, typer.Option(help="match, competition, odds, or your own.")]
Global = Annotated[bool, typer.Option("--global", help="The rules that all providers share.")]
Note = Annotated[str, typer.Option(help="Kept with the version.")]
RerunOption = Annotated[
    bool, typer.Option("--rerun", help="Correct stored rows from retained documents.")
]
Rebuild = Annotated[
    bool, typer.Option("--rebuild", help="Confirm that records move to their changed keys.")
]
DiscardAccepted = Annotated[
    bool,
    typer.Option("--discard-accepted", help="Drop what was accepted in review since the export."),
]
Since = Annotated[str | None, typer.Option(help="Re-run only what arrived from this ISO time on.")]
Until = Annotated[str | None, typer.Option(help="Re-run only what arrived before this ISO time.")]


def _place(provider: str | None, feed_type: str, shared: bool) -> str:
    if shared == (provider is not None):
        fail("give either --provider or --global")
    if shared:
        return path("api", "feed-types", feed_type, "global-rules")
    return path("api", "feeds", provider, feed_type)


@rules.command("list")
def list_feeds() -> None:
    """List the feeds, with their published version."""
    table(
        ("PROVIDER", "FEED TYPE", "VERSION", "DRAFT BY"),
        [
            (feed["provider"], feed["feed_type"], feed["version"] or "none", feed["draft_author"])
            for feed in Client().get("/api/feeds")
        ],
    )


@rules.command()
def export(
    provider: Provider = None,
    feed_type: StoredFeedTypeOption = "match",
    shared: Global = False,
    version: Annotated[int | None, typer.Option(help="An earlier version.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="The draft.")] = False,
) -> None:
    """Print the published rules as YAML."""
    url, query = (
        f"{_place(provider, feed_type, shared)}/rules.yaml",
        {"version": version, "draft": draft},
    )
    typer.echo(Client().request("GET", url, params=stated(query)).content, nl=False)


@rules.command("import")
def import_rules(
    file: Annotated[Path, typer.Argument(help="YAML or JSON.", **FILE)],
    provider: Annotated[str | None, typer.Option(help="If the file names none.")] = None,
    feed_type: Annotated[str | None, typer.Option(help="If the file names none.")] = None,
    shared: Global = False,
    replace_draft: Annotated[
        bool, typer.Option("--replace-draft", help="Overwrite someone else's draft.")
    ] = False,
    discard_accepted: DiscardAccepted = False,
    and_publish: Annotated[bool, typer.Option("--publish", help="Publish it too.")] = False,
    note: Note = "",
    rerun: RerunOption = False,
    rebuild: Rebuild = False,
    since: Since = None,
    until: Until = None,
) -> None:
    """Make a file the draft, unless it is published as it is. A new provider is created."""
    if (rerun or rebuild) and not and_publish:
        fail("--rerun and --rebuild go with --publish")
    rerun_options = _rerun_options(rerun, rebuild, since, until)
    written, api = _read(file, shared), Client()
    provider = provider or written.get("provider")
    feed_type = feed_type or written.get("feed_type") or "match"
    place = _place(provider, feed_type, shared)
    stored = api.get(place) if shared else _feed(api, str(provider), feed_type)
    text = file.read_text(json.detect_encoding(file.read_bytes()))
    imported = api.send("POST", f"{place}/import", text=text, discard_accepted=discard_accepted)
    written = imported["rules"]
    for kept in imported["kept"]:
        say(f"Note: {kept}")
    member, author = "rules" if shared else "rule_set", stored["draft_author"]
    is_free = replace_draft or author in (None, api.get("/api/me")["name"])
    if _substance(written) == _substance(stored[member] or {}) and not rerun:
        if author and is_free:
            api.request("DELETE", f"{place}/draft", params={"revision": stored["revision"]})
        say(f"These rules are published already, as version {stored['version']}")
        return
    if not is_free:
        fail(f"{author} has a draft; look at it with `rules diff`, or add --replace-draft")
    stored = api.send("PUT", f"{place}/draft", revision=stored["revision"], **{member: written})
    if and_publish:
        options = {"revision": stored["revision"], "note": note, **rerun_options}
        _published(api, api.send("POST", f"{place}/publish", **options))
    else:
        which = f"{'--global' if shared else f'--provider {provider}'} --feed-type {feed_type}"
        say(f"Saved as the draft. Next:\n  matchwire rules dry-run {which}")
        say(f"  matchwire rules publish {which}")


def _read(file: Path, shared: bool) -> dict[str, Any]:
    try:
        written = load_yaml(file.read_bytes())
        if not isinstance(written, dict):
            fail(f"{file} holds no rules")
        return (parse(GlobalRules, written) if shared else parse(RuleSet, written)).as_written()
    except DefinitionError as error:
        fail(f"{file}: {error}")


def _substance(rules: dict[str, Any]) -> str:
    """As text, since order matters. The feed's own name is no part of it."""
    return json.dumps(
        {name: rules[name] for name in rules if name not in ("provider", "feed_type")}
    )


def _feed(api: Client, provider: str, feed_type: str) -> Any:
    place = _place(provider, feed_type, shared=False)
    if (known := api.request("GET", place, allow=(404,))).is_success:
        return known.json()
    api.get(path("api", "feed-types", feed_type))
    if api.request("POST", "/api/providers", allow=(409,), json={"name": provider}).is_success:
        say(f"Created the provider {provider}")
    return api.request("PUT", place).json()


@rules.command("dry-run")
def dry_run(
    provider: Provider = None, feed_type: StoredFeedTypeOption = "match", shared: Global = False
) -> None:
    """Say what the draft would change, on the recent documents."""
    answer = Client().request("POST", f"{_place(provider, feed_type, shared)}/dry-run").json()
    if answer == []:
        say("The rules compile, but no feed of this type has published rules to try them with")
    for run in answer if shared else [answer]:
        if not run["documents"]:
            say(f"{run['provider']}: the rules compile, but no documents are there to try them on")
            continue
        say(f"{run['provider']}, tried on its latest documents: {run['documents']}")
        effects = ("created", "updated", "deleted", "unchanged")
        table(
            ("TABLE", *map(str.upper, effects), "FIELDS"),
            [(t["table"], *(t[e] for e in effects), ", ".join(t["fields"])) for t in run["tables"]],
        )
        for record in run["examples"][:10]:
            fields = (
                f"{f['field']} {shown(f['before'])} -> {shown(f['after'])}"
                for f in record["fields"]
            )
            detail = f": {', '.join(fields)}" if record["effect"] == "updated" else ""
            say(f"  {record['table']} {' '.join(record['key'])} {record['effect']}{detail}")
        for kind in ("new", "solved"):
            for problem in run[f"{kind}_problems"]:
                say(f"{kind.capitalize()} problem: {problem}")
        if run["rebuilds"]:
            say(f"The keys of {', '.join(run['rebuilds'])} change, so publishing needs --rebuild")


@rules.command()
def publish(
    provider: Provider = None,
    feed_type: StoredFeedTypeOption = "match",
    shared: Global = False,
    note: Note = "",
    rerun: RerunOption = False,
    rebuild: Rebuild = False,
    since: Since = None,
    until: Until = None,
) -> None:
    """Make the draft the next version."""
    api, place = Client(), _place(provider, feed_type, shared)
    options = _rerun_options(rerun, rebuild, since, until)
    body = {"revision": api.get(place)["revision"], "note": note, **options}
    _published(api, api.send("POST", f"{place}/publish", **body))


@rules.command()
def discard(
    provider: Provider = None, feed_type: StoredFeedTypeOption = "match", shared: Global = False
) -> None:
    """Throw the draft away."""
    api, place = Client(), _place(provider, feed_type, shared)
    api.request("DELETE", f"{place}/draft", params={"revision": api.get(place)["revision"]})
    say("The draft is discarded")


@rules.command()
def rollback(
    version: Annotated[int, typer.Argument(help="From `rules versions`.")],
    provider: Provider = None,
    feed_type: StoredFeedTypeOption = "match",
    shared: Global = False,
    rerun: RerunOption = False,
    rebuild: Rebuild = False,
    since: Since = None,
    until: Until = None,
) -> None:
    """Publish an earlier version's rules again."""
    api, url = Client(), f"{_place(provider, feed_type, shared)}/rollback"
    options = _rerun_options(rerun, rebuild, since, until)
    _published(api, api.send("POST", url, version=version, **options))


@rules.command("rerun")
def run_again(
    provider: Annotated[str, typer.Option(help="Whose documents.")],
    feed_type: StoredFeedTypeOption = "match",
    since: Since = None,
    until: Until = None,
) -> None:
    """Map the retained documents again, and deliver the difference."""
    api, url = Client(), f"{_place(provider, feed_type, False)}/rerun"
    follow_job(api, api.send("POST", url, since=since, until=until)["id"])


@rules.command()
def versions(
    provider: Provider = None, feed_type: StoredFeedTypeOption = "match", shared: Global = False
) -> None:
    """List the versions."""
    found = Client().pages(f"{_place(provider, feed_type, shared)}/versions")
    table(
        ("VERSION", "PUBLISHED (UTC)", "AUTHOR", "NOTE"),
        [(v["version"], moment(v["published_at"]), v["author"], v["note"]) for v in found],
    )


@rules.command()
def diff(
    old: Annotated[int | None, typer.Argument(show_default="the published version")] = None,
    new: Annotated[int | None, typer.Argument(show_default="the draft")] = None,
    provider: Provider = None,
    feed_type: StoredFeedTypeOption = "match",
    shared: Global = False,
) -> None:
    """Compare two versions."""
    url, query = f"{_place(provider, feed_type, shared)}/diff", stated({"old": old, "new": new})
    say(Client().request("GET", url, params=query).text.rstrip() or "They are the same")


def _rerun_options(
    rerun: bool, rebuild: bool, since: str | None, until: str | None
) -> dict[str, Any]:
    if (since or until) and not (rerun or rebuild):
        fail("--since and --until go with --rerun or --rebuild")
    return {"rerun": rerun, "rebuild": rebuild, "since": since, "until": until}


def _published(api: Client, answer: Any) -> None:
    if isinstance(answer, list):
        say("Published the global rules")
    feeds = answer if isinstance(answer, list) else [answer]
    if feeds and feeds[0]["notice"]:
        say(f"Note: {feeds[0]['notice']}")
    for feed in feeds:
        say(f"Published version {feed['version']} of {feed['provider']}/{feed['feed_type']}")
        if feed["job_id"]:
            follow_job(api, feed["job_id"])

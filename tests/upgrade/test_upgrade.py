"""All that the release stored is there after an upgrade, and the system goes on from it.

Later code may add columns, fields and versions, so only what the release showed is compared. An
unedited pack may upgrade itself and change its keys, so its rows are compared without them.
"""

import copy
from collections import Counter

import pytest

from matchwire.packs import pack, packed_feeds
from tests.system import eventually
from tests.upgrade import documents
from tests.upgrade.documents import CARD, EDITED_PACK, PACK_WITH_DRAFT, game, games
from tests.upgrade.reading import change_records, golden_id, open_item, settled
from tests.upgrade.storing import OWN_PROVIDERS, PASSWORD

WITH_OWN_RULES = {*OWN_PROVIDERS, EDITED_PACK}
UNEDITED_PACKS = {provider for provider, _ in documents.PACK_SAMPLES} - {EDITED_PACK}
GOALS = ("goal", "own_goal", "penalty_goal")


def cut_to(model, value):
    """The value without the members that the model lacks, at any depth."""
    if isinstance(model, dict) and isinstance(value, dict):
        return {name: cut_to(model[name], value[name]) for name in model if name in value}
    if isinstance(model, list) and isinstance(value, list) and len(model) == len(value):
        return list(map(cut_to, model, value))
    return value


def assert_kept(earlier, later, *key):
    """Each earlier item is among the later ones, with the values that it had."""
    assert earlier
    by_key = {tuple(item[name] for name in key): item for item in later}
    for item in earlier:
        assert cut_to(item, by_key.get(tuple(item[name] for name in key))) == item


def of(providers, rows):
    return [row for row in rows if row["provider"] in providers]


def counted(rows, *columns):
    return Counter(tuple(repr(row[column]) for column in columns) for row in rows)


def test_rows_and_their_history_stay_under_the_users_own_rules(before, after):
    compared = set()
    for table, rows in before.tables.items():
        if table.startswith(("feed.", "history.")) and (own := of(WITH_OWN_RULES, rows)):
            now = of(WITH_OWN_RULES, after.tables[table])
            assert counted(now, *own[0]) == counted(own, *own[0]), table
            compared.add(table)
    assert compared >= {"feed.match", "feed.match_events", "history.match", "feed.ticket"}


def test_unedited_packs_lose_no_row_and_double_none(before, after):
    def facts(stored):
        def rows(table):
            return of(UNEDITED_PACKS, stored.tables[f"feed.{table}"])

        sides = ("home_team_name", "away_team_name", "home_score", "away_score")
        events = rows("match_events")
        return {
            "matches": counted(rows("match"), "provider", "kickoff_date", "status", *sides),
            "events": counted(events, "provider", "minute"),
            "goals": counted([e for e in events if e["type"] in GOALS], "provider", "player_name"),
            "lineups": counted(rows("match_lineups"), "provider", "player_name"),
            "standings": counted(rows("competition_standings"), "provider", "team_name", "points"),
            "prices": counted(rows("odds_prices"), "provider", "price"),
        }

    assert all(facts(before).values())
    assert facts(after) == facts(before)


def test_unedited_packs_upgrade_themselves_and_correct_their_rows(before, after):
    for name in packed_feeds():
        if name[0] not in (EDITED_PACK, PACK_WITH_DRAFT):
            feed = after.feeds[name].feed
            assert (feed["rule_set"], feed["draft"]) == (pack(*name).rule_set.as_written(), None)

    def statistics(stored):
        rows = of({"espn"}, stored.tables["feed.match_statistics"])
        return {(r["name"], float(r["value"])) for r in rows if r["match_id"] in ("604", "903")}

    assert statistics(before) >= {("passPct", 0.8), ("possession", 0)}
    assert statistics(after) == {("pass_accuracy", 80)}
    matches = {row["home_team_name"]: row for row in after.tables["feed.match"]}
    assert matches["Clerval"]["match_id"] == "be.1:2024:1:Clerval:Durbeke:1"
    assert matches["Clerval"]["kickoff_time"].isoformat() == "2024-08-24T18:30:00+00:00"
    assert matches["Aubach"]["match_id"] == "Bundesliga:2024:1:Aubach:Birkental:1"


def test_an_edited_pack_gets_a_draft_with_its_edits_and_a_notice(after):
    wanted = pack(EDITED_PACK, "match").rule_set.as_written()
    for layout in wanted["layouts"]:
        layout["fields"]["venue_name"] = {"value": documents.EDITED_VENUE}
    assert after.feeds[EDITED_PACK, "match"].feed["draft"] == wanted
    notices = [item for item in after.review if item["cause"] == "pack_upgrade"]
    assert sorted((item["provider"], item["status"]) for item in notices) == [
        (EDITED_PACK, "open"),
        (PACK_WITH_DRAFT, "open"),
    ]


def test_the_topics_keep_their_records_and_gain_none_under_the_users_own_rules(before, after):
    for topic, records in before.topics.items():
        assert records, topic
        assert {at: after.topics[topic].get(at) for at in records} == records
        if topic.startswith("normalized."):
            new = [value for at, value in after.topics[topic].items() if at not in records]
            assert [value for value in new if value["source"]["provider"] in WITH_OWN_RULES] == []


def test_rules_drafts_versions_and_journals_stay(before, after):
    # A provider with packs has gained the feeds of other sports.
    earlier = {feed_type for _, feed_type in before.feeds}
    providers = [
        each | {"feed_types": [name for name in each["feed_types"] if name in earlier]}
        for each in after.providers
    ]
    assert_kept(before.providers, providers, "name")
    for (provider, feed_type), was in before.feeds.items():
        now = after.feeds[provider, feed_type]
        assert_kept(was.versions, now.versions, "version")
        if was.journal:
            assert_kept(was.journal, now.journal, "document_id", "sent_at")
        if provider in WITH_OWN_RULES:
            assert now.feed["rule_set"] == was.feed["rule_set"]
        if provider in OWN_PROVIDERS:
            assert now.feed["draft"] == was.feed["draft"]
    assert after.feeds["north", "match"].feed["draft"]["description"] == "A draft"
    assert len(after.feeds["streamed", "match"].journal) == 1


def test_review_items_and_decisions_stay(before, after):
    shown = ("id", "provider", "cause", "status", "count", "is_standing", "decided_by")
    items = [{name: item[name] for name in shown} for item in of(OWN_PROVIDERS, before.review)]
    assert_kept(items, after.review, "id")
    assert {(item["provider"], item["cause"], item["status"]) for item in items} >= {
        ("codes", "unknown_lookup_value", "open"),
        ("codes", "unknown_lookup_value", "accepted"),
        ("codes", "unknown_lookup_value", "ignored"),
        ("renames", "drift", "open"),
        ("accepted", "drift", "accepted"),
        ("lists", "no_layout", "open"),
    }


def test_users_keys_plans_feed_types_priorities_and_the_audit_log_stay(before, after):
    assert cut_to(before.settings, after.settings) == before.settings
    assert_kept(before.audit, after.audit, "id")


def test_golden_ids_stay(before, after):
    def members(stored, providers, kinds):
        rows = [row for row in of(providers, stored.tables["golden.xref"]) if row["kind"] in kinds]
        return counted(rows, "kind", "provider", "golden_id")

    own_ids = of(WITH_OWN_RULES, before.tables["golden.xref"])
    identity = ("kind", "provider", "provider_id", "golden_id")
    assert counted(of(WITH_OWN_RULES, after.tables["golden.xref"]), *identity) == counted(
        own_ids, *identity
    )
    kinds = ("match", "team")
    assert members(after, UNEDITED_PACKS, kinds) == members(before, UNEDITED_PACKS, kinds)
    for table, columns in {
        "golden.match": ("match_id", "home_team_id", "away_team_id", "home_score", "away_score"),
        "golden.match_events": ("match_id", "event_id"),
        "warehouse.fact_match": ("match_id", "home_team_key", "away_team_key"),
    }.items():
        assert before.tables[table]
        assert counted(after.tables[table], *columns) == counted(before.tables[table], *columns)
    retired = "golden.retired_ids"
    assert_kept(before.tables[retired], after.tables[retired], "golden_id")


async def test_passwords_and_keys_still_work_and_a_revoked_key_does_not(release, user):
    def using(name):
        return {"Authorization": f"Bearer {release.keys[name]}"}

    login = await user.call("POST", "/api/login", name="editor", password=PASSWORD)
    assert login["role"] == "editor"
    for name, role in (("login", "editor"), ("viewer", "viewer")):
        assert (await user.api.get("/api/me", headers=using(name))).json()["role"] == role
    assert (await user.api.get("/api/me", headers=using("revoked"))).status_code == 401
    for provider, status in (("south", 202), ("north", 403)):
        url = f"/feeds/{provider}/match"
        answer = await user.ingest.post(url, json=games(), headers=using("provider"))
        assert answer.status_code == status


async def test_a_stored_plan_runs(user):
    result = await user.cli("plans", "run", "greeting")
    assert result.code == 0, result.err
    assert "goodbye" in result.out


# This comes before the repeated snapshots, which would give the list's roots new watermarks.
async def test_a_document_older_than_a_repeated_list_is_still_late(user):
    rules = copy.deepcopy(documents.RULES)
    rules["layouts"][0]["when"] = "$.format >= 1"
    await user.publish("lists", rules)
    [item] = [item for item in await user.review("lists") if item["cause"] == "no_layout"]
    await accept(user, item)

    attendance = {r["match_id"]: r["attendance"] for r in await user.rows("feed.match", "lists")}
    assert attendance == {f"f{number}": 4000 for number in range(41)}


async def test_a_repeated_snapshot_writes_nothing(release, user):
    async def written():
        await settled(user)
        return [
            await change_records(user, topic)
            for topic in release.stored.topics
            if topic.startswith("normalized.")
        ]

    earlier, golden_earlier = await written(), await change_records(user, "golden.match")
    sent = [(snapshot[0], await user.send(*snapshot)) for snapshot in release.snapshots]
    for provider, document_id in sent:
        assert (provider, (await user.outcome(document_id))["status"]) == (provider, "unchanged")
    assert await written() == earlier
    assert await changes_since(user, "golden.match", golden_earlier) == []


@pytest.mark.parametrize(
    ("provider", "match_id", "document"),
    [
        ("north", "derby", documents.derby(CARD)),
        ("api-football", "777", documents.api_football_match(has_goal=False)),
    ],
    ids=["own_rules", "unedited_pack"],
)
async def test_a_cancelled_goal_writes_just_its_changes(before, user, provider, match_id, document):
    golden_match = await golden_id(user, "match", provider, match_id)
    [golden_goal] = [
        event["event_id"]
        for event in before.tables["golden.match_events"]
        if (event["match_id"], event["type"]) == (golden_match, "goal")
    ]
    earlier = {t: await change_records(user, t) for t in ("normalized.match", "golden.match")}
    await user.push(provider, document)
    await settled(user)

    for topic, records in earlier.items():
        changes = await changes_since(user, topic, records)
        [score], [goal] = ([c for c in changes if c["op"] == op] for op in "ud")
        assert len(changes) == 2
        assert (score["changed"], score["after"]["home_score"]) == (["home_score"], 0)
        assert (goal["before"]["type"], goal["before"]["minute"]) == ("goal", 31)
        known_versions = {record["source"]["version"] for record in records.values()}
        if topic == "normalized.match":
            assert {change["source"]["previous_version"] for change in changes} <= known_versions
        else:
            assert (score["after"]["match_id"], goal["before"]["event_id"]) == (
                golden_match,
                golden_goal,
            )
    events = await user.rows("feed.match_events", provider)
    assert [event["type"] for event in events if event["match_id"] == match_id] == ["yellow_card"]


async def test_a_held_code_can_be_accepted_and_an_ignored_one_stays_ignored(user):
    await accept(user, await open_item(user, "codes", '"R"'), "--value", "red_card")
    await user.push("codes", documents.with_code("V", "Zeal"))

    events = await user.rows("feed.match_events", "codes", "match_id")
    assert [(e["match_id"], e["type"]) for e in events] == [
        ("Pike", "red_card"),
        ("Quarn", "other"),
    ]
    assert await user.review("codes") == []


async def test_a_held_rename_can_be_accepted_and_an_accepted_one_still_applies(user):
    async def attendance(provider):
        [row] = await user.rows("feed.match", provider)
        return row["attendance"]

    assert await attendance("renames") == 4000
    await accept(user, await open_item(user, "renames", "crowd_size"))
    assert await attendance("renames") == 4100

    first = games(game("r1", "Usk", "Vane", "02-02"))
    await user.push("accepted", documents.with_renamed("crowd", "crowd_size", 4200, first))
    assert await attendance("accepted") == 4200


async def test_a_merge_and_a_split_outrank_new_documents(user):
    cup = game("cup", "Kelder", "Lowick", "03-09", crowd=4500)
    await user.push("north", games(cup))
    await user.push("south", games(cup, game("s2", "The Herons", "Oakum", "11-23")))
    await settled(user)

    north, south = [await golden_id(user, "match", side, "cup") for side in ("north", "south")]
    assert north != south
    query = "SELECT home_team_id FROM golden.match WHERE match_id = $1"
    home = await user.db.fetchval(query, await golden_id(user, "match", "south", "s2"))
    assert home == await golden_id(user, "team", "north", "Marsh")


async def test_a_match_whose_documents_had_expired_is_corrected_and_not_doubled(user):
    key = "Bundesliga:2024:1:Aubach:Birkental:1"
    golden_match = await golden_id(user, "match", "openfootball", key)
    await user.push("openfootball", documents.ITS_RESULTS)
    await settled(user)

    query = "SELECT match_id, away_score FROM {}.match WHERE home_team_name = 'Aubach'"
    for schema, match_id in (("feed", key), ("golden", golden_match)):
        assert [tuple(row) for row in await user.db.fetch(query.format(schema))] == [(match_id, 3)]


async def test_settling_the_drafts_brings_their_packs_and_closes_the_notices(user):
    published = await user.cli(
        "rules", "publish", "--provider", EDITED_PACK, "--rerun", "--rebuild"
    )
    assert published.code == 0, published.err
    url = f"/api/feeds/{PACK_WITH_DRAFT}/match"
    feed = await user.get(url)
    assert feed["draft"]["description"] == "Ours"
    await user.call("DELETE", f"{url}/draft?revision={feed['revision']}")

    async def are_closed():
        return not (await user.get("/api/review?cause=pack_upgrade"))["items"]

    await eventually(are_closed, "the notices to close")
    assert (await user.get(url))["rule_set"] == pack(PACK_WITH_DRAFT, "match").rule_set.as_written()
    venues = {row["venue_name"] for row in await user.rows("feed.match", EDITED_PACK)}
    assert venues == {documents.EDITED_VENUE}


async def accept(user, item, *options):
    result = await user.cli("review", "accept", item["id"], *options)
    assert result.code == 0, result.err
    await settled(user)


async def changes_since(user, topic, earlier):
    """Leaves out a match's going stale or fresh, which depends on how long the test has taken."""
    records = await change_records(user, topic)
    new = (value for at, value in records.items() if at not in earlier)
    return [change for change in new if change.get("changed") != ["is_stale"]]

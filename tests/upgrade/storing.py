"""What a user stores with the release, all of it through the API and the topics."""

import copy
import json
from types import SimpleNamespace

from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, RecordsToDelete

from tests.release import released_pack_samples
from tests.system import eventually
from tests.unit.packs.mapping import fault
from tests.upgrade import documents
from tests.upgrade.documents import CARD, GOAL, RULES, game, games
from tests.upgrade.reading import golden_id, open_item, settled

OWN_PROVIDERS = ["north", "south", "lists", "codes", "renames", "accepted", "streamed"]
PASSWORD = "a long password"


async def store_everything(user):
    """Returns the secrets that were handed out, and the latest snapshots that were sent."""
    for provider in OWN_PROVIDERS:
        await user.call("POST", "/api/providers", name=provider, description=f"About {provider}")
        await user.publish(provider, RULES)
    await _edit_rules(user)
    await _add_feed_type(user)
    await _add_plans(user)
    keys = await _add_users_and_keys(user)
    await _wait_for_rules(user)

    await _store_and_expire(user)
    snapshots = _snapshots()
    sent = [await user.send(*snapshot) for snapshot in snapshots]
    for document_id in sent:
        await user.outcome(document_id)
    await _repeat_long_list(user)
    await _fill_review(user)
    await _send_to_own_topic(user)
    await _merge_and_split(user)
    await settled(user)
    return SimpleNamespace(keys=keys, snapshots=snapshots)


async def _store_and_expire(user):
    await user.push("openfootball", documents.EXPIRED_SEASON)
    [number] = (await user.get("/api/feeds/openfootball/match"))["partitions"]
    place = TopicPartition("matchwire.raw.match", number)
    admin = AIOKafkaAdminClient(bootstrap_servers=user.kafka)
    await admin.start()
    await admin.delete_records({place: RecordsToDelete(before_offset=-1)})
    await admin.close()


def _snapshots():
    samples = [
        (provider, (released_pack_samples(provider) / name).read_bytes(), feed_type)
        for (provider, feed_type), name in documents.PACK_SAMPLES.items()
    ]
    cup = game("cup", "Kelder", "Lowick", "03-09")
    return [
        *samples,
        ("openfootball", documents.RETAINED_SEASON, "match"),
        ("espn", fault("espn-summary-statistics.json"), "match"),
        ("espn", fault("espn-all-zero-statistics.json"), "match"),
        ("api-football", documents.api_football_match(has_goal=True), "match"),
        ("north", documents.derby(CARD, GOAL), "match"),
        ("north", games(cup, game("n1", "Marsh", "Norrow", "03-16")), "match"),
        ("south", games(cup, game("s1", "The Herons", "Oakum", "10-19")), "match"),
        ("lists", documents.LONG_LIST, "match"),
        ("north", documents.TICKETS, "ticket"),
    ]


async def _edit_rules(user):
    described = RULES | {"description": "The second version"}
    await user.publish("north", described, note="Describe the feed")
    await _save_draft(user, "north", described | {"description": "A draft"})

    edited = (await user.get(f"/api/feeds/{documents.EDITED_PACK}/match"))["rule_set"]
    for layout in edited["layouts"]:
        layout["fields"]["venue_name"] = {"value": documents.EDITED_VENUE}
    await user.publish(documents.EDITED_PACK, edited)

    drafted = (await user.get(f"/api/feeds/{documents.PACK_WITH_DRAFT}/match"))["rule_set"]
    await _save_draft(user, documents.PACK_WITH_DRAFT, drafted | {"description": "Ours"})

    unfinished = copy.deepcopy(RULES)
    unfinished["layouts"][0]["fields"]["no_such_field"] = "id"
    await _save_draft(user, "south", unfinished)


async def _save_draft(user, provider, rules):
    url = f"/api/feeds/{provider}/match"
    revision = (await user.get(url))["revision"]
    await user.call("PUT", f"{url}/draft", revision=revision, rule_set=rules)


async def _add_feed_type(user):
    await user.call("POST", "/api/feed-types", definition=documents.TICKET_TYPE)
    url = "/api/feed-types/ticket/global-rules"
    rules = documents.TICKET_GLOBAL_RULES
    draft = await user.call("PUT", f"{url}/draft", revision=0, rules=rules)
    await user.call("POST", f"{url}/publish", revision=draft["revision"])
    await user.publish("north", documents.TICKET_RULES, "ticket")


async def _add_plans(user):
    """The ready plan and its source stay switched off, so nothing calls a provider."""
    await user.call("POST", "/api/ready-plans/football-data-org")
    for version, word in enumerate(("hello", "goodbye")):
        definition = documents.PLAN % word
        await user.call("PUT", "/api/plans/greeting", definition=definition, version=version)


async def _add_users_and_keys(user):
    await user.call("POST", "/api/users", name="editor", role="editor", password=PASSWORD)
    keys = {
        "login": await user.call("POST", "/api/login", name="editor", password=PASSWORD),
        "viewer": await user.call("POST", "/api/keys", name="dashboard", role="viewer"),
        "revoked": await user.call("POST", "/api/keys", name="old", role="admin"),
        "provider": await user.call(
            "POST", "/api/keys", name="push", role="provider", provider="south"
        ),
    }
    await user.call("DELETE", f"/api/keys/{keys['revoked']['id']}")
    return {name: key["key"] for name, key in keys.items()}


async def _wait_for_rules(user):
    """The release can map a document with older rules just after a publication.

    Its services learn of publications in order, so it is enough to wait for the last.
    """

    async def is_mapped():
        outcome = await user.push("north", [], "ticket")
        return outcome["status"] != "held"

    await eventually(is_mapped, "the last rules")


async def _repeat_long_list(user):
    """The last repeat moves only the watermark that the list's roots share."""
    for document in (documents.LONG_LIST, documents.OUTDATED_LIST, documents.LONG_LIST):
        await user.push("lists", document)


async def _fill_review(user):
    for code, match_id in (("R", "Pike"), ("S", "Quarn"), ("V", "Rudd")):
        await user.push("codes", documents.with_code(code, match_id))
    accepted, ignored = [await open_item(user, "codes", f'"{code}"') for code in "SV"]
    await user.call("POST", f"/api/review/{accepted['id']}/accept", value="other")
    await user.call("POST", f"/api/review/{ignored['id']}/ignore", always=True)

    for provider, home, away in (("renames", "Sarn", "Tull"), ("accepted", "Usk", "Vane")):
        first = games(game("r1", home, away, "02-02"))
        await user.push(provider, first)
        await user.push(provider, documents.with_renamed("crowd", "crowd_size", 4100, first))
    rename = await open_item(user, "accepted", "crowd_size")
    await user.call("POST", f"/api/review/{rename['id']}/accept")


async def _send_to_own_topic(user):
    document = games(game("k1", "Wick", "Yarrow", "01-12"))
    await user.produce("matchwire.in.streamed.match", json.dumps(document).encode())
    await eventually(lambda: user.rows("feed.match", "streamed"), "the provider's own topic")


async def _merge_and_split(user):
    url = "/api/feed-types/match/priority-rules"
    stored = await user.get(url)
    rules = stored["rules"] | {"priority": ["south", "north"]}
    await user.call("PUT", url, revision=stored["revision"], rules=rules)
    await settled(user)

    survivor = await golden_id(user, "team", "north", "Marsh")
    retiring = await golden_id(user, "team", "south", "The Herons")
    await user.call("POST", f"/api/golden/team/{survivor}/merge", other=retiring)

    cup = await golden_id(user, "match", "north", "cup")
    assert cup == await golden_id(user, "match", "south", "cup")
    leaving = [{"provider": "south", "provider_id": "cup"}]
    await user.call("POST", f"/api/golden/match/{cup}/split", members=leaving)

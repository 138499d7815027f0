"""A recording of a running feed replays to what the feed has stored."""

import json

from matchwire.recordings import read_recording
from tests.conciliation import command
from tests.made_up import RULES, game


async def test_a_recording_has_each_document_once_and_replays_to_the_same_rows(mw, tmp_path):
    provider, other = await mw.provider(RULES), await mw.provider(RULES)
    sent = [
        json.dumps(game(1), indent=2).encode(),
        b"\xff\xfe\x00broken",
        json.dumps(game(1, [(1, "G", 9)], home_goals=1)).encode(),
    ]
    for content in sent:
        await mw.send(other, game(2))
        await mw.push(provider, content, filename="day.json")
    await mw.finish((await mw.call("POST", f"/api/feeds/{provider}/match/rerun"))["id"])

    async def recorded(*options):
        done = await command(mw, "record", "--provider", provider, "--feed-type", "match", *options)
        assert done.exit_code == 0, done.output
        file.write_bytes(done.stdout_bytes)
        return list(read_recording(file))

    file, rules = tmp_path / "day.jsonl", tmp_path / "rules.yaml"
    documents = await recorded()
    assert [(each.content, each.meta["filename"]) for each in documents] == [
        (content, "day.json") for content in sent
    ]
    rules.write_text(RULES)
    options = "--recording", "--feed-type", "match", "--rules", rules, "--final"
    final = json.loads((await command(mw, "replay", file, *options)).stdout)
    assert (final["home_score"], [event["minute"] for event in final["events"]]) == (1, [9])

    since, until = (each.at.isoformat() for each in documents[1:])
    assert await recorded("--since", since, "--until", until) == documents[1:2]
    assert await recorded("--until", "2001-01-01") == []
    for wrong, said in (("--since=yesterday", "2026-06-13"), ("--provider=nobody", "no provider")):
        done = await command(mw, "record", "--provider", provider, "--feed-type", "match", wrong)
        assert (done.exit_code, said in done.stderr) == (2, True)

"""Suggesting over HTTP, with what the installation has stored, published and been told."""

from dataclasses import replace
from datetime import timedelta

from tests.system import unique
from tests.unit.suggest.season import season
from tests.unit.suggest.styles import STYLES, table

# Years in which no other test has matches.
GAMES = [replace(game, at=game.at - timedelta(weeks=52 * 30)) for game in season(12)]


async def suggest(mw, sample, **form):
    answer = await mw.api.post("/api/suggest", files=[("samples", ("a", sample))], data=form)
    assert answer.status_code == 200, answer.text
    return answer.json()


def sources(suggestion):
    return {rule["target"]: rule["source"] for rule in suggestion["rules"]}


def with_column(name, value):
    rows = [(game.id, game.home, game.away, value) for game in GAMES]
    return table(f"id,home,away,{name}", rows).encode()


async def test_suggested_rules_publish_and_their_matches_explain_another_file(mw):
    sample = STYLES["flat_pascal_case"][0](GAMES)
    provider = await mw.provider((await suggest(mw, sample))["yaml"])
    await mw.push(provider, sample)
    stored = await mw.rows("feed.match", provider, "match_id")
    assert [(row["home_team_name"], row["away_score"]) for row in stored] == [
        (game.home, game.a) for game in GAMES
    ]

    rows = [(game.a, game.away, game.iso, game.h, game.home) for game in GAMES]
    scrambled = table("qz,kk,wq,yy,jj", rows).encode()
    found = sources(await suggest(mw, scrambled, provider="newcomer"))
    names = ("home_team_name", "away_team_name", "home_score", "away_score")
    assert [found[name] for name in names] == ["jj", "kk", "yy", "qz"]
    own = await suggest(mw, scrambled, provider=provider)
    assert "stored matches" not in own["yaml"]


async def test_published_rules_teach_everyone_names_and_their_provider_codes(mw):
    column = unique("zq").translate(str.maketrans("0123456789", "ghijklmnop"))
    sample = with_column(f"{column},state", "The Dell,7")
    assert "venue_name" not in sources(await suggest(mw, sample))
    fields = {"match_id": "id", "home_team_name": "home", "away_team_name": "away"}
    fields |= {"venue_name": column, "status": {"from": "state", "steps": [{"lookup": "codes"}]}}
    layout = {"name": "one", "format": "table", "each": "[*]", "fields": fields}
    lookups = {"codes": {"values": {"7": "finished"}}}
    provider = await mw.provider({"layouts": [layout], "lookups": lookups})

    others = sources(await suggest(mw, sample))
    assert (others["venue_name"], "status" in others) == (column, False)
    assert sources(await suggest(mw, sample, provider=provider.upper()))["status"] == "state"


async def test_an_accept_and_a_later_ignore_change_the_next_suggestion(mw):
    column = unique("zq").translate(str.maketrans("0123456789", "ghijklmnop"))
    sample, rule = with_column(column, 4000), {"target": "attendance", "source": column}
    assert "attendance" not in sources(await suggest(mw, sample))
    await mw.call("POST", "/api/suggest/accept", **rule)
    assert sources(await suggest(mw, sample))["attendance"] == column
    await mw.call("POST", "/api/suggest/ignore", **rule)
    assert "attendance" not in sources(await suggest(mw, sample))


async def test_bad_requests_are_explained(mw):
    async def refusal(url, **request):
        answer = await mw.api.post(url, **request)
        return answer.status_code, answer.json()["detail"]

    status, detail = await refusal("/api/suggest", files={"samples": b'{"games": ['})
    assert (status, "truncated" in detail) == (422, True)
    status, detail = await refusal(
        "/api/suggest", files={"samples": b"{}"}, data={"feed_type": "x"}
    )
    assert (status, 'no feed type "x"' in detail) == (404, True)
    status, detail = await refusal(
        "/api/suggest/accept", json={"target": "atendance", "source": "a"}
    )
    assert (status, 'did you mean "attendance"' in detail) == (422, True)
    no_key = {"Authorization": ""}
    assert (await refusal("/api/suggest", files={"samples": b"{}"}, headers=no_key))[0] == 401

import pytest
from lxml import etree

from tests.corpus import corpus
from tests.unit.packs.mapping import changes, documents, pick, problems, sample, score_from_events

FEED = ("opta", "match")


def made_up(layout, *replacements):
    text = sample("opta", f"match-{layout}.xml").decode()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return text.encode()


@pytest.mark.parametrize("name", ["f7_1009316.xml", "f9_live_790722.xml"])
def test_every_part_of_a_file_is_mapped(name):
    path = corpus(f"opta/{name}")
    tree = etree.parse(path)
    (match,) = documents(*FEED, path)
    score = tuple(map(int, tree.xpath("//TeamData/@Score")))
    assert score_from_events(match) == pick(match, "home_score away_score") == score
    assert {event["event_id"] for event in match["events"]} == set(tree.xpath("//@EventID"))
    assert [row["player_id"] for row in match["lineups"]] == tree.xpath("//MatchPlayer/@PlayerRef")
    assert all(row["player_name"] for row in match["lineups"] + match["events"])
    assert len(match["player_statistics"]) == len(tree.xpath("//MatchPlayer/Stat"))


def test_a_result():
    (match,) = documents(*FEED, corpus("opta/f7_1009316.xml"))
    assert pick(match, "kickoff_time winner away_formation home_score_halftime") == (
        "2018-08-20T20:00:00Z",
        "home",
        "4-4-1-1",
        1,
    )
    goals = [pick(e, "minute extra_minute") for e in match["events"] if e["type"] == "goal"]
    assert goals == [(27, None), (90, 3), (33, None)]


def test_a_live_match():
    (match,) = documents(*FEED, corpus("opta/f9_live_790722.xml"))
    state = pick(match, "status period minute winner home_score_regular")
    assert state == ("live", "second_half", 48, None, None)
    assert sum(row["value"] for row in match["statistics"] if row["name"] == "possession") == 100


@pytest.mark.parametrize(
    ("period", "result", "expected"),
    [
        ("PreMatch", "", ("scheduled", None, None, None, None)),
        ("FirstHalf", "", ("live", "first_half", 2, None, None)),
        ("HalfTime", "", ("break", None, 2, 1, None)),
        ("ExtraFirstHalf", "", ("live", "first_half_extratime", 2, 1, None)),
        ("FullTime", "Postponed", ("postponed", None, None, None, None)),
        ("FullTime", "Abandoned", ("abandoned", None, 2, None, None)),
        ("FullTime", "Aggregate", ("finished", None, 2, 1, "home")),
    ],
)
def test_states(period, result, expected):
    (match,) = documents(*FEED, made_up("f7", ("FullTime", period), ("NormalResult", result)))
    assert pick(match, "status period home_score home_score_halftime winner") == expected


@pytest.mark.parametrize(("kind", "status"), [("Latest", "break"), ("Result", "finished")])
def test_the_end_of_90_minutes_is_final_only_in_a_result(kind, status):
    document = made_up("f7", ("FullTime", "FullTime90"), ('Type="Result"', f'Type="{kind}"'))
    assert documents(*FEED, document)[0]["status"] == status


def test_a_shootout():
    kick = '><ShootOut><PenaltyShot Outcome="{}" PlayerRef="{}"/></ShootOut>'
    (match,) = documents(
        *FEED,
        made_up(
            "f7",
            ('TeamRef="t11">', 'TeamRef="t11"' + kick.format("Saved", "p2")),
            ('TeamRef="t12">', 'TeamRef="t12"' + kick.format("Scored", "p3")),
        ),
    )
    assert pick(match, "home_score_shootout away_score_shootout") == (0, 1)
    # As in a second leg, the home side won the match and lost the shoot-out.
    assert (match["home_score"] > match["away_score"], match["winner"]) == (True, "home")
    assert [pick(e, "type period minute team_id") for e in match["events"][-2:]] == [
        ("shootout_missed", "shootout", None, "t11"),
        ("shootout_goal", "shootout", None, "t12"),
    ]


def test_an_own_goal_names_the_opponent_who_scored_it():
    (match,) = documents(*FEED, made_up("f7"))
    own_goal = pick(match["events"][1], "type team_id player_name minute extra_minute")
    assert own_goal == ("own_goal", "t11", "Rafe Oskin", 90, 4)


def test_a_plainer_or_older_file_changes_nothing():
    older = made_up("f9", ("T170000", "T160000"), ("FullTime", "HalfTime"))
    _, *later = changes(*FEED, made_up("f9"), made_up("f7"), made_up("f7_basic"), older)
    assert later == [[], [], []]


def test_errors_and_other_feeds_are_refused():
    for document in (b"<response>Error: no such game</response>", b"<SoccerFeed/>"):
        assert [problem.cause for problem in problems(*FEED, document)] == ["no_layout"]


def test_the_json_form_gives_what_the_xml_gives():
    def as_json(element):
        text = (element.text or "").strip()
        members = {"@attributes": dict(element.attrib)} | ({"@value": text} if text else {})
        for tag in dict.fromkeys(child.tag for child in element.iterchildren("*")):
            children = [as_json(child) for child in element.findall(tag)]
            members[tag] = children if len(children) > 1 else children[0]
        return members if element.attrib or len(element) else text

    root = etree.parse(path := corpus("opta/f7_1009316.xml")).getroot()
    assert documents("opta", "match", {root.tag: as_json(root)}) == documents("opta", "match", path)

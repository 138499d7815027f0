from collections import Counter

import pytest
from lxml import etree

from matchwire import replay
from tests.corpus import corpus
from tests.unit.packs.mapping import (
    changes,
    documents,
    final,
    operations,
    pick,
    problems,
    sample,
    score_from_events,
)

SIDES = ("localteam", "visitorteam")


def mapped(document):
    return documents("goalserve", "match", document)


def made_up(layout, *edits):
    text = sample("goalserve", f"match-{layout}.xml").decode()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text.encode()


@pytest.mark.parametrize("name", ["brazil_results.xml", "livescore_soccernew.xml"])
def test_scores_and_incidents_are_the_files(name):
    path = corpus(f"goalserve/{name}")
    wanted = {}
    for match in etree.parse(path).iter("match"):
        goals = [match.find(side).get("goals") for side in SIDES]
        score = tuple(None if text == "?" else int(text) for text in goals)
        wanted[match.get("static_id") or match.get("id")] = score, len(match.find("events"))
    assert wanted == {
        m["match_id"]: (pick(m, "home_score away_score"), len(m["events"])) for m in mapped(path)
    }


@pytest.mark.parametrize(
    ("name", "faulty"),
    [
        # The provider lists one goal too many for the first and one too few for the second.
        ("brazil_results.xml", {"1463750", "1464349"}),
        ("livescore_soccernew.xml", set()),
        ("brazil_commentaries.xml", set()),
    ],
)
def test_goals_add_up_wherever_the_file_lists_any(name, faulty):
    assert faulty == {
        match["match_id"]
        for match in mapped(corpus(f"goalserve/{name}"))
        if score_from_events(match) not in ((0, 0), pick(match, "home_score away_score"))
    }


def test_commentaries():
    (match,) = mapped(corpus("goalserve/brazil_commentaries.xml"))
    listed = {m["match_id"]: m for m in mapped(corpus("goalserve/brazil_results.xml"))}
    same = "kickoff_time competition_id home_team_id away_team_id away_score winner"
    assert pick(match, same) == pick(listed[match["match_id"]], same)
    assert (len(match["lineups"]), sum(p["is_starter"] for p in match["lineups"])) == (41, 22)
    figures = {s["name"]: s["value"] for s in match["statistics"] if s["team_id"] == "7580"}
    assert pick(figures, "shots shots_on_target corners yellow_cards") == (11, 2, 5, 2)
    assert "possession" not in figures


def test_an_incident_has_one_key_in_scores_and_commentaries():
    def incidents(layout):
        fields = "type team_id minute extra_minute"
        return {e["event_id"]: pick(e, fields) for e in mapped(made_up(layout))[0]["events"]}

    assert list(incidents("results").values()) == [
        ("penalty_goal", "11", 21, None),
        ("yellow_card", "12", 45, 2),
        ("own_goal", "11", 60, None),
    ]
    assert incidents("results").items() < incidents("commentaries").items()


def test_results_after_commentaries_delete_nothing():
    sequence = made_up("commentaries_with_scores"), made_up("results")
    later = changes("goalserve", "match", *sequence)[1]
    assert {change.op for change in later} == {"u"}
    assert {name for c in later if c.op == "u" for name in c.changed} == {"player_name"}


@pytest.mark.parametrize(("goals", "deleted"), [("2", 0), ("0", 3)])
def test_an_empty_list_deletes_incidents_only_in_a_goalless_match(goals, deleted):
    tree = etree.fromstring(made_up("results"))
    tree.find(".//events").clear()
    tree.find(".//localteam").set("goals", goals)
    later = changes("goalserve", "match", made_up("results"), etree.tostring(tree))[1]
    assert sum(change.op == "d" for change in later) == deleted


def test_a_substitutions_player_comes_on():
    event = mapped(made_up("commentaries"))[0]["events"][-1]
    assert pick(event, "player_name related_player_name") == ("Joss Keel", "Tavi Marlin")


def test_an_own_goal_listed_under_the_players_side_counts_for_the_other():
    edit = ('owngoal="False" penalty="True"', 'owngoal="True" penalty="False"')
    event = mapped(made_up("commentaries", edit))[0]["events"][0]
    assert pick(event, "type player_name team_id") == ("own_goal", "Tavi Marlin", "12")


def test_a_cancelled_goal_leaves_the_other_incidents_alone():
    tree = etree.fromstring(made_up("livescore"))
    events = tree.find(".//events")
    events.remove(events[0])
    for position, event in enumerate(events, 1):
        event.set("eventid", f"7001{position}")
    (change,) = changes("goalserve", "match", made_up("livescore"), etree.tostring(tree))[1]
    assert (change.op, change.before["minute"]) == ("d", 21)


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("15:00", ("scheduled", None, None, None, None)),
        ("45+", ("live", "first_half", 45, 2, None)),
        ("67", ("live", "second_half", 67, 2, None)),
        ("HT", ("break", None, None, 2, None)),
        ("P", ("live", "shootout", None, 2, None)),
        ("AET", ("finished", None, None, 2, "home")),
        ("Aban.", ("abandoned", None, None, 2, None)),
        ("Postp.", ("postponed", None, None, None, None)),
        ("Awarded", ("awarded", None, None, 2, "home")),
    ],
)
def test_statuses(code, wanted):
    (match,) = mapped(made_up("livescore", ('status="67"', f'status="{code}"')))
    assert pick(match, "status period minute home_score winner") == wanted


@pytest.mark.parametrize(("away_goals", "winner"), [(2, "away"), (0, "home")])
def test_a_shootout_decides_only_a_level_match(away_goals, winner):
    kicks = ("<ht ", '<penalty localteam="9" visitorteam="10" /><ht ')
    score = ('goals="0"', f'goals="{away_goals}"')
    (match,) = mapped(made_up("results", ('"FT"', '"Pen."'), kicks, score))
    assert pick(match, "home_score home_score_shootout winner") == (2, 9, winner)


def test_a_time_to_be_announced_leaves_the_date():
    (match,) = mapped(made_up("results", ('"FT"', '"TBA"'), ('"15:00"', '"TBA"')))
    assert pick(match, "kickoff_date kickoff_time") == ("2021-03-08", None)


def test_unknown_codes_go_to_review():
    document = made_up("results", ('"FT"', '"Eclipse"'), ("yellowcard", "bluecard"))
    assert {p.value for p in problems("goalserve", "match", document)} == {"Eclipse", "bluecard"}


@pytest.mark.parametrize("document", [b"<error>No access</error>", b'<scores sport="hockey"/>'])
def test_other_documents_are_refused(document):
    assert [p.cause for p in problems("goalserve", "match", document)] == ["no_layout"]


@pytest.mark.parametrize("root", ["scores", "commentaries"])
def test_an_empty_answer_changes_nothing(root):
    assert mapped(f'<{root} sport="soccer"/>'.encode()) == []


@pytest.mark.parametrize(("status", "wanted"), [("FT", (90, 4)), ("AET", (94, None))])
def test_added_time_that_is_counted_on(status, wanted):
    edits = ('status="67"', f'status="{status}"'), ('minute="60"', 'minute="94"')
    assert (
        pick(mapped(made_up("livescore", *edits))[0]["events"][-1], "minute extra_minute") == wanted
    )


def test_without_a_static_id_scores_and_commentaries_agree_on_the_key():
    scores = made_up("livescore", ('static_id="901"', 'static_id="" fix_id="55"'))
    tree = etree.fromstring(made_up("commentaries"))
    tree.find(".//match").attrib.update({"static_id": "", "id": "55"})
    assert [mapped(one)[0]["match_id"] for one in (scores, etree.tostring(tree))] == ["55", "55"]


@pytest.mark.parametrize("name", ["brazil_commentaries.xml", "livescore_soccernew.xml"])
def test_the_json_form_gives_what_the_xml_gives(name):
    def as_json(element):
        members = {f"@{name}": text for name, text in element.items()}
        for tag in dict.fromkeys(child.tag for child in element):
            children = [as_json(child) for child in element.findall(tag)]
            members[tag] = children if len(children) > 1 else children[0]
        return members or None

    root = etree.parse(path := corpus(f"goalserve/{name}")).getroot()
    assert mapped({root.tag: as_json(root)}) == mapped(path)


def test_a_second_booking_in_the_commentaries_is_one_event():
    card = '<player name="Oren Flint" minute="80" id="201" />'
    edit = ("</yellowcards>", f"{card}</yellowcards><redcards>{card}</redcards>")
    events = mapped(made_up("commentaries", edit))[0]["events"]
    assert [pick(event, "type minute") for event in events if "card" in event["type"]] == [
        ("yellow_card", 45),
        ("second_yellow_card", 80),
    ]


def test_statistics_that_are_all_zero_are_none():
    tree = etree.fromstring(made_up("commentaries"))
    for figure in tree.iterfind(".//stats/*/*"):
        figure.attrib.update(dict.fromkeys(figure.attrib, "0"))
    assert mapped(etree.tostring(tree))[0]["statistics"] == []


@pytest.mark.parametrize("static_ids", [("", "901", ""), ("901", "", "901")])
def test_a_match_is_one_with_its_static_id_and_without(static_ids):
    sequence = [made_up("livescore", ('"901"', f'"{one}"')) for one in static_ids]
    assert operations("goalserve", "match", *sequence) == ["cccc", "", ""]


@pytest.mark.parametrize("order", [1, -1])
def test_real_scores_and_commentaries_share_their_incidents(order):
    tree = etree.parse(corpus("goalserve/brazil_results.xml"))
    for match in tree.xpath("//match[@static_id != '1463784']"):
        match.getparent().remove(match)
    pair = [etree.tostring(tree), corpus("goalserve/brazil_commentaries.xml")][::order]
    result = replay(pair * 2, feed_type="match", provider="goalserve")
    assert not result.problems
    assert "d" not in {change["op"] for change in result.changes}
    assert {c["source"]["table"] for step in result.steps[2:] for c in step.changes} <= {"match"}
    kinds = Counter(event["type"] for event in result.documents[0]["events"])
    assert pick(kinds, "goal yellow_card") == (1, 7)


def test_commentaries_delete_a_cancelled_goal_that_the_scores_gave():
    tree = etree.fromstring(made_up("commentaries", ('goals="2"', 'goals="1"')))
    goals = tree.find(".//goals")
    goals.remove(goals[1])
    (match,) = final("goalserve", "match", made_up("results"), etree.tostring(tree))
    assert score_from_events(match) == pick(match, "home_score away_score") == (1, 0)


def test_commentaries_with_no_summary_yet_leave_the_goals():
    tree = etree.fromstring(made_up("commentaries"))
    tree.find(".//summary").clear()
    (match,) = final("goalserve", "match", made_up("results"), etree.tostring(tree))
    assert score_from_events(match) == (2, 0)

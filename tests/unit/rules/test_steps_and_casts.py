from decimal import Decimal

import pytest

from matchwire.definitions import DefinitionError, load_yaml
from matchwire.engine.documents import preview
from tests.unit.rules.support import mapper_of

REFUSED = object()
LOOKUPS = {
    policy: {"values": {"A": "a"}, "on_miss": policy, "default": "none"}
    for policy in ("review", "default", "keep", "drop")
}


def mapper(type_, steps, zone="Europe/London"):
    feed_type = {"name": "probe", "fields": {"found": {"type": type_}}}
    rule = {"from": "v", "steps": load_yaml(f"[{steps}]")}
    layout = {"name": "probe", "format": "json", "fields": {"found": rule}}
    return mapper_of({"zone": zone, "layouts": [layout], "lookups": LOOKUPS}, feed_type)


def result(type_, steps, json_text, **settings):
    found = preview(mapper(type_, steps, **settings), b'{"v": %b}' % json_text.encode())
    return REFUSED if found.problems else found.documents[0]["found"]


@pytest.mark.parametrize(
    ("type_", "given", "wanted"),
    [
        ("text", "1.50", "1.5"),
        ("text", "true", "true"),
        ("text", '""', ""),
        ("text", "[1]", REFUSED),
        ("integer", '" 12 "', 12),
        ("integer", "2.0", 2),
        ("integer", '""', None),
        ("integer", "2.5", REFUSED),
        ("integer", "true", REFUSED),
        ("integer", '"12.000"', REFUSED),
        ("integer", '"1_000"', REFUSED),
        ("integer", '"45+2"', REFUSED),
        ("decimal", "0.1", Decimal("0.1")),
        ("decimal", "1.00000000000000000001", Decimal("1.00000000000000000001")),
        ("decimal", '"2,5"', REFUSED),
        ("decimal", '"NaN"', REFUSED),
        ("boolean", '"Yes"', True),
        ("boolean", "0", False),
        ("boolean", "2", REFUSED),
        ("date", '"2024-08-17T00:30:00+09:00"', "2024-08-16"),
        ("date", '"01/02/2024"', REFUSED),
        ("date", '"2023-02-29"', REFUSED),
        ("timestamp", '"2024-08-16 20:00"', "2024-08-16T19:00:00Z"),
        ("timestamp", '"20180820T210000+0100"', "2018-08-20T20:00:00Z"),
        ("timestamp", '"2024-08-16"', REFUSED),
        ("timestamp", "1723834800", REFUSED),
    ],
)
def test_a_cast_is_exact_or_refuses(type_, given, wanted):
    found = result(type_, "", given)
    assert (found, type(found)) == (wanted, type(wanted))


@pytest.mark.parametrize(
    ("steps", "given", "wanted"),
    [
        ("trim", '" A \\n B "', "A B"),
        ("lower", '"ÖZ"', "öz"),
        ("upper", '"öz"', "ÖZ"),
        ("default: x", "null", "x"),
        ("default: x", '""', ""),
        ("null_if: ['-', 0]", "0", None),
        ("replace: {pattern: '(.+), (.+)', with: '\\2 \\1'}", '"Keel, Joss"', "Joss Keel"),
        ("extract: '\\d+'", '"Round 12"', "12"),
        ("extract: '\\d+'", '"Final"', REFUSED),
        ("split: '-', take: -1", '"2 - 1"', "1"),
        ("split: '-', take: 2", '"2-1"', None),
        ("take: 0", '"2"', REFUSED),
        ("as: integer", '"007"', "7"),
        ("decimal_mark: ','", '"1.234,5"', "1234.5"),
        ("decimal_mark: '.'", '"12,34"', REFUSED),
        ("multiply: 100", "0.07", "7"),
        ("round: 1", "-2.25", "-2.3"),
        ("match_minute", "\"90'+4'\"", "90"),
        ("added_minutes", "\"90'+4'\"", "4"),
        ("added_minutes", "67", None),
        ("match_minute", '"HT"', REFUSED),
        ("odds: fractional", '"5/2"', "3.5"),
        ("odds: fractional", '"Evens"', "2"),
        ("odds: fractional", '"1/0"', REFUSED),
        ("odds: american", '"+150"', "2.5"),
        ("odds: american", "-300", "1.3333"),
        ("odds: american", "50", REFUSED),
        ("epoch: seconds", "1723834800", "2024-08-16T19:00:00Z"),
        ("epoch: milliseconds", '"1723834800500"', "2024-08-16T19:00:00.500000Z"),
        ("epoch: seconds", "1723834800000", REFUSED),
        ("date: {format: '%d/%m/%y'}", '"14/08/93"', "1993-08-14"),
        ("date: {format: ['%d/%m/%Y', '%m/%d/%Y']}", '"01/02/2024"', REFUSED),
        ("date: {zone: UTC-6}", '"2026-06-11 13:00"', "2026-06-11T19:00:00Z"),
        ("date_part: month", '"2024-08-16"', "8"),
        ("lookup: review", '"A"', "a"),
        ("lookup: review", '"a"', REFUSED),
        ("lookup: review", "null", None),
        ("lookup: default", '"B"', "none"),
        ("lookup: keep", '"B"', "B"),
    ],
)
def test_steps(steps, given, wanted):
    assert result("text", steps, given) == wanted


def test_a_lookup_can_drop_the_record():
    found = preview(mapper("text", "lookup: drop"), b'{"v": "B"}')
    assert (found.documents, found.problems) == ([], [])


def test_a_time_needs_a_zone_from_somewhere():
    assert result("timestamp", "", '"2024-08-16 20:00"', zone=None) is REFUSED


def test_a_pattern_that_backtracks_elsewhere_ends():
    assert result("text", "extract: '^(a+)+$'", f'"{"a" * 5000}b"') is REFUSED


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("lookup: reveiw", 'did you mean "review"'),
        ("extract: '(?<=a)b'", "is not an RE2 pattern"),
        ("replace: {pattern: a, with: '\\1'}", "names a group"),
        ("date: {format: '%d/%m'}", "has no year"),
        ("date: {zone: Mars}", "is not a zone"),
        ("{split: '-', take: 0}", "each step as its own item"),
    ],
)
def test_a_step_that_cannot_work_is_refused_at_publishing(steps, message):
    with pytest.raises(DefinitionError, match=message):
        mapper("text", steps)

import json
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from matchwire.formats import ReadOptions, UnreadableDocumentError, candidate_formats, read
from tests.corpus import corpus

LATIN_1 = "openligadb/rest_bl1_2023-24_md12_latin1.json"


def load(path, **options):
    data = path.read_bytes()
    return read(data, candidate_formats(data)[0], ReadOptions(**options), frozenset())


def test_json_files_read_as_the_standard_library_reads_them():
    paths = set(corpus("").rglob("*.json")) - {corpus(LATIN_1)}
    assert paths
    for path in sorted(paths):
        assert load(path) == json.loads(path.read_bytes(), parse_float=Decimal), path


def test_xml_files_keep_every_element():
    paths = sorted(corpus("").rglob("*.xml"))
    assert paths
    for path in paths:
        expected = [(e.tag.split("}")[-1], e.text) for e in ElementTree.parse(path).iter()]
        assert [(e.tag, e.text) for e in load(path).iter()] == expected, path


def test_the_latin_1_file_needs_its_encoding_stated():
    with pytest.raises(UnreadableDocumentError, match="UTF-8") as refusal:
        load(corpus(LATIN_1))
    assert "latin-1" in refusal.value.hint
    expected = json.loads(corpus(LATIN_1).read_text("cp1252"), parse_float=Decimal)
    assert load(corpus(LATIN_1), encoding="latin-1") == expected


def test_a_recorded_stream_has_one_value_for_each_message():
    assert len(load(corpus("betfair/stream_slavia_beroe_btts.ndjson"))) == 681


@pytest.mark.parametrize(("season", "teams", "columns"), [("1993-94", 22, 7), ("2024-25", 20, 120)])
def test_a_season_has_each_pairing_once(season, teams, columns):
    rows = load(corpus(f"football-data-co-uk/epl_{season}.csv"))
    assert len(rows) == len({(r["HomeTeam"], r["AwayTeam"]) for r in rows}) == teams * (teams - 1)
    assert {len(row) for row in rows} == {columns}

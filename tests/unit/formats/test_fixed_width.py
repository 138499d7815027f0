from decimal import Decimal

import pytest

from matchwire.formats import ReadOptions, UnreadableDocumentError, read

OPTIONS = ReadOptions(
    record_types=[
        {
            "name": "match",
            "marker": "M",
            "at": 4,
            "columns": [
                {"name": "home", "start": 5, "width": 6},
                {"name": "price", "start": 11, "width": 4},
            ],
        },
        {
            "name": "goal",
            "marker": "G",
            "at": 4,
            "columns": [{"name": "id", "start": 1, "width": 3}],
        },
    ]
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_mixed_record_types(encoding):
    data = "007MKöln  2,50\r\n\r\n007G\r008MVale".encode(encoding)
    records = read(data, "fixed_width", OPTIONS, frozenset())
    assert records == [
        {"record_type": "match", "home": "Köln", "price": "2,50"},
        {"record_type": "goal", "id": "007"},
        {"record_type": "match", "home": "Vale", "price": None},
    ]
    assert records[0]["price"].number == Decimal("2.5")


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"007G\n\n007X", "line 3 fits no record type"), (b"007MVale\t2.5", "line 1 has a tab")],
)
def test_refusals_name_the_line(data, words):
    with pytest.raises(UnreadableDocumentError, match=words):
        read(data, "fixed_width", OPTIONS, frozenset())

import io
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pytest

from matchwire.formats import DocumentTooLarge, ReadOptions, UnreadableDocumentError, read

SHEET = "xl/worksheets/sheet1.xml"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book, old=b"", new=b""):
    """The workbook's bytes, with one replacement made in its first sheet."""
    original, edited = io.BytesIO(), io.BytesIO()
    book.save(original)
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(edited, "w", 8) as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, part.replace(old, new, 1) if name == SHEET else part)
    return edited.getvalue()


def load(data, *names, **options):
    return read(data, "table", ReadOptions(**options), frozenset(names))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (3.0, "3"),
        (0.1 + 0.7, "0.8"),
        (1e-7, "0.0000001"),
        (" 007 ", "007"),
        (True, "true"),
        (date(2024, 8, 16), "2024-08-16"),
        (datetime.fromisoformat("2024-08-16T00:00"), "2024-08-16T00:00:00"),
        (time(20, 0), "20:00"),
        (time(20, 0, 5), "20:00:05"),
        (timedelta(hours=25), "25:00"),
    ],
)
def test_cells_come_as_text(value, text):
    assert load(saved(workbook(one=[["Title"], [], ["A"], [value]])), "a") == [{"a": text}]


def test_a_number_format_keeps_leading_zeros():
    book = workbook(one=[["id"], [7]])
    book["one"]["A2"].number_format = "000"
    assert load(saved(book)) == [{"id": "007"}]


def test_decimal_commas_in_text_leave_numeric_cells_alone():
    [row] = load(saved(workbook(one=[["a", "b"], [1.234, "2,5"]])))
    assert (type(row["a"]), row["a"], row["b"].number) == (str, "1.234", Decimal("2.5"))


def test_choosing_a_sheet():
    data = saved(workbook(Blank=[], Notes=[["note"], ["x"]], Results=[["home"], ["Vale"]]))
    assert load(data, "home") == load(data, sheet="results") == [{"home": "Vale"}]
    with pytest.raises(UnreadableDocumentError, match=r"several sheets.*'Notes', 'Results'"):
        load(data)
    with pytest.raises(UnreadableDocumentError, match="no sheet 'Odds'"):
        load(data, sheet="Odds")


def test_a_wrong_stated_size_changes_nothing():
    data = saved(workbook(one=[["a"], [1]]), b'"A1:A2"', b'"A1:XFD1048576"')
    assert load(data) == [{"a": "1"}]


@pytest.mark.parametrize("far_cell", ["A1048576", "XFD2"])
def test_a_vast_sheet_is_refused(far_cell):
    book = workbook(one=[["a"]])
    book["one"][far_cell] = 1
    with pytest.raises(DocumentTooLarge):
        load(saved(book))


def test_a_zip_bomb_is_refused():
    with pytest.raises(DocumentTooLarge, match="unpacked workbook"):
        load(saved(workbook(one=[["a"]]), new=b" " * 2**24))


def test_damaged_old_and_entity_laden_workbooks_are_refused():
    book = workbook(one=[["a"]])
    entities = saved(book, b"<worksheet", b'<!DOCTYPE w [<!ENTITY e "x">]><worksheet')
    for data in (saved(book)[:200], b"\xd0\xcf\x11\xe0" + bytes(100), entities):
        with pytest.raises(UnreadableDocumentError) as refusal:
            load(data)
        assert refusal.value.kind == "workbook"

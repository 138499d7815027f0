from decimal import Decimal

import pytest

from matchwire.formats import NumberText, ReadOptions, UnreadableDocumentError, read

CLEAN = "id,home,away\n007,Köln,Alavés\n0E68,Vale,\n"
RECORDS = [
    {"id": "007", "home": "Köln", "away": "Alavés"},
    {"id": "0E68", "home": "Vale", "away": None},
]
SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", " | "),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "CR": CLEAN.replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "titles": '"Cup" results; final,,\nExported,2024-08-16\n\n' + CLEAN,
    "commas in the title": "Results, week 1, final\n" + CLEAN.replace(",", ";"),
    "blank and ruled rows": CLEAN.replace("\n", "\n,,\n \n---,---\n"),
    "ragged": "id,home,away,,\n007,Köln,Alavés,,,,\n0E68,Vale",
    "repeated header": CLEAN.replace("0E68", "ID,Home,Away\n0E68"),
    "quoted": '"id", "home","away" \n"007","Köln","Alavés" \n"0E68","Vale",""',
    "totals": CLEAN + "Total,,2\n",
}


def load(text, *names, **options):
    data = text.encode() if isinstance(text, str) else text
    return read(data, "table", ReadOptions(**options), frozenset(names))


@pytest.mark.parametrize("names", [(), ("id", "home")])
@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_result(text, names):
    assert load(text, *names) == RECORDS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert load(CLEAN.encode(encoding)) == RECORDS


def test_a_stray_byte_in_a_table_that_is_stated_as_utf8_is_refused_with_its_line():
    data = "home,away\nAtlético,Vale\n".encode() + b"Ash,Elm\xa0\n"
    with pytest.raises(UnreadableDocumentError, match=r"0xA0\), on line 3"):
        load(data, encoding="utf-8")


def test_a_stated_encoding():
    assert load("home\nŁódź".encode("cp1250"), encoding="windows-1250") == [{"home": "Łódź"}]


def test_headers_take_the_rules_spelling_and_an_exact_match_wins():
    assert load(" HOME ,DATE,Date\n1,2,3", "home", "Date") == [
        {"home": "1", "DATE": "2", "Date": "3"}
    ]


def test_repeated_and_unnamed_columns_keep_their_values():
    assert load("a,a,a_2,,b\n1,2,3,4,5") == [
        {"a": "1", "a_3": "2", "a_2": "3", "column_4": "4", "b": "5"}
    ]


def test_a_table_with_no_header():
    assert load("1;2,5\n3", columns=["a", "b"]) == [{"a": "1", "b": "2,5"}, {"a": "3", "b": None}]


def test_a_header_alone_is_no_records():
    assert load("home,away\n") == []


def test_quoted_values_keep_delimiters_and_line_breaks():
    assert load('a,b,c\n"x, ""y""","1\n2",z') == [{"a": 'x, "y"', "b": "1\n2", "c": "z"}]


def test_a_market_called_total_is_not_a_row_of_totals():
    assert load("market,price\nWinner,2\nTotal,3")[-1] == {"market": "Total", "price": "3"}


@pytest.mark.parametrize(
    ("cells", "options", "numbers"),
    [
        (["2,5", "1.234", "-1.234,50", "7"], {}, ["2.5", "1234", "-1234.50", "plain"]),
        (["2.5", "1,234", "1.234"], {}, ["plain", "1234", "plain"]),
        (["2,5", "2.5", "1.234"], {}, ["2.5", "plain", None]),
        (["1,234", "1.234"], {}, [None, None]),
        (["1.234"], {}, ["plain"]),
        (["1.234"], {"delimiter": ";"}, [None]),
        (["0,125", "1 234", "1'234"], {}, ["0.125", "1234", "1234"]),
        (["1,234", "2.5"], {"decimal_mark": ","}, ["1.234", None]),
        (["16.08.2024", "1,2,3"], {}, ["plain", "plain"]),
    ],
)
def test_numbers_follow_the_files_convention(cells, options, numbers):
    column = [row["n"] for row in load("n\n" + "".join(f'"{c}"\n' for c in cells), **options)]
    assert column == cells
    assert [cell.number if isinstance(cell, NumberText) else "plain" for cell in column] == [
        number if number in (None, "plain") else Decimal(number) for number in numbers
    ]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ('price,draw,unread\n1.125,9,"7,15"', "plain"),
        ('price,draw,unread\n1.125,"7,15",9', None),
        ("price;draw;unread\n1.125;9;7,15", None),
        ("price\tdraw\tunread\n1.125\t9\t7,15", None),
        ("price;draw;unread\n1,125;9;20.30", None),
        ("price;draw;unread\n1,125;7,15;9", Decimal("1.125")),
        ('price,draw,unread\n1.125,"7,15",9\n2.5,3,9', "plain"),
        ('price,draw,unread\n1.125,2.5,9\n"7,15",3,9', None),
        ('price,draw,unread\n"41,250",9,2.5', 41250),
    ],
)
def test_other_columns_never_turn_a_decimal_mark_into_a_thousands_mark(text, number):
    assert getattr(load(text, "price", "draw")[0]["price"], "number", "plain") == number


REFUSALS = {
    "unquoted comma": ("a,b\n1,2\nPort, East,3", "extra_cells", "line 3 has '3'"),
    "shift into a blank tail": ("a,b,\n1,2,5,", "extra_cells", "line 2"),
    "open quote": ('a,b\n1,"x\n2,y\n', "unclosed_quote", "line 2"),
    "open quote, then a pair": ('a,b\n1,"x\n2,"y"\n', "unclosed_quote", "line 2"),
    "ditto marks": ('a,b,c\n1,x,2\n3,",4\n5,",6', "unclosed_quote", "line 3"),
    "no cells": (",,\n,,", "empty", "empty"),
    "unmarked UTF-16": ("a,b\n1,2".encode("utf-16-le"), "encoding", "UTF-16"),
    "columns": ("a," * 2001, "too_large", "2,000 columns"),
    "rows": ("a\n" * 500_001, "too_large", "500,000 rows"),
    "cells": ("a," * 1000 + "\n1" * 6000, "too_large", "5,000,000 cells"),
    "long cell": ("a\n" + "x" * 200_000, "too_large", "line 2"),
}


@pytest.mark.parametrize(("text", "kind", "words"), REFUSALS.values(), ids=REFUSALS)
def test_refusals_name_the_cause(text, kind, words):
    with pytest.raises(UnreadableDocumentError, match=words) as refusal:
        load(text, "a")
    assert refusal.value.kind == kind

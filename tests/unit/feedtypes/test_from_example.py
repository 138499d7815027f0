import json

import pytest

from matchwire.definitions import DefinitionError
from matchwire.engine.documents import nest
from matchwire.feedtypes import can_stream, root_table
from matchwire.feedtypes.from_example import feed_type_from_example


def made(example):
    return feed_type_from_example("shop", json.dumps(example).encode())


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, None], "integer"),
        ([1, 2.5], "decimal"),
        ([True], "boolean"),
        ([True, 1], "text"),
        ([None], "text"),
        (["007"], "text"),
        ([2**63], "text"),
        (["2025-02-28"], "date"),
        (["2025-02-30"], "text"),
        (["20250228"], "text"),
        (["2025-02-28T15:00:00Z"], "timestamp"),
        (["2025-02-28T15:00:00"], "text"),
    ],
)
def test_a_type_fits_all_of_a_fields_values(values, expected):
    assert made([{"a": value} for value in values]).fields["a"].type == expected


def test_names_become_usable_and_distinct():
    names = ["netAmount", "net amount", "Größe", "1st", "provider", "", "%", "x" * 80]
    assert list(made(dict.fromkeys(names, 1)).fields) == [
        *("net_amount", "net_amount_2", "grosse", "field_1st", "provider_2"),
        *("field", "field_2", "x" * 30),
    ]


def test_an_export_has_the_examples_shape():
    example = {"data": {"Id": 1, "price": {"netAmount": 2}, "stock": {"Bins": [{"no": 3}]}}}
    root = root_table(made(example))
    rows = {"shop": {"id": 1, "price_net_amount": 2}, "shop_stock_bins": {"no": 3}}
    assert nest(root, lambda table, _: [((), rows[table.name])]) == [example]
    assert not can_stream(root)


def test_lists_become_collections_with_the_fields_of_all_items():
    example = [
        {"id": 1, "tags": ["a"], "owner": None, "bins": [{"no": 1}]},
        {"id": 2, "tags": None, "owner": {"name": "Ann"}, "bins": [{"shelf": "b"}]},
    ]
    feed_type = made(example)
    assert list(feed_type.fields) == ["id", "owner_name"]
    collections = {name: list(part.fields) for name, part in feed_type.collections.items()}
    assert collections == {"tags": ["value"], "bins": ["no", "shelf"]}


def test_a_record_with_an_id_is_no_wrapper():
    assert list(made({"id": 1, "items": [{"no": 1}]}).collections) == ["items"]


def test_a_record_whose_own_list_has_a_wrappers_name_keeps_its_fields():
    feed_type = made({"orderNumber": "A7", "total": 9.5, "items": [{"no": 1}]})
    assert (list(feed_type.fields), list(feed_type.collections)) == (
        ["order_number", "total"],
        ["items"],
    )


def test_packaging_beside_the_records_is_left_out():
    feed_type = made({"status": "ok", "count": 1, "paging": {"next": 2}, "data": [{"no": 1}]})
    assert (list(feed_type.fields), feed_type.output) == (["no"], ["data"])


@pytest.mark.parametrize("example", [b"", b"<a/>", b"[]", b"{}", b"[1]", b'"a"', b'{"data": []}'])
def test_what_is_no_example_is_refused(example):
    with pytest.raises(DefinitionError, match="the example must be"):
        feed_type_from_example("shop", example)


def test_a_member_named_as_a_system_column_keeps_its_name_in_the_output_only():
    fields = feed_type_from_example("box", b'{"id": 1, "xmin": 4}').fields
    assert {name: field.output for name, field in fields.items()} == {
        "id": None,
        "xmin_2": ["xmin"],
    }

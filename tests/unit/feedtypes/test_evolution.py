import pytest

from matchwire.definitions import load_yaml, parse
from matchwire.feedtypes import FeedType, root_table
from matchwire.feedtypes.evolution import losses, missing_fields

SHOP = """
name: shop
key: [sku]
fields:
  sku: {default: none}
  price: {type: decimal}
  size: {values: [s, m]}
  note: {}
collections:
  bins: {key: [bin], fields: {bin: {type: integer}, stock: {type: integer}}}
"""


def losses_by(old, new):
    assert old in SHOP
    changed = SHOP.replace(old, new)
    return losses(*(root_table(parse(FeedType, load_yaml(text))) for text in (SHOP, changed)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  note: {}", "  colour: {}\n  note: {description: Any text, output: [more, note]}"),
        ("collections:", "collections:\n  tags: {key: [tag], fields: {tag: {}}}"),
        ("[s, m]", "[m, s, l]"),
        ("{values: [s, m]}", "{}"),
    ],
)
def test_growing_loses_nothing(old, new):
    assert losses_by(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "loss"),
    [
        ("  bins:", "  shelves:", "the collection bins is gone"),
        ("decimal", "integer", "price changes from decimal to integer"),
        ("[s, m]", "[s, l]", "size allows fewer values"),
        ("note: {}", "note: {values: [a]}", "note allows fewer values"),
        ("default: none", "default: other", "the default of the key field sku changes"),
        ("[bin]", "[bin, stock]", "the key of shop_bins changes"),
        # The column that holds the parent's key would have to take another name.
        ("stock:", "sku: {}, stock:", "the key of shop_bins changes"),
    ],
)
def test_a_loss_is_named(old, new, loss):
    assert losses_by(old, new) == [loss]


def test_missing_fields_are_named():
    changed = SHOP.replace("  note: {}", "  remark: {}").replace(", stock: {type: integer}", "")
    missing = missing_fields(*(root_table(parse(FeedType, load_yaml(t))) for t in (SHOP, changed)))
    assert [table.field_path(name) for table, name in missing] == ["note", "bins.stock"]

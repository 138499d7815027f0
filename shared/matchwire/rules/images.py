"""An image is a record with the action `replace`: all that it does not list is gone."""

from matchwire.rules.records import Items, Key, Record


def mark_images(items: Items) -> None:
    """Makes the collections of each image complete, at every depth."""
    for record in items.records:
        if record.replaces and not record.holds_collections:
            _complete([record])
        else:
            for inner in record.collections.values():
                mark_images(inner)


def _complete(mentions: list[Record]) -> None:
    """`mentions` are an image's records of one key. The last one deletes what none lists."""
    last = mentions[-1]
    for name in last.origin.table.children:
        lists = [one.collections[name] for one in mentions if name in one.collections]
        by_key: dict[Key, list[Record]] = {}
        for item in (item for items in lists for item in items.records):
            by_key.setdefault(item.key, []).append(item)
        own = last.collections.setdefault(name, Items(in_sequence=True))
        own.whole = not any(items.unidentified for items in lists)
        own.omitted = by_key.keys() - {item.key for item in own.records}
        for same in by_key.values():
            _complete(same)

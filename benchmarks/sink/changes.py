"""The sales that every sink loads, as rows and as Matchwire's change records."""

from collections.abc import Iterator
from itertools import count
from random import Random

from benchmarks import star
from examples.bookstore.snapshots import Bookstore
from matchwire.cdc.clocks import change_version, document_version
from matchwire.cdc.difference import Change
from matchwire.definitions import load_yaml, parse
from matchwire.feedtypes import FeedType, root_table
from matchwire.messages.change_records import ChangeMessage, change_messages
from matchwire.rules import Bundle, RuleSet
from matchwire.rules.records import Origin, Record

BUNDLE = Bundle(
    provider="bookstore",
    rule_set=parse(RuleSet, load_yaml((star.EXAMPLE / "rules/sale.yaml").read_bytes())),
    feed_type=parse(FeedType, load_yaml((star.EXAMPLE / "feed-types/sale.yaml").read_bytes())),
)
TABLE = root_table(BUNDLE.feed_type)
_NOON = 1_750_000_000_000


class Sales:
    def __init__(self) -> None:
        self._samples = [star.typed("sale", row) for row in Bookstore(6000).tables["sale"]]
        self._ids, self._loads, self._random = count(), count(1), Random(0)
        self._stored: dict[str, tuple[dict, str]] = {}
        self._newest: list[dict] = []

    @property
    def current(self) -> list[dict]:
        return [row for row, _ in self._stored.values()]

    def new(self, rows: int) -> list[dict]:
        numbers = [next(self._ids) for _ in range(rows)]
        self._newest = [self._samples[n % 5000] | {"sale_id": str(n)} for n in numbers]
        return self._newest

    def mixed(self, rows: int) -> list[dict]:
        """Every other row is an update of one that the last load brought."""
        updates = [row | {"quantity": row["quantity"] + 1} for row in self._newest[: rows // 2]]
        return [row for pair in zip(updates, self.new(rows // 2), strict=True) for row in pair]

    def scattered(self, rows: int) -> list[dict]:
        """Updates from all over the table."""
        chosen = self._random.sample(self.current, rows)
        return [row | {"quantity": row["quantity"] + 1} for row in chosen]

    def messages(self, rows: list[dict]) -> Iterator[ChangeMessage]:
        load, origin = next(self._loads), Origin(TABLE, "export", "export")
        for place, row in enumerate(rows):
            key, version = (row["sale_id"],), change_version(document_version(1, load, 1), place)
            before, previous = self._stored.get(row["sale_id"], (None, None))
            self._stored[row["sale_id"]] = row, version
            changed = ["quantity"] if before else list(row)
            record = Record(key, row, (row, place, (rows, None, None)), origin, None, place, place)
            change = Change(TABLE, key, before, row, changed, version, previous, record)
            yield from change_messages([change], BUNDLE, f"{load:036}", _NOON + load)

"""Writes complete exports of a made-up book store, each a little different from the last."""

import argparse
import csv
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from random import Random

SHARES = {"book": 8_000, "store": 200, "time": 1_800, "sale": 50_000}
GENRES = ("crime", "history", "poetry", "science", "travel", "sport", "cookery")
WORDS = ("Harbour", "Winter", "Glass", "Orchard", "Signal", "River", "Lantern", "Meadow", "Copper")


class Bookstore:
    def __init__(self, rows: int = 60_000) -> None:
        self._random = Random(rows)
        self._sizes = {
            n: max(rows * share // sum(SHARES.values()), 4) for n, share in SHARES.items()
        }
        self._ids = {name: count(1) for name in SHARES}
        self.tables = {
            name: [self._new(name) for _ in range(size)] for name, size in self._sizes.items()
        }

    def _sold(self, name: str) -> int:
        """Sales name only the first half of each dimension, which is never deleted."""
        return 0 if name == "sale" else self._sizes[name] // 2

    def _new(self, name: str) -> dict[str, object]:
        number, pick, between = next(self._ids[name]), self._random.choice, self._random.randint
        row: dict[str, object] = {f"{name}_id": number}
        if name == "book":
            return row | {
                "title": f"The {pick(WORDS)} and the {pick(WORDS)}",
                "author": f"Author {between(1, 3000)}",
                "genre": pick(GENRES),
                "list_price": f"{between(5, 60)}.99",
            }
        if name == "store":
            city = f"{pick(WORDS)}ton"
            return row | {"name": f"{city} Books", "city": city, "floor_area": between(40, 900)}
        if name == "time":
            day = date(2020, 1, 1) + timedelta(days=number)
            quarter = (day.month + 2) // 3
            return row | {"day": day, "year": day.year, "quarter": quarter, "is_holiday": "false"}
        row |= {f"{other}_id": between(1, self._sold(other)) for other in ("book", "store", "time")}
        return row | {"quantity": between(1, 4), "amount": f"{between(5, 200)}.{between(1, 9)}5"}

    def update(self, row: dict[str, object]) -> None:
        if "is_holiday" in row:
            row["is_holiday"] = "false" if row["is_holiday"] == "true" else "true"
        elif "list_price" in row:
            row["list_price"] = f"{int(str(row['list_price'])[:-3]) + 1}.99"
        else:
            figure = "quantity" if "quantity" in row else "floor_area"
            row[figure] = int(str(row[figure])) + 1

    def change(self, percent: float) -> None:
        """A third each of inserts, updates and deletes, in every table."""
        for name, rows in self.tables.items():
            third = round(len(rows) * percent / 300)
            for at in sorted(self._random.sample(range(self._sold(name), len(rows)), third))[::-1]:
                del rows[at]
            for row in self._random.sample(rows, third):
                self.update(row)
            rows += [self._new(name) for _ in range(third)]

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, rows in self.tables.items():
            with (folder / f"{name}.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, rows[0])
                writer.writeheader()
                writer.writerows(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets the folders 0, 1, 2...")
    parser.add_argument("changed", type=float, nargs="*", help="per cent, for each later export")
    parser.add_argument("--rows", type=int, default=60_000)
    arguments = parser.parse_args()
    if not all(0 <= percent <= 100 for percent in arguments.changed):
        parser.error("a share must lie between 0 and 100")
    store = Bookstore(arguments.rows)
    for step, percent in enumerate([0, *arguments.changed]):
        store.change(percent)
        store.write(arguments.folder / str(step))

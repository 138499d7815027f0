"""The book store's tables, for every loader that fills them. Peers import this too."""

from datetime import date
from decimal import Decimal
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "bookstore"
COLUMNS = {
    "book": {"book_id": str, "title": str, "author": str, "genre": str, "list_price": Decimal},
    "store": {"store_id": str, "name": str, "city": str, "floor_area": int},
    "time": {"time_id": str, "day": date, "year": int, "quarter": int, "is_holiday": bool},
    "sale": dict.fromkeys(("sale_id", "book_id", "store_id", "time_id"), str)
    | {"quantity": int, "amount": Decimal},
}
_SQL = {str: "text", int: "bigint", Decimal: "numeric", date: "date", bool: "boolean"}
_READERS = {date: date.fromisoformat, bool: "true".__eq__}


def definition(table: str) -> str:
    return ", ".join(f"{name} {_SQL[kind]}" for name, kind in COLUMNS[table].items())


def readers(table: str) -> dict:
    """For the columns that are not text."""
    kinds = COLUMNS[table].items()
    return {name: _READERS.get(kind, kind) for name, kind in kinds if kind is not str}


def typed(table: str, row: dict) -> dict:
    return {name: _READERS.get(kind, kind)(str(row[name])) for name, kind in COLUMNS[table].items()}

"""The made-up league as providers without a pack might write it."""

from tests.unit.suggest.styles import flat, indirect, languages, nested, tables
from tests.unit.suggest.styles.writing import STYLES, table

__all__ = ["STYLES", "flat", "indirect", "languages", "nested", "table", "tables"]

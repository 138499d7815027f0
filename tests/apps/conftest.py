"""What app developers use, on one system with conciliate and notify."""

from tests.conciliation import gold, golden_system

__all__ = ["gold", "golden_system"]

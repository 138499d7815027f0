"""JSON in which every number is exact: fractions are Decimals, and integers have any size."""

from decimal import Decimal
from typing import Any

import msgspec
import orjson

JsonObject = dict[str, Any]

_decoder = msgspec.json.Decoder(float_hook=Decimal)


def _number(value: object) -> orjson.Fragment:
    if not isinstance(value, Decimal):
        raise TypeError(f"{type(value).__name__} has no JSON form")
    return orjson.Fragment(format(value, "f"))


def dumps(value: object) -> bytes:
    # orjson's own result takes 4 KB however short it is, and a batch holds very many.
    return bytes(memoryview(orjson.dumps(value, _number, orjson.OPT_UTC_Z)))


def loads(data: bytes | str) -> Any:
    return _decoder.decode(data)

"""A root's watermarks as checkpoint records, none of them too large for Kafka."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from matchwire import exact_json
from matchwire.cdc.state import RootState

_WHOLE_BYTES = 2**22
_PARTS = 64
_IN_PARTS = "in parts"


def in_checkpoint_order(touched: Mapping[bytes, RootState]) -> list[tuple[bytes, RootState]]:
    """A shared watermark comes last, or after a crash it would cover roots that have left it."""
    return sorted(
        touched.items(), key=lambda root: root[0].partition(b'",')[2].startswith(b"null,")
    )


def records_of(root: bytes, state: RootState) -> Iterator[tuple[bytes, bytes]]:
    """Keys and values. Any prefix of them, over the root's former records, loses no watermark."""
    plain = state.watermarks()
    if len(whole := exact_json.dumps(plain)) <= _WHOLE_BYTES:
        yield root, whole
        return
    main: list[Any] = [_IN_PARTS]
    parts: list[list[Any]] = [[] for _ in range(_PARTS)]
    for entry in plain:
        if isinstance(entry, dict):
            main.append(entry)
            continue
        table, parent_key, listed, watermarks = entry
        parts[_part_for(parent_key)].append([table, parent_key, listed, []])
        for watermark in watermarks:
            parts[_part_for([parent_key, watermark[0]])].append(
                [table, parent_key, {}, [watermark]]
            )
    for number, part in enumerate(parts):
        yield b"%b/%d" % (root, number), exact_json.dumps(part)
    yield root, exact_json.dumps(main)


def _part_for(key: object) -> int:
    return zlib.crc32(exact_json.dumps(key)) % _PARTS


def restore(root: bytes, state: RootState, records: Mapping[bytes, bytes]) -> None:
    plain = exact_json.loads(records.get(root, b"[]"))
    if plain[:1] == [_IN_PARTS]:
        parts = (exact_json.loads(value) for key, value in records.items() if key != root)
        plain = plain[1:] + [entry for part in parts for entry in part]
    state.restore_watermarks(plain)

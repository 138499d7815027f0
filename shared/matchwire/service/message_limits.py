"""What follows from the largest message that the cluster takes."""

from matchwire.formats.limits import MAX_DOCUMENT_BYTES

MAX_MESSAGE_BYTES = 20 * 2**20
"""A document of 16 MiB, with room for what travels beside it."""
MIN_MESSAGE_BYTES = 8 * 10**6
"""A root's checkpoint and a change record can come close to this."""

# An outcome carries a held document with its findings.
_BESIDE_A_DOCUMENT = 3 * 2**19


def document_limit(message_bytes: int) -> int:
    return min(MAX_DOCUMENT_BYTES, message_bytes - _BESIDE_A_DOCUMENT)


def too_large(limit: int) -> str:
    return f"a document can have at most {limit / 2**20:.3g} MiB"

"""Finds golden ids by the words of any provider's names, or by a provider's own id."""

from matchwire.postgres.database import Connection, queries
from matchwire_api.common.errors import Invalid

SQL = queries(__package__, "lookup.sql")

_MAX_WORDS = 12
_BETWEEN_SIDES = ("v", "vs")


async def words_of(connection: Connection, text: str) -> list[str]:
    """As the index of names has them. Raises Invalid for too many."""
    words = [word for (word,) in await connection.fetch(SQL["words"], text)]
    if len(words) > _MAX_WORDS:
        raise Invalid(f"q can have at most {_MAX_WORDS} words")
    return [word for word in words if word not in _BETWEEN_SIDES] or words


async def ids_with_word(
    connection: Connection, kinds: list[str], word: str, at_most: int | None = None
) -> list[str] | None:
    """Those that have a name with a word that starts so. None if more names than `at_most` do."""
    found: list[str] | None = await connection.fetchval(SQL["with_word"], kinds, word, at_most)
    return found


async def ids_by_word(connection: Connection, kinds: list[str], text: str) -> list[list[str]]:
    """A list for each word. A text with no word gives one empty list, so that it finds nothing."""
    words = await words_of(connection, text)
    return [await ids_with_word(connection, kinds, word) or [] for word in words] or [[]]


async def ids_of_provider(
    connection: Connection, kinds: list[str], provider: str | None, provider_id: str | None
) -> list[str] | None:
    """None if neither is given. Raises Invalid if only one is."""
    if provider is None and provider_id is None:
        return None
    if provider is None or provider_id is None:
        raise Invalid("give provider and provider_id together, to look up a provider's own id")
    member = f"{provider.lower()}/{provider_id}"
    return [each for (each,) in await connection.fetch(SQL["of_member"], kinds, member)]

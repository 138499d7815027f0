"""Users' regular expressions. RE2 runs them all, so none can take more than linear time."""

import re
from functools import lru_cache
from typing import Any

import iregexp_check
import re2

from matchwire.definitions import DefinitionError
from matchwire.rules.problems import shown

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_PIECES = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\.", re.DOTALL)
# The I-Regexp check recurses in native code, where a deep pattern would end the process.
_MAX_STANDARD_PATTERN = 1000


def compile_pattern(pattern: str) -> Any:
    try:
        return re2.compile(pattern, _OPTIONS)
    except (re2.error, UnicodeError) as error:
        reason = error.args[0]
        reason = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
        raise DefinitionError(f"{shown(pattern)} is not an RE2 pattern: {reason}") from None


@lru_cache(maxsize=512)
def standard_pattern(pattern: str) -> Any:
    """A pattern of `match()` or `search()`, which is I-Regexp (RFC 9485); None if it is not."""
    if len(pattern) > _MAX_STANDARD_PATTERN:
        raise DefinitionError(f"a pattern can have at most {_MAX_STANDARD_PATTERN} characters")
    if not is_text(pattern) or not iregexp_check.check(pattern):
        return None
    return compile_pattern(_PIECES.sub(lambda at: r"[^\n\r]" if at[0] == "." else at[0], pattern))


def is_text(text: str) -> bool:
    """False if it holds half of a surrogate pair, which has no UTF-8 form."""
    return text.isascii() or not re.search("[\ud800-\udfff]", text)

"""The secrets that are set aside for sources. No other variable can be named."""

import re
from collections.abc import Mapping

from matchwire.plans.expressions import TaskError
from matchwire.plans.source_model import SECRET_PREFIX

# A shorter one could not be taken out of answers without damaging their data.
_SECRET = re.compile(r"[!-~][ -~]{7,}")
_SHORT_FORMS = {" ": "+", "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}


def _spellings(character: str) -> str:
    """A pattern for the character as it is, and as URLs, JSON and XML escape it."""
    if character.isalnum():
        return character
    code, short = ord(character), re.escape(_SHORT_FORMS.get(character, character))
    escaped = rf"%(?:25)?{code:x}|\\u00{code:x}|&#x{code:x};|&#{code};|{short}"
    return rf"(?i:{escaped}|\\?{re.escape(character)})"


class Secret:
    def __init__(self, environ: Mapping[str, str], name: str) -> None:
        """Raises TaskError."""
        variable = SECRET_PREFIX + name
        self.text = environ.get(variable, "").strip()
        if not self.text:
            raise TaskError(f"its secret is missing: set {variable}")
        if not _SECRET.fullmatch(self.text):
            raise TaskError(f"{variable} must be one line of at least 8 ASCII characters")
        self._spellings = re.compile("".join(map(_spellings, self.text)).encode())

    def hidden_in(self, data: bytes) -> bytes:
        """Providers repeat keys in error messages and in links to further pages."""
        return self._spellings.sub(b"HIDDEN", data)

    def hidden_in_text(self, text: str) -> str:
        return self.hidden_in(text.encode(errors="backslashreplace")).decode()

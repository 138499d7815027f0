"""The secrets that are set aside for sources. No other variable can be named."""

import json
import re
from collections.abc import Mapping
from urllib.parse import quote, quote_plus

from matchwire.plans.expressions import Failed
from matchwire.plans.source_model import SECRET_PREFIX

# A shorter one could not be taken out of answers without damaging their data.
_SECRET = re.compile(r"[!-~][ -~]{7,}")
_HIDDEN = "HIDDEN"


class Secret:
    def __init__(self, environ: Mapping[str, str], name: str) -> None:
        """Raises Failed."""
        variable = SECRET_PREFIX + name
        self.text = environ.get(variable, "").strip()
        if not self.text:
            raise Failed(f"its secret is missing: set {variable}")
        if not _SECRET.fullmatch(self.text):
            raise Failed(f"{variable} must be one line of at least 8 ASCII characters")
        in_json = json.dumps(self.text)[1:-1]
        spellings = {
            self.text,
            *(quote(self.text, safe=safe) for safe in ("", "/")),
            quote_plus(self.text),
            in_json,
            in_json.replace("/", "\\/"),
            self.text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
        }
        self._spellings = sorted(spellings, key=len, reverse=True)

    def hidden_in(self, data: bytes) -> bytes:
        """Providers repeat keys in error messages and in links to further pages."""
        for spelling in self._spellings:
            data = data.replace(spelling.encode(), _HIDDEN.encode())
        return data

    def hidden_in_text(self, text: str) -> str:
        return self.hidden_in(text.encode(errors="backslashreplace")).decode()

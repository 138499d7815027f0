"""Where the studio is, and how names become parts of an address."""

from urllib.parse import quote, urlencode

BASE = "/studio"
LOGIN = f"{BASE}/login"
LOGIN_COOKIE = "matchwire_login"
THEME_COOKIE = "matchwire_theme"


def path(*parts: object, **query: object) -> str:
    """Each part stays one part. A query value of None is left out."""
    steps = "".join(f"/{quote(str(part), safe='').replace('.', '%2E')}" for part in parts)
    stated = urlencode({name: one for name, one in query.items() if one is not None}, doseq=True)
    return f"{steps}?{stated}" if stated else steps

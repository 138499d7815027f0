"""A style names the fields that it carries beside the kick-off, the teams and the score."""

import json

STYLES = {}
LEAGUE = "Harbour League"


def style(fields):
    def register(write):
        def as_bytes(games):
            written = write(games)
            if isinstance(written, dict | list):
                written = json.dumps(written)
            return written.encode() if isinstance(written, str) else written

        expanded = [name.replace("*", side) for name in fields.split() for side in ("home", "away")]
        STYLES[write.__name__] = (as_bytes, set(expanded))

    return register


def table(header, rows, delimiter=","):
    return "\n".join([header, *(delimiter.join(map(str, row)) for row in rows)]) + "\n"


def side(goal, home="home", away="away"):
    return home if goal.is_home else away

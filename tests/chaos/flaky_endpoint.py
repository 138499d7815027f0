"""How the fault runs' webhook endpoint answers: it fails, throttles and hangs at times."""

import asyncio
import random
from collections import Counter

TIMEOUT_SECONDS = 2
"""What notify is given as its time-out."""

_WEIGHTS = {"accepted": 90, "failed": 7, "throttled": 1, "hung": 1, "accepted too late": 1}
_STATUS_CODES = {"failed": 500, "throttled": 429, "hung": 503}


class FlakyEndpoint:
    def __init__(self, seed):
        self.answers = Counter()
        self._rng = random.Random(f"{seed}/endpoint")
        # Each kind comes at least once, however short the run is.
        self._first = list(_WEIGHTS)

    async def answer(self, _):
        [drawn] = self._rng.choices(list(_WEIGHTS), _WEIGHTS.values())
        kind = self._first.pop() if self._first else drawn
        self.answers[kind] += 1
        if kind in ("hung", "accepted too late"):
            await asyncio.sleep(TIMEOUT_SECONDS + 0.5)
        return _STATUS_CODES.get(kind, 204)

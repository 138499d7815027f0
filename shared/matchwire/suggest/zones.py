"""The zone of times that state none."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from matchwire.suggest.drafts import Draft
from matchwire.suggest.vocabulary import phrases, tokens

_ALSO_TRIED = ["America/Sao_Paulo", "America/New_York", "America/Mexico_City", "Europe/Athens"]


@dataclass(frozen=True)
class Zone:
    name: str
    reason: str
    is_guess: bool


def find_zone(draft: Draft, old_zone: str | None) -> Zone:
    times = draft.values("kickoff_time")
    naive = [at if isinstance(at, datetime) and not at.tzinfo else None for at in times]
    by_country = _countries_zone(draft)
    tried = ["UTC", *by_country, *draft.context.vocabulary.codes["zone"].values(), *_ALSO_TRIED]
    stored = [
        (ours, datetime.fromisoformat(str(row["kickoff_time"])))
        for ours, row in zip(naive, draft.stored_rows, strict=False)
        if ours and row and row.get("kickoff_time")
    ]
    for name in dict.fromkeys(tried) if len(stored) >= 5 else ():
        equal = sum(ours.replace(tzinfo=ZoneInfo(name)) == theirs for ours, theirs in stored)
        if equal >= 0.9 * len(stored):
            return Zone(name, f"read in {name}, {equal} kick-offs equal the stored ones", False)
    if old_zone:
        return Zone(old_zone, f"the provider's old rules read times in {old_zone}", False)
    if len(by_country) == 1 and _follows_local_clock([at for at in naive if at]):
        reason = f"the zone {by_country[0]} is a guess, from the competition's name"
        return Zone(by_country[0], reason, True)
    return Zone("UTC", "the times state no zone, and UTC is a guess", True)


def _countries_zone(draft: Draft) -> list[str]:
    zones = draft.context.vocabulary.codes["zone"]
    names = set(filter(None, draft.values("competition_name")))
    return sorted(
        {zones[part] for name in names for part in phrases(tokens(name)) if part in zones}
    )


def _follows_local_clock(times: list[datetime]) -> bool:
    """A league's usual kick-off stays when the clocks change; in UTC it would move by an hour."""
    summer = Counter(at.time() for at in times if 4 <= at.month <= 9)
    winter = Counter(at.time() for at in times if at.month in (11, 12, 1, 2))
    if min(summer.total(), winter.total()) < 10:
        return False
    return summer.most_common(1)[0][0] == winter.most_common(1)[0][0]

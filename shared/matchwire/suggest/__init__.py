"""Suggests the rules that map a provider's files to a feed type.

- `suggest` gives a whole rule set, and each of its rules with a confidence and a reason.
- `suggest_rule` gives the steps for a source field and a target field that a person has paired.
- `suggest_list` gives the rules inside a source list that a person has paired with a collection.
- `repair` gives the changes to a feed's rules that a changed document needs.

All of them are deterministic, and keep the CPU busy for up to seconds: call them in a thread.
"""

from matchwire.suggest.pairing import suggest_list, suggest_rule
from matchwire.suggest.ranker import Ranker, Verdict, pack_rule_sets
from matchwire.suggest.repair import Repair, repair
from matchwire.suggest.report import as_yaml
from matchwire.suggest.results import (
    Candidate,
    CannotSuggest,
    SuggestedList,
    SuggestedRule,
    Suggestion,
    Unmapped,
)
from matchwire.suggest.suggester import MAX_SAMPLES, Evidence, sample_days, suggest

__all__ = [
    "MAX_SAMPLES",
    "Candidate",
    "CannotSuggest",
    "Evidence",
    "Ranker",
    "Repair",
    "SuggestedList",
    "SuggestedRule",
    "Suggestion",
    "Unmapped",
    "Verdict",
    "as_yaml",
    "pack_rule_sets",
    "repair",
    "sample_days",
    "suggest",
    "suggest_list",
    "suggest_rule",
]

"""Runs in the peers' environment: reads pairs of tables, and prints COMA's matches for each."""

import json
import sys
from pathlib import Path

import pandas as pd
from stop_words import get_stop_words
from valentine import valentine_match
from valentine.algorithms import Coma


def matches(source: dict, target: dict, *, use_instances: bool) -> dict[str, str]:
    frames = [
        pd.DataFrame({name: pd.Series(values, dtype=object) for name, values in table.items()})
        for table in (source, target)
    ]
    found = valentine_match(frames, Coma(use_instances=use_instances)).one_to_one_greedy()
    return {pair.target_column: pair.source_column for pair in found}


# COMA reads NLTK's stop words, which no package holds and which it would otherwise download.
stop_words = Path(sys.prefix, "nltk_data", "corpora", "stopwords", "english")
stop_words.parent.mkdir(parents=True, exist_ok=True)
stop_words.write_text("\n".join(get_stop_words("english")), encoding="utf-8")

pairs = json.load(sys.stdin)
json.dump(
    {
        name: [matches(*pair, use_instances=with_values) for pair in pairs]
        for name, with_values in (("COMA, names", False), ("COMA, names and values", True))
    },
    sys.stdout,
)

"""Equal names and Valentine's COMA, on the columns that the suggester flattens.

Both are handed the root, the lists and every column that filters and joins reach, and their
values are cast to each field's type with UTC as the zone.
"""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.suggest.cases import CASES, Case
from benchmarks.suggest.evaluation import FieldCounts, Output, evaluate, truth
from benchmarks.suggest.leave_one_out import evidence_without
from matchwire.feedtypes import root_table
from matchwire.rules.casts import field_cast
from matchwire.rules.problems import InvalidValueError
from matchwire.suggest.drafts import Draft
from matchwire.suggest.lists import fill, find_root
from matchwire.suggest.suggester import read_samples
from matchwire.suggest.vocabulary import fold
from matchwire.suggest.writing import within

HERE = Path(__file__).parent
_EXAMPLES = 50


@dataclass
class Flat:
    case: Case
    draft: Draft

    def source(self) -> dict[str, list[str]]:
        return {
            column.path: [str(value) for value in column.filled[:_EXAMPLES]]
            for column in self.draft.columns
        }

    def target(self) -> dict[str, list[str]]:
        """The standard's fields, with values that the other providers' packs give."""
        others = [c for c in CASES if c.kind == self.case.kind and c.provider != self.case.provider]
        table = self.draft.table
        return {
            name: [
                str(value)
                for case in others
                for _, value in list(truth(case).values.get(table.field_path(name), ()))[:5]
            ][:_EXAMPLES]
            for name in table.definition.fields
        }


def flatten(cases: list[Case]) -> list[Flat]:
    flats = []
    for case in cases:
        context = evidence_without(case).context(case.feed_type, read_samples([case.data]))
        if root := find_root(context, root_table(case.feed_type)):
            fill(root)
            # Read again, since the suggester looks at only some items of a long list.
            whole = {None: None}
            for draft in within(root):
                own = Draft(context, draft.table, draft.each, whole[draft.parent], (), sys.maxsize)
                flats.append(Flat(case, whole.setdefault(draft, own)))
    return flats


def equal_names(flats: list[Flat]) -> list[dict[str, str]]:
    def matches(draft: Draft) -> dict[str, str]:
        by_name = {fold("_".join(column.names)): column.path for column in draft.columns}
        return {n: by_name[fold(n)] for n in draft.table.definition.fields if fold(n) in by_name}

    return [matches(flat.draft) for flat in flats]


def coma(flats: list[Flat]) -> dict[str, list[dict[str, str]]]:
    folder = user_cache_path("matchwire") / "suggest-peers"
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--requirement", HERE / "requirements.txt"], check=True)
    pairs = json.dumps([(flat.source(), flat.target()) for flat in flats])
    ran = subprocess.run(
        [python, "-I", HERE / "coma.py"], input=pairs, stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(ran.stdout)


def score(cases: list[Case], flats: list[Flat], matches: list[dict[str, str]]) -> FieldCounts:
    outputs: dict[Case, dict] = {case: defaultdict(Counter) for case in cases}
    for flat, found in zip(flats, matches, strict=True):
        draft = flat.draft
        columns = {column.path: column for column in draft.columns}
        roots = draft.owners if draft.parent else range(len(draft.nodes))
        for name, path in found.items():
            cast = field_cast(draft.table.definition.fields[name], UTC, is_key=False)
            for root, value in zip(roots, columns[path].values, strict=True):
                with suppress(InvalidValueError):
                    if (result := cast(value)) not in (None, ""):
                        outputs[flat.case][draft.table.field_path(name)][root, result] += 1
    return sum(
        (evaluate(Output(dict(outputs[case])), truth(case)) for case in cases), FieldCounts()
    )

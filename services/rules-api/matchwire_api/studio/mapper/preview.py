"""What a rule that is not made yet would give for the example."""

from collections import Counter

from matchwire.rules import Problem
from matchwire_api.studio.mapping.previewing import PreviewResult
from matchwire_api.studio.mapping.rows import examples
from matchwire_api.studio.mapping.source import INSIDE
from matchwire_api.studio.mapping.view import Target
from matchwire_api.studio.widgets import counted, notice

_REASONS = 3


def problem_words(problem: Problem, with_paths: bool = False) -> str:
    where = (problem.field or "").replace(".", INSIDE)
    words = f"{where}: {problem.reason}" if where else problem.reason
    details = (problem.source_path, problem.hint) if with_paths else ()
    return "\n".join(filter(None, (words, *details)))


def held_words(result: PreviewResult, with_paths: bool = False) -> str:
    """What of the example would go to review, and why. Empty if nothing would."""
    reasons = Counter(problem_words(one, with_paths) for one in result.problems[:1000])
    lines = [reason for reason, _ in reasons.most_common(_REASONS)]
    if len(reasons) > _REASONS:
        lines.append("There are other reasons too.")
    start = f"{counted(len(result.problems), 'thing')} in the example would go to review:"
    return "\n".join([start, *lines]) if lines else ""


def show_preview(result: PreviewResult, target: Target) -> None:
    if not target.field:
        notice(
            f"The example gives {counted(len(result.rows.get(target.path, ())), 'record')}.", "good"
        )
        return
    problems = [problem for problem in result.problems if problem.field == target.path]
    if values := examples(result.values(target.path)):
        notice(f"The example gives: {values}", "good")
    elif not problems:
        notice("The example gives no value for it.")
    if problems:
        reasons = list(dict.fromkeys(problem.reason for problem in problems))[:3]
        start = f"{counted(len(problems), 'value')} would go to review:"
        notice("\n".join([start, *reasons]), "warn")

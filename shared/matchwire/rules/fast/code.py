"""Source that knows which loop each value depends on, and so can work it out only once."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from matchwire.rules.fast.runtime import PLAIN, Memo, Surprise
from matchwire.rules.source import Source
from matchwire.rules.tree import MISSING

_NAME = re.compile(r"\b[a-z_]+_[0-9]+\b")


class Unsupported(Exception):
    """Only the careful compiler can write this."""


@dataclass(frozen=True)
class Value:
    code: str
    """A variable or a constant, so it is cheap to repeat."""
    is_text: bool = False
    constant: tuple[Any, ...] = ()
    """Holds the value if it is known already."""


class Code(Source):
    def __init__(self) -> None:
        super().__init__()
        self.missing = self.constant(MISSING)
        self._guards: list[list[str]] = []
        """For each open loop, the variables to clear when it moves on."""
        self._needs: set[int | str] = set()

    @property
    def level(self) -> int:
        return len(self._guards) - 1

    def function(self, name: str) -> Any:
        # Names are numbered as they first appear, and only the first 256 fit in one instruction.
        weights = defaultdict[str, float](float)
        for line in self._lines:
            for used in _NAME.findall(line):
                weights[used] += 1.3 ** ((len(line) - len(line.lstrip())) / 4)
        busiest = sorted(weights, key=weights.__getitem__, reverse=True)
        variables = [used for used in busiest if used not in self._constants]
        constants = ["type", "str", "int", "len", *filter(self._constants.__contains__, busiest)]
        never = f"    if document is None: {' = '.join(variables)} = [{', '.join(constants)}]"
        self._lines.insert(1, never)
        return super().function(name)

    def known(self, value: Any) -> Value:
        return Value(self.constant(value), type(value) is str, (value,))

    def assign(self, code: str, purpose: str = "value") -> str:
        self.line(f"{(name := self.variable(purpose))} = {code}")
        return name

    def surprised_if(self, condition: str) -> None:
        self.line(f"if {condition}: raise {self.constant(Surprise)}")

    def need(self, source: int | str) -> None:
        """The code at hand depends on the loop of this level, or on this variable's value."""
        self._needs.add(source)

    @contextmanager
    def loop(self, header: str) -> Iterator[None]:
        with self.block(header):
            clear = self.reserve_line()
            self._guards.append([])
            yield
            self._needs.discard(self.level)
            guards = self._guards.pop()
            clear(" = ".join([*guards, "None"]) if guards else "pass")

    def once(self, write: Callable[[], Value]) -> Value:
        """Runs the code only when what it depends on has changed, and no sooner than needed."""
        outer, self._needs, start = self._needs, set(), len(self._lines)
        value = write()
        needs, self._needs = self._needs, outer | self._needs
        level = max((need for need in needs if isinstance(need, int)), default=0)
        if level == self.level or value.constant or len(self._lines) == start:
            return value
        choices = sorted(need for need in needs if isinstance(need, str))
        guard, kept = self.variable("done"), self.variable("kept")
        self._guards[level].append(guard)
        state = f"({', '.join(choices) or True})"
        self.line(f"{kept} = {value.code}; {guard} = {state}")
        header = f"if {guard} != {state}:" if choices else f"if {guard} is None:"
        body = ["    " + line for line in self._lines[start:]]
        self._lines[start:] = ["    " * self._depth + header, *body]
        return Value(kept, value.is_text)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Takes back what was written if it turns out to be unsupported."""
        lines, depth, loops, needs = len(self._lines), self._depth, len(self._guards), self._needs
        try:
            yield
        except Unsupported:
            del self._lines[lines:], self._guards[loops:]
            self._depth, self._needs = depth, {n for n in needs if isinstance(n, str) or n < loops}
            raise

    def remembered(self, work: Callable[[Any], Any], *parts: Value) -> Value:
        """Calls a pure function with one value, or with a tuple of several."""
        memo, result = Memo(work), self.variable("value")
        given = f"({', '.join(part.code for part in parts)})"
        plain = self.constant(PLAIN)
        tests = [f"type({part.code}) in {plain}" for part in parts if not part.is_text]
        found = f"{self.constant(memo.results)}[{given}]"
        if tests:
            found += f" if {' and '.join(tests)} else {self.call(work, given)}"
        self.line(f"try: {result} = {found}")
        self.line(f"except KeyError: {result} = {self.call(memo.learn, given)}")
        return Value(result)

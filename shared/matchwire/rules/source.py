"""Python source in the making. Users' text never enters it: it is passed in as constants."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from typing import Any

from matchwire.definitions import DefinitionError

_TOO_DEEP = "the rules are nested too deeply; name parts with let"

PureFunction = Callable[[Any], Any]


class Source:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._depth = 0
        self._numbers = count()
        self._constants: dict[str, Any] = {}
        self._constant_names: dict[int, str] = {}
        self._pure_calls: dict[str, tuple[PureFunction, str]] = {}

    @property
    def text(self) -> str:
        return "\n".join(self._lines)

    def constant(self, value: object) -> str:
        """The name under which the code finds a value or a function."""
        if id(value) not in self._constant_names:
            name = self._constant_names[id(value)] = self.variable("constant")
            self._constants[name] = value
        return self._constant_names[id(value)]

    def call(self, function: object, *arguments: str) -> str:
        return f"{self.constant(function)}({', '.join(arguments)})"

    def pure_call(self, function: PureFunction, argument: str) -> str:
        """A call that a `memoized_call` of its result takes over."""
        code = self.call(function, argument)
        self._pure_calls[code] = self._composed(function, argument)
        return code

    def memoized_call(self, function: PureFunction, argument: str) -> str:
        """Feeds repeat their codes, names and figures. Calls in a row share one memo."""
        function, argument = self._composed(function, argument)
        memoized = lru_cache(maxsize=1024)(function)

        # A subclass of str also carries its file's decimal mark, and long text would fill memory.
        def call(value: Any) -> Any:
            kind = type(value)
            is_small = (kind is str and len(value) <= 64) or kind is int or value is None
            return memoized(value) if is_small else function(value)

        code = self.call(call, argument)
        self._pure_calls[code] = function, argument
        return code

    def _composed(self, function: PureFunction, argument: str) -> tuple[PureFunction, str]:
        if argument not in self._pure_calls:
            return function, argument
        first, argument = self._pure_calls[argument]
        return lambda value: function(first(value)), argument

    def variable(self, purpose: str) -> str:
        return f"{purpose}_{next(self._numbers)}"

    def line(self, code: str) -> None:
        self._lines.append("    " * self._depth + code)

    def reserve_line(self) -> Callable[[str], None]:
        """Keeps this place for a line that is known only later."""
        position, indent = len(self._lines), "    " * self._depth
        self._lines.append("")
        return lambda code: self._lines.__setitem__(position, indent + code)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(f"{header}:")
        self._depth += 1
        yield
        self._depth -= 1

    def function(self, name: str) -> Any:
        namespace = dict(self._constants)
        try:
            exec(compile(self.text, "<rules>", "exec"), namespace)
        except (SyntaxError, RecursionError, MemoryError):
            raise DefinitionError(_TOO_DEEP) from None
        return namespace[name]


@contextmanager
def located(place: str) -> Iterator[None]:
    """Puts the place in the rule set before the message of an error."""
    try:
        yield
    except DefinitionError as error:
        raise DefinitionError(f"{place}: {error}") from None
    except RecursionError:
        raise DefinitionError(f"{place}: {_TOO_DEEP}") from None

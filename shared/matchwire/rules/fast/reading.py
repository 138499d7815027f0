"""Writes the statements that read a path's value or test a condition."""

from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any, TypeGuard

from matchwire.formats import NIL_ATTRIBUTE
from matchwire.rules import conditions, tree
from matchwire.rules.compile_paths import PathCompiler
from matchwire.rules.fast import runtime
from matchwire.rules.fast.code import Code, Unsupported, Value
from matchwire.rules.fast.places import FastScope, Place, Walker
from matchwire.rules.paths import Constant, Expression, Operation, Path, Segment, only_name
from matchwire.rules.problems import HeldDependencyError
from matchwire.rules.tree import HELD


class Reader:
    def __init__(self, code: Code, careful: PathCompiler, *, is_typed: bool) -> None:
        self.code, self._is_typed = code, is_typed
        exact_types = runtime.PLAIN if is_typed else runtime.PLAIN - {int}
        self.walker = Walker(code, self.holds, self.value, exact_types)
        equal, less, at_most = careful.comparisons
        self._comparisons = {"==": equal, "<": less, "<=": at_most}

    def value(self, path: Path, scope: FastScope) -> Value:
        """The one value that a path finds, or MISSING."""
        if path.start in scope.records:
            return self._field(path, scope)
        return self.code.once(lambda: self._value(path, scope))

    def content(self, place: Place) -> str:
        if place.kind == "plain":
            return place.value
        general = self.code.call(tree.content, place.value)
        if place.kind == "xml":
            return general
        is_plain = f"{place.value}.get({self.code.constant(NIL_ATTRIBUTE)}) is None"
        return f"{is_plain} and ({place.value}.text or '').strip() or {general}"

    def count(self, path: Path, scope: FastScope) -> Value:
        def write() -> Value:
            count = self.code.assign("0")
            for _ in self.walker.places(path, scope):
                self.code.line(f"{count} += 1")
            return Value(count)

        return self.code.once(write)

    def _field(self, path: Path, scope: FastScope) -> Value:
        level, fields = scope.records[path.start]
        value, code = fields[(path.names() or ())[0]], self.code
        code.need(level)
        code.line(
            f"if {value.code} is {code.constant(HELD)}: raise {code.constant(HeldDependencyError)}"
        )
        return value

    def _value(self, path: Path, scope: FastScope) -> Value:
        code, way, names = self.code, path.segments, list[str]()
        in_xml = scope.document.kind != "plain"
        while way and (name := only_name(way[-1])) is not None and not (in_xml and names):
            way, names = way[:-1], [name, *names]
        holders = replace(path, segments=way)
        # From `@` or `$`, a path of only `^` and `~` opens no block.
        is_sure = path.start not in scope.variables and not any(
            isinstance(part, Segment) for part in way
        )
        is_single = self.walker.is_single(holders, scope)
        result = Value(code.missing if is_sure else code.assign(code.missing))
        for holder in self.walker.places(holders, scope):
            found = self._under(holder, names)
            if is_sure:
                result = found
            elif is_single:
                code.line(f"{result.code} = {found.code}")
            else:
                with code.block(f"if {found.code} is not {code.missing}"):
                    differs = f"{result.code} != {found.code} or type({found.code}) is not str"
                    code.surprised_if(f"{result.code} is not {code.missing} and ({differs})")
                    code.line(f"{result.code} = {found.code}")
        return result

    def _under(self, holder: Place, names: list[str]) -> Value:
        code, element = self.code, holder.value
        if not names:
            return holder.known or Value(code.assign(self.content(holder)))
        if holder.kind == "plain":
            return Value(self.walker.member(holder, names))
        if not tree.is_xml_name(names[0]):
            raise Unsupported
        name = code.constant(names[0])
        found = code.call(runtime.named_value, element, name)
        if holder.kind == "element":
            found += f" if len({element}) else {element}.get({name}, {code.missing})"
        return Value(code.assign(found))

    def holds(self, expression: Expression, scope: FastScope) -> str:
        """A variable that says whether the condition holds."""
        return self.code.once(lambda: Value(self._holds(expression, scope))).code

    def _holds(self, expression: Expression, scope: FastScope) -> str:
        code = self.code
        match expression:
            case Path():
                found = code.assign("False", "holds")
                for _ in self.walker.places(expression, scope):
                    code.line(f"{found} = True")
                return found
            case Operation("!", (operand,)):
                return code.assign(f"not {self.holds(operand, scope)}", "holds")
            case Operation("&&" | "||" as operator, (left, right)):
                found = code.assign(self.holds(left, scope), "holds")
                with code.block(f"if {found}" if operator == "&&" else f"if not {found}"):
                    code.line(f"{found} = {self.holds(right, scope)}")
                return found
            case Operation("match" | "search" as function, (text, Constant(pattern))):
                test = partial(conditions.matches, pattern=pattern, whole=function == "match")
                return code.remembered(test, self._operand(text, scope)).code
            case Operation("==" | "!=" | "<" | "<=" | ">" | ">=" as operator, (left, right)):
                both = self._operand(left, scope), self._operand(right, scope)
                if operator == "!=":
                    return code.assign(f"not ({self._compared('==', *both)})", "holds")
                if operator.startswith(">"):
                    turned = self._compared(operator.replace(">", "<"), both[1], both[0])
                    return code.assign(turned, "holds")
                return code.assign(self._compared(operator, *both), "holds")
        raise Unsupported

    def _operand(self, expression: Expression, scope: FastScope) -> Value:
        match expression:
            case Constant(value):
                return self.code.known(value)
            case Path():
                return self.value(expression, scope)
            case Operation("length", (operand,)):
                length = self.code.call(conditions.length, self._operand(operand, scope).code)
                return Value(self.code.assign(length))
            case Operation("count", (Path() as path,)):
                return self.count(path, scope)
        raise Unsupported

    def _compared(self, operator: str, left: Value, right: Value) -> str:
        compare = self._comparisons[operator]
        general = self.code.call(compare, left.code, right.code)
        if left.constant and right.constant:
            return str(compare(*left.constant, *right.constant))
        stated, other = (left, right) if left.constant else (right, left)
        constant = stated.constant[0] if stated.constant else ...
        plainly = f"{left.code} {operator} {right.code}"
        if operator == "==" and (constant is None or (self._is_typed and type(constant) is bool)):
            return f"{other.code} is {constant}"
        if operator == "==" and stated.is_text and (self._is_typed or other.is_text):
            return plainly
        if self._is_typed and _is_small_whole(constant):
            plainly = f" {operator} ".join(
                str(int(constant)) if side is stated else side.code for side in (left, right)
            )
            is_number = f"type({other.code}) is {self.code.constant(Decimal)} and {general}"
            return f"{plainly} if type({other.code}) is int else {is_number}"
        if operator == "==" and self._is_typed:
            return f"{plainly} and (type({left.code}) is str or {general})"
        if operator == "==":
            both_text = f"type({left.code}) is type({right.code}) is str"
            return f"{plainly} if {both_text} else {general}"
        return self.code.remembered(lambda both: compare(*both), left, right).code


def _is_small_whole(number: Any) -> TypeGuard[Decimal]:
    return type(number) is Decimal and -(10**9) < number < 10**9 and number == int(number)

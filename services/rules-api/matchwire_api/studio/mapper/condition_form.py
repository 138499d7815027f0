"""A condition as a form."""

from collections.abc import Callable
from functools import partial

from matchwire_api.studio.mapping import conditions
from matchwire_api.studio.mapping.conditions import (
    TESTS,
    ConditionFields,
    ConditionSubject,
    ConditionTest,
)
from matchwire_api.studio.mapping.wording import condition_words
from matchwire_api.studio.widgets import box, button, choice, field, text


class ConditionForm:
    """One that the form cannot show is told in words, and stays as it is unless removed."""

    def __init__(
        self,
        written: str | None,
        subjects: dict[str, ConditionSubject],
        changed: Callable[[], None],
    ) -> None:
        self._written, self._subjects, self._changed = written, subjects, changed
        self._form = conditions.read(written, subjects)
        self._is_touched = False
        self._area = box("stack tight")
        self._draw()

    def read(self) -> str | None:
        if self._form and self._is_touched:
            return conditions.write(self._form, self._subjects)
        return self._written

    def _touch(self, *, redraw: bool = False) -> None:
        self._is_touched = True
        self._changed()
        if redraw:
            self._draw()

    def _draw(self) -> None:
        with self._area.clear():
            if not (form := self._form):
                with box("line"):
                    text(condition_words(self._written or ""), "code grow plain")
                    button("Remove the condition", self._remove_all, icon="close", kind="bare")
                return
            for test in form.tests:
                self._row(form, test)
            with box("line"):
                if self._subjects:
                    button(
                        "Add a condition", partial(self._add, form), icon="add", kind="quiet small"
                    )
                if form.tests[1:]:
                    joiners = {"&&": "All must hold", "||": "Any one is enough"}
                    joiner = choice("Together", joiners, form.joiner)
                    joiner.on_value_change(lambda event: self._put(form, "joiner", event.value))

    def _row(self, form: ConditionFields, test: ConditionTest) -> None:
        def remove() -> None:
            form.tests[:] = [other for other in form.tests if other is not test]
            self._touch(redraw=True)

        def about(subject: str) -> None:
            value.value = next(iter(self._subjects[subject].examples), "")
            self._put(test, "subject", subject)

        with box("line even"):
            options = {path: subject.words for path, subject in self._subjects.items()}
            choice("Field", options, test.subject, on_change=lambda event: about(event.value))
            operator = choice("Test", TESTS, test.operator)
            operator.on_value_change(lambda event: self._put(test, "operator", event.value))
            value = field("Value", test.value)
            value.on_value_change(lambda event: self._put(test, "value", event.value or ""))
            value.bind_visibility_from(operator, "value", lambda op: op not in ("filled", "blank"))
            button("Remove this condition", remove, icon="close", kind="bare")

    def _put(self, part: ConditionFields | ConditionTest, name: str, value: str) -> None:
        setattr(part, name, value)
        self._touch()

    def _add(self, form: ConditionFields) -> None:
        path, subject = next(iter(self._subjects.items()))
        form.tests.append(ConditionTest(path, "==", next(iter(subject.examples), "")))
        self._touch(redraw=True)

    def _remove_all(self) -> None:
        self._form = ConditionFields()
        self._touch(redraw=True)

"""Confirms a pair before its rule is made, and asks what the pair leaves open."""

import asyncio
from functools import partial
from typing import Any

from nicegui import ui

from matchwire_api.studio.dialogs import actions, dialog
from matchwire_api.studio.mapper.desk import Desk
from matchwire_api.studio.mapper.trial import show_trial
from matchwire_api.studio.mapping.pairing import Pairing, Question, pair
from matchwire_api.studio.mapping.previewing import Result
from matchwire_api.studio.mapping.source import INSIDE, SourceField
from matchwire_api.studio.mapping.view import Target, long_form
from matchwire_api.studio.mapping.wording import rule_words
from matchwire_api.studio.widgets import box, choice, icon, notice, text

_AS_RADIO = 7


async def confirm_pair(desk: Desk, source: SourceField, target: Target) -> bool:
    view, answers, turn = desk.view, dict[str, str](), asyncio.Lock()

    def work_out() -> tuple[Pairing, Result]:
        made = pair(view, source, target, answers)
        return made, desk.bench.try_out(made.view.rules)[1]

    pairing, first = await asyncio.to_thread(work_out)

    async def answer(question: Question, event: Any) -> None:
        nonlocal pairing
        answers[question.id] = event.value
        async with turn:
            pairing, result = await asyncio.to_thread(work_out)
            draw(result)

    def draw(result: Result) -> None:
        # A question that stays keeps its widget, and so the keyboard's focus.
        wanted = {(one.id, *one.options): one for one in pairing.questions}
        for gone in asked.keys() - wanted.keys():
            asked.pop(gone).delete()
        for position, (key, question) in enumerate(wanted.items()):
            if key not in asked:
                with questions:
                    asked[key] = _ask(question, partial(answer, question))
                asked[key].move(target_index=position)
        with outcome.clear():
            rule = pairing.view.rule(target)
            if rule is not None and long_form(rule).keys() != {"from"}:
                text(f"The rule: {rule_words(rule)}.", "", "p")
            if pairing.by_name:
                names = ", ".join(one.field or one.path for one in pairing.by_name)
                notice(
                    f"These have the same name on both sides, and pair themselves: {names}.",
                    "accent",
                )
            show_trial(result, pairing.target)

    async def make() -> None:
        async with turn:
            await desk.replace(f"Pair {source.label} with {label}", pairing.view.rules, view)

    label, asked = view.label(target), dict[tuple[str, ...], ui.element]()
    with dialog("Make this rule?") as window:
        with box("line pair"):
            text(
                INSIDE.join(step.label for step in source.lineage()[1:][-2:]) or source.label, "end"
            )
            icon("arrow_forward")
            text(label, "end")
        questions, outcome = box("stack questions"), box("stack tight")
        draw(first)
        actions(window, "Make the rule", make)
    if not await window:
        return False
    if not target.field:
        await asyncio.to_thread(desk.bench.suggest_within, pairing.target.pointer)
        desk.changed()
    return True


def _ask(question: Question, answer: Any) -> ui.element:
    with box("stack tight") as element:
        text(question.text, "", "h3")
        if len(question.options) > _AS_RADIO:
            choice(
                "Choose or search",
                question.options,
                question.answer,
                with_input=True,
                on_change=answer,
            )
        else:
            radio = ui.radio(question.options, value=question.answer, on_change=answer)
            radio.props("dense").props["aria-label"] = question.text
    return element

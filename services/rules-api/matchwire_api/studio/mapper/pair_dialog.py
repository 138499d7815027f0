"""Confirms a pair before its rule is made, and asks what the pair leaves open."""

import asyncio
from functools import partial
from typing import Any

from nicegui import ui

from matchwire_api.studio.dialogs import actions, dialog
from matchwire_api.studio.mapper.controller import EditorController
from matchwire_api.studio.mapper.preview import show_preview
from matchwire_api.studio.mapping.pairing import Pairing, PairingQuestion, pair
from matchwire_api.studio.mapping.previewing import PreviewResult
from matchwire_api.studio.mapping.source import INSIDE, SourceField
from matchwire_api.studio.mapping.view import Target, long_form
from matchwire_api.studio.mapping.wording import rule_words
from matchwire_api.studio.widgets import box, choice, icon, notice, text

_AS_RADIO = 7


async def confirm_pair(controller: EditorController, source: SourceField, target: Target) -> bool:
    view, answers, lock = controller.view, dict[str, str](), asyncio.Lock()

    def compute() -> tuple[Pairing, PreviewResult]:
        made = pair(view, source, target, answers)
        return made, controller.editor.preview_rules(made.view.rules)[1]

    pairing, first = await asyncio.to_thread(compute)

    async def answer(question: PairingQuestion, event: Any) -> None:
        nonlocal pairing
        answers[question.id] = event.value
        async with lock:
            pairing, result = await asyncio.to_thread(compute)
            draw(result)

    def draw(result: PreviewResult) -> None:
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
            show_preview(result, pairing.target)

    async def make() -> None:
        async with lock:
            await controller.replace(f"Pair {source.label} with {label}", pairing.view.rules, view)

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
        await asyncio.to_thread(controller.editor.suggest_within, pairing.target.pointer)
        controller.changed()
    return True


def _ask(question: PairingQuestion, answer: Any) -> ui.element:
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

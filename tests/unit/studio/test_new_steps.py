"""A step or source that is added to the rule model needs no edit in the studio or in suggest."""

from typing import Annotated, Literal

from matchwire.rules import RuleSet
from matchwire.rules.model import Layout
from matchwire.rules.rule_model import SOURCES, Rule
from matchwire.rules.step_model import Holds, Replace, Step
from matchwire.suggest.ranker import Ranker
from matchwire_api.studio.mapping import steps, view, wording
from matchwire_api.studio.mapping.view import Target
from tests.unit.studio.support import editor_with


class WiderStep(Step):
    pad_left: int | None = None
    hash: Literal["md5", "sha1"] | None = None
    prefix: str | None = None
    replace_first: Replace | None = None
    epoch: Literal["seconds", "nanoseconds"] | None = None


class WiderRule(Rule):
    greatest: Annotated[list[str] | None, Holds.RULES] = None
    steps: list[str | WiderStep] = []  # noqa: RUF012


def test_a_new_step_gets_words_and_a_form_that_writes_it(monkeypatch):
    monkeypatch.setattr(steps, "KINDS", steps.kinds_of(["trim", "title_case"], WiderStep))
    assert steps.step_words(steps.new_step("title_case")) == "title case"
    assert steps.step_words(steps.new_step("hash")) == "hash md5"
    assert "nanoseconds" in steps.KINDS["epoch"].choices
    for name, setting in {"pad_left": 3, "prefix": "7", "replace_first": {"pattern": "a"}}.items():
        assert steps.setting_from(name, steps.setting_text(name, setting)) == setting


def test_a_new_source_gets_words_and_lines_to_the_fields_that_it_reads(monkeypatch):
    monkeypatch.setitem(SOURCES, "greatest", "greatest")
    for module in (wording, view):
        monkeypatch.setattr(module, "Rule", WiderRule)
    rule = {"greatest": ["full", "$record.away_score", "extra"], "steps": ["trim"]}
    assert wording.rule_words(rule) == (
        "the greatest of full, the standard's away_score, extra, trimmed"
    )
    layouts = [{"name": "main", "format": "json", "fields": {"match_id": "id"}}]
    editor = editor_with({"id": 1, "full": 2, "extra": 3}, rules={"layouts": layouts})
    assert [field.label for field in editor.view.sources(rule, ())] == ["full", "extra"]
    assert view.fields_read(rule, ()) == [Target((), "away_score")]


def test_suggest_learns_from_rules_that_use_a_new_step_or_source(monkeypatch):
    monkeypatch.setitem(SOURCES, "greatest", "greatest")
    fields = {
        "match_id": WiderRule.model_validate({"from": "ref", "steps": [{"pad_left": 8}]}),
        "home_score": WiderRule.model_validate({"greatest": ["full", "extra"]}),
    }
    layout = Layout(name="main", format="json", fields=fields)
    ranker = Ranker([RuleSet(layouts=[layout])])
    assert ranker.confirms("match_id", "ref")
    assert not ranker.confirms("home_score", "full")

"""Suggested rules. Nothing here changes a feed."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel, Field

from matchwire.definitions import ProviderName
from matchwire.suggest import SuggestedRule, Unmapped, Verdict, as_yaml
from matchwire_api.common.auth import Editor, Viewer
from matchwire_api.common.context import Api
from matchwire_api.common.params import Body
from matchwire_api.rules import suggestions

router = APIRouter(tags=["Rules"])


class SuggestResult(BaseModel):
    rule_set: dict[str, Any]
    yaml: str
    """The same rule set, with each rule's confidence and reason as a comment."""
    rules: list[SuggestedRule]
    unmapped: list[Unmapped]
    notes: list[str]
    zone_is_guess: bool
    ignored: list[str]
    """The targets whose rule has been ignored for this provider before."""


class DecidedRule(Body):
    feed_type: str = "match"
    provider: ProviderName | None = None
    """A later verdict on the same provider's rule replaces this one."""
    target: str = Field(max_length=300)
    # With the rest of the key, it must fit in an index entry.
    source: str = Field(max_length=500)


@router.post("/api/suggest")
async def suggest(
    api: Api,
    _: Viewer,
    samples: list[UploadFile],
    feed_type: Annotated[str, Form()] = "match",
    provider: Annotated[
        ProviderName | None, Form(description="Its published rules count as evidence")
    ] = None,
) -> SuggestResult:
    """`samples` are files in any supported format, all from one provider. It stores nothing."""
    contents = [await sample.read() for sample in samples]
    found = await suggestions.suggestion_for(api.pool, contents, feed_type, provider or "")
    ignored = await suggestions.ignored_targets(api.pool, found, feed_type, provider or "")
    return SuggestResult(**found.as_plain(), yaml=as_yaml(found), ignored=ignored)


@router.post("/api/suggest/{verdict}", status_code=204)
async def decide_suggested_rule(
    api: Api, caller: Editor, verdict: Literal["accept", "ignore"], rule: DecidedRule
) -> None:
    """Teaches later suggestions, for every provider. It does not publish the rule."""
    decided = Verdict(rule.target, rule.source, accepted=verdict == "accept")
    await suggestions.decide(api.pool, caller, rule.feed_type, rule.provider or "", decided)

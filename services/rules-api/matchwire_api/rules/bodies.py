"""Request bodies that the routes of rule sets and global rules share."""

from typing import Any

from pydantic import Field

from matchwire_api.common.params import Body, NoteText, Revision
from matchwire_api.feeds.jobs import RerunWindow
from matchwire_api.rules.publishing import PublishOptions


class Publication(RerunWindow):
    note: NoteText = ""
    rerun: bool = False
    """Sends the retained documents through the new rules, which corrects stored rows."""
    rebuild: bool = False
    """Confirms that records whose keys change move to their new keys, in a re-run."""

    def options(self) -> PublishOptions:
        return PublishOptions(self.note, self.rerun, self.rebuild, self)


class DraftPublication(Publication):
    revision: Revision


class Rollback(Publication):
    version: int = Field(ge=0, lt=2**31)


class RulesFile(Body):
    text: str
    discard_accepted: bool = False
    """Drops what was accepted in review since the file was exported."""


class LookupEdit(Body):
    revision: Revision
    lookup: dict[str, Any]


def with_lookup(rules: dict[str, Any], name: str, lookup: dict[str, Any] | None) -> dict[str, Any]:
    """None takes it out."""
    lookups = rules.get("lookups", {}) | {name: lookup}
    return rules | {"lookups": {name: each for name, each in lookups.items() if each is not None}}

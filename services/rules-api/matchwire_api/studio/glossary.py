"""The studio's words, explained."""

from matchwire_api.studio.dialogs import dialog
from matchwire_api.studio.widgets import box, field, text

TERMS = {
    "Provider": "A company or service that sends you sports data, in a format of its own.",
    "Feed type": "A standard shape that data is brought into, such as match, competition or odds.",
    "Feed": "One provider's documents of one feed type.",
    "Document": "One file or message from a provider: JSON, XML, CSV or a workbook.",
    "Source": "The provider's side of the mapper: the fields found in your example document.",
    "Standard": "Your side of the mapper: the fields of the feed type.",
    "Field": "One value with a name, such as the home team's score.",
    "List": "Something that repeats, such as a match's events. Each of its items has fields.",
    "Record": "One match, or one item of a list. It becomes one row in the database.",
    "Key": "The fields that tell one record from another, so that an update finds its record.",
    "Mandatory": "A field that must have a value. A record without it is held for review.",
    "Pair": "To say which source field fills a standard field. This makes a rule.",
    "Rule": "One pair, with any steps between its two sides.",
    "Step": "Something done to a value on its way, such as reading a date or splitting a text.",
    "Lookup": "A table that turns a provider's codes into standard values: FT into finished.",
    "Condition": "A test that decides whether a rule applies, or which items of a list count.",
    "Suggestion": "A rule that Matchwire proposes, with its reasons. You accept or ignore it.",
    "Layout": "The rules for one shape of document. A provider with several shapes has several.",
    "Global rule": "A rule for every provider of a feed type that has none of its own for a field.",
    "Draft": "Your changes to the rules. It saves itself, and affects no live data.",
    "Dry run": "A trial of the draft on recent documents, which says what would change.",
    "Publish": "To make the draft the rules that live data goes through.",
    "Version": "Rules as they were once published. You can compare versions, and go back to one.",
    "Review": "Where things wait that Matchwire cannot settle alone, such as an unknown code.",
    "Held": "Kept aside, with nothing lost, until someone has decided in Review.",
    "Override": "A person's correction of a golden match. It lapses once the providers agree.",
    "Stale": "A match in play that no provider has delivered for much longer than usual.",
    "Lineage": "Where a value came from: the document, the place in it, and the rule.",
    "Lag": "How many messages are waiting for a step of the pipeline.",
    "Golden record": "One record for a real team, player or match, made from all providers' data.",
}


def show() -> None:
    def draw(sought: str) -> None:
        with entries.clear():
            for term, meaning in sorted(TERMS.items()):
                if sought.casefold() in f"{term} {meaning}".casefold():
                    text(term, "", "dt")
                    text(meaning, "", "dd")

    with dialog("Glossary", wide=True):
        field("Find a word").props("autofocus").on_value_change(lambda e: draw(e.value or ""))
        entries = box("facts scroll", "dl").props("tabindex=0")
        draw("")

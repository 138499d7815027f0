"""A rule editor that is driven without a browser."""

import json

from matchwire.feedtypes import built_in_feed_types
from matchwire.rules import GlobalRules
from matchwire_api.studio.mapping.editor import Example, RuleEditor
from matchwire_api.studio.mapping.pairing import pair
from matchwire_api.studio.mapping.view import Target

MATCH = built_in_feed_types()["match"]


def editor_with(document, feed_type=MATCH, rules=None, name="example"):
    editor = RuleEditor(feed_type, GlobalRules(), rules or {})
    content = document if isinstance(document, bytes) else json.dumps(document).encode()
    editor.open(Example(name, content))
    return editor


def target(path):
    """As in `events.minute`; one that ends in a dot, or is empty, is the list or the record."""
    *lists, name = path.split(".")
    return Target(tuple((one, 0) for one in lists), name or None)


def pairing(editor, source, path, *wanted):
    """`wanted` are words of the options to choose."""
    node, answers = editor.view.source.find(*filter(None, source.split("/"))), {}
    for words in wanted:
        asked = pair(editor.view, node, target(path), answers).questions
        options = ((q.id, key) for q in asked for key, text in q.options.items() if words in text)
        answers.update([next(options)])
    return pair(editor.view, node, target(path), answers)


def paired(editor, source, path, *wanted):
    """Makes the rule, and gives the field's values."""
    editor.commit(editor.prepare(path, pairing(editor, source, path, *wanted).view.rules))
    return editor.result.values(path)


def edit(editor, change):
    change(view := editor.view.copy())
    editor.commit(editor.prepare("edit", view.rules))

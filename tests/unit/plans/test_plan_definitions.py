"""Mistakes in plans and sources are named before anything runs."""

import re

import pytest

from matchwire.definitions import DefinitionError
from matchwire.plans.compile_plan import read_plan
from matchwire.plans.compile_source import read_source


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tasks: {a: {}}", "exactly one of call, each, transform"),
        ("tasks: {a: {cal: x}}", 'did you mean "call"?'),
        ("tasks: {a: {call: x, after: b}, b: {call: x, after: a}}", "a waits for b waits for a"),
        ("tasks: {a: {each: $input, tasks: {b: {transform: {from: $a}}}}}", "a waits for a"),
        ("tasks: {list: {call: x}, a: {call: x, after: lits}}", 'did you mean "list"?'),
        ("tasks: {a: {call: x, with: {id: $lost.id}}}", "task a: with.id: $lost is not known"),
        ("tasks: {a: {call: x, with: {league: PL}}}", "a constant is written {value: ...}"),
        ("tasks: {a: {call: x, when: $.live}}", "start from a name"),
        ("tasks: {input: {call: x}}", "$input means something else"),
        ("tasks: {a: {call: x}}\nresult: b", 'there is no task "b"'),
        ("tasks: {a: {call: route}}\noperations: {rout: {}}", 'no task calls "rout"'),
        ("tasks: {a: {transform: {from: $input}, deliver: match}}", "only a call knows"),
        ("tasks: {a: {transform: {from: $input, xslt: '<a'}}}", "not an XSLT 1.0 stylesheet"),
        ("tasks: {a: {transform: {from: $input, pack: nobody}}}", "there is no match pack"),
        ("tasks: {a: {call: x}}\nschedule: {every: 15}", "write a time with its unit"),
        ("tasks: {a: {call: x}}\nschedule: {every: 5ms}", "between 1s and 31d"),
        ("tasks: {a: {call: x}}\nschedule: {every: 1m}\ninput: {day: {}}", "needs a default"),
    ],
)
def test_a_faulty_plan(text, message):
    with pytest.raises(DefinitionError, match=re.escape(message)):
        read_plan(f"name: p\n{text}")


@pytest.mark.parametrize(
    ("url", "more", "offer", "message"),
    [
        ("file:///data", "", "{}", "starts with https://"),
        ("https://me:pw@a.invalid", "", "{}", "cannot hold a login"),
        ("https://{region}.a.invalid", "", "{}", "the host must be written out"),
        ("https://{key}.a.invalid", "key: {secret: A}", "{}", "the host must be written out"),
        ("https://a.invalid/?key=1", "", "{}", "no spaces, query"),
        ("https://a.invalid", "", "{path: '{id}'}", "a path starts with /"),
        ("https://a.invalid", "headers: {X-Auth-Token: abc}", "{}", "name a secret under key"),
        ("https://a.invalid", "", "{query: {apiKey: abc}}", "name a secret under key"),
        ("https://a.invalid", "headers: {Host: b.invalid}", "{}", "sets the header Host itself"),
        ("https://a.invalid", "key: {secret: A}", "{}", "exactly one of header, query"),
        ("https://a.invalid", "key: {secret: ../A, query: k}", "{}", "key.secret"),
        ("https://a.invalid", "", "{path: '/{id}', optional: id}", "must stand in the query"),
        ("https://a.invalid", "", "{checks: '$.a =='}", "offer get: checks:"),
        ("https://a.invalid", "", "{paging: {items: a, size: 5}}", "need a parameter"),
    ],
)
def test_a_faulty_source(url, more, offer, message):
    with pytest.raises(DefinitionError, match=re.escape(message)):
        read_source(f"name: s\nurl: '{url}'\n{more}\noffers: {{get: {offer}}}")


@pytest.mark.parametrize(
    ("stated", "message"),
    [({}, 'needs the input "origin"'), ({"orign": "a"}, 'did you mean "origin"?')],
)
def test_faulty_input(stated, message):
    plan = read_plan("name: p\ninput: {origin: {}}\ntasks: {a: {call: x}}")
    with pytest.raises(DefinitionError, match=re.escape(message)):
        plan.given(stated)

"""What the suggester may know when a provider is left out.

It loses the provider's packs, every spelling in vocabulary.yaml that only this provider uses, and
every entry in roles.yaml by which only this provider's fields are found.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from benchmarks.suggest.cases import CASES, SPORTS_CASES, Case
from matchwire.feedtypes import built_in_feed_types, root_table
from matchwire.packs import pack
from matchwire.suggest import Evidence, Ranker, pack_rule_sets
from matchwire.suggest.lists import fill, find_root
from matchwire.suggest.roles import name_fit
from matchwire.suggest.samples import read_sample
from matchwire.suggest.trees import Trees
from matchwire.suggest.vocabulary import Vocabulary, built_in_vocabulary, fold, phrases, tokens
from matchwire.suggest.writing import within

Pointer = tuple[str, frozenset[str]]
"""A field without its side, and meanings that point to it."""


def _cases(provider: str) -> list[Case]:
    return [case for case in CASES + SPORTS_CASES if case.provider == provider]


@cache
def _names_and_values(provider: str) -> tuple[set[str], set[str]]:
    names, values, pending = set(), set(), []
    for case in _cases(provider):
        trees = Trees([read_sample(case.data)])
        pending.append(trees.plain(trees.documents[0]))
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            names.update(value)
            pending += value.values()
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, str) and re.search("[A-Za-z]", value):
            values.add(value)
    return names, values


def _spellings(texts: Iterable[str]) -> set[str]:
    """Every spelling in the texts: alone, in a phrase or inside a compound."""
    vocabulary = built_in_vocabulary()
    cut = set(map(tokens, texts))
    found = {part for one in cut for part in phrases(one)}
    found |= {part.removesuffix("s") for part in found} | {part + "s" for part in found}
    for word in {token for one in cut for token in one} - vocabulary.names.keys():
        meant = {"filler", *vocabulary.words(word)}
        parts = {word[start:end] for end in range(len(word) + 1) for start in range(end - 1)}
        known = parts & vocabulary.names.keys()
        found |= {one for one in known if meant.issuperset(vocabulary.names[one])}
    return found


@cache
def _used(provider: str) -> set[str]:
    """In a name, or in a code that the pack reads. A word in a team's name is no use of it."""
    names, values = _names_and_values(provider)
    packs = [pack(provider, case.kind).rule_set.as_written() for case in _cases(provider)]
    quoted = set(map(fold, re.split("[\"'|]", json.dumps(packs, default=str))))
    return _spellings(names | {value for value in values if fold(value) in quoted})


@cache
def _standard_words() -> set[str]:
    """The standard's own words are no synonyms."""
    names = []
    for feed_type in built_in_feed_types().values():
        for record in (feed_type, *feed_type.collections.values()):
            names += [feed_type.name, *record.collections, *record.fields]
            names += [value for field in record.fields.values() for value in field.values or ()]
    for field in ("statistic", "position", "market", "outcome"):
        names += built_in_vocabulary().codes[field].values()
    parts = {part for name in names for part in phrases(tokens(name))}
    return parts | {part.removesuffix("s") for part in parts} | set(map(fold, names))


@cache
def _pointers(provider: str) -> set[Pointer]:
    """The entries that find the provider's fields when nothing is left out."""
    found, words = set(), built_in_vocabulary().words
    for case in _cases(provider):
        context = Evidence().context(case.feed_type, [read_sample(case.data)])
        if not (root := find_root(context, root_table(case.feed_type))):
            continue
        fill(root)
        for draft in within(root):
            for name, choice in draft.choices.items():
                role = draft.roles[name]
                if choice.column and role.names:
                    fits = {
                        entry[0]: name_fit(replace(role, names=(entry,)), choice.column)
                        for entry in role.names
                    }
                    best = max(fits, key=fits.get)
                    # The field's own name is no synonym.
                    if not best <= set(words(role.target)):
                        found.add((name.removeprefix(f"{role.side}_"), best))
    return found


@cache
def vocabulary_without(provider: str) -> Vocabulary:
    whole = built_in_vocabulary()
    others = {case.provider for case in CASES + SPORTS_CASES} - {provider}
    names, values = _names_and_values(provider)
    spellings = _spellings(names | values).difference(_standard_words(), *map(_used, others))
    pointers = _pointers(provider).difference(*map(_pointers, others))

    def kept(table):
        return {one: meant for one, meant in table.items() if one not in spellings}

    def kept_role(field, role):
        entries = role["names"].items()
        own = {key for key, _ in entries if (field, frozenset(key.split())) in pointers}
        return role | {"names": {key: worth for key, worth in entries if key not in own}}

    return Vocabulary(
        kept(whole.names),
        {field: kept(table) for field, table in whole.codes.items()},
        {
            table: {field: kept_role(field, role) for field, role in roles.items()}
            for table, roles in whole.roles.items()
        },
    )


def evidence_without(case: Case, **more) -> Evidence:
    vocabulary = vocabulary_without(case.provider)
    packs = pack_rule_sets(case.feed_type).items()
    others = [rules for (provider, _), rules in packs if provider != case.provider]
    return Evidence(Ranker(others, vocabulary=vocabulary), vocabulary=vocabulary, **more)

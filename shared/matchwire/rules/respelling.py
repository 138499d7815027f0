"""Gives a JSON document's names the letter case that the rules use."""

from typing import Any


def in_rules_spelling(tree: object, names: frozenset[str]) -> Any:
    spellings = {name.casefold(): name for name in sorted(names)}

    def spelled(name: str, beside: dict[str, Any]) -> str:
        wanted = spellings.get(name.casefold(), name)
        return name if name in names or wanted in beside else wanted

    def respell(value: Any) -> Any:
        if type(value) is dict:
            return {spelled(name, value): respell(item) for name, item in value.items()}
        return [respell(item) for item in value] if type(value) is list else value

    return respell(tree)

"""The JSON Schema of rule sets. `python -m matchwire.rules.schema` prints it."""

import json
from typing import Any

from matchwire.rules.model import RuleSet


def rule_set_schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | RuleSet.model_json_schema()


if __name__ == "__main__":
    print(json.dumps(rule_set_schema(), indent=2))

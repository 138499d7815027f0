"""Real provider files, which lie beside the project because they belong to their providers."""

import os
from pathlib import Path

import pytest

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"


def corpus(name):
    """The path of a corpus file or folder. Skips the test without one, but fails it in CI."""
    if not CORPUS.is_dir():
        reason = "the provider corpus is not at ../shared/corpus"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason, allow_module_level=True)
    return CORPUS / name

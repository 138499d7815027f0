"""The files of a configuration folder, and the rules that they make for a feed."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from matchwire.definitions import D, DefinitionError, advice, load_yaml, parse
from matchwire.feedtypes import FeedType, built_in_feed_types
from matchwire.packs import pack
from matchwire.rules import Bundle, GlobalRules, RuleSet

SUBFOLDERS = ("feed-types", "global-rules", "rules", "priorities", "sources", "plans")
SINGLE_FILES = ("providers.yaml", "switched-on.yaml", "webhooks.yaml", "decisions.yaml")

_PLACE = re.compile(r"(rules/[a-z0-9][\w-]*|(?!rules/)[a-z-]+)/[a-z0-9][\w-]*\.yaml", re.ASCII)


def rules_path(provider: str, feed_type: str) -> str:
    return f"rules/{provider}/{feed_type}.yaml"


def global_rules_path(feed_type: str) -> str:
    return f"global-rules/{feed_type}.yaml"


@contextmanager
def naming(path: str) -> Iterator[None]:
    try:
        yield
    except DefinitionError as error:
        raise DefinitionError(f"{path}: {error}") from None


class Folder:
    def __init__(self, files: Mapping[str, str]) -> None:
        """Takes texts by their paths. Raises DefinitionError for one that would be overlooked."""
        self.files = dict(sorted(files.items()))
        for path in self.files:
            top, _, rest = path.partition("/")
            if top not in (known := SUBFOLDERS if rest else SINGLE_FILES):
                raise DefinitionError(f"{path} is no part of a configuration; {advice(top, known)}")
            if rest and not _PLACE.fullmatch(path):
                form = "rules/<provider>/<feed type>" if top == "rules" else f"{top}/<name>"
                raise DefinitionError(f"{path}: expected {form}.yaml, in small letters")

    @classmethod
    def read(cls, directory: Path) -> "Folder":
        """YAML files under a misspelt name are refused. All else in the directory is left out."""
        files = {}
        for file in directory.rglob("*.y*ml"):
            path = file.relative_to(directory).as_posix()
            top, _, rest = path.partition("/")
            is_meant = get_close_matches(top, SUBFOLDERS if rest else SINGLE_FILES, cutoff=0.8)
            if is_meant and not file.name.startswith("."):
                try:
                    files[path] = file.read_text("utf-8-sig")
                except UnicodeError:
                    raise DefinitionError(f"{path}: save it as UTF-8") from None
        return cls(files)

    def under(self, subfolder: str) -> dict[str, str]:
        """Each file's path, by the name that the path gives it."""
        start = f"{subfolder}/"
        paths = (path for path in self.files if path.startswith(start))
        return {path.removeprefix(start).removesuffix(".yaml"): path for path in paths}

    def parsed(self, kind: type[D], path: str) -> D:
        """A file that is missing or empty states nothing."""
        with naming(path):
            return parse(kind, load_yaml(self.files.get(path, "")) or {})

    def feed_type(self, name: str) -> FeedType:
        known = built_in_feed_types()
        if path := self.under("feed-types").get(name):
            if (own := self.parsed(FeedType, path)).name != name:
                raise DefinitionError(f'{path}: it calls itself "{own.name}"')
            return own
        if name not in known:
            names = [*known, *self.under("feed-types")]
            raise DefinitionError(f'there is no feed type "{name}"; {advice(name, names)}')
        return known[name]

    def rule_set(self, provider: str, feed_type: str) -> RuleSet:
        """The folder's own, or else the provider's pack."""
        if (path := rules_path(provider, feed_type)) not in self.files:
            return pack(provider, feed_type).rule_set
        rule_set = self.parsed(RuleSet, path)
        if rule_set.feed_type not in (None, feed_type):
            raise DefinitionError(f"{path}: these rules are for {rule_set.feed_type}")
        return rule_set

    def global_rules(self, feed_type: str) -> GlobalRules:
        return self.parsed(GlobalRules, global_rules_path(feed_type))

    def bundle(self, provider: str, feed_type: str) -> Bundle:
        return Bundle(
            feed_type=self.feed_type(feed_type),
            provider=provider,
            rule_set=self.rule_set(provider, feed_type),
            global_rules=self.global_rules(feed_type),
        )

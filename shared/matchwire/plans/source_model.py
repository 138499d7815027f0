"""HTTP sources as admins write them."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    JsonValue,
    StrictBool,
    StrictInt,
    StrictStr,
    StringConstraints,
    model_validator,
)

from matchwire.definitions import Definition, Name, ProviderName, one_or_many, pattern
from matchwire.formats import MAX_DOCUMENT_BYTES, ReadOptions
from matchwire.plans.model import Amount, NameList, PlanRule, Timeout, Transformation, Wait

SECRET_PREFIX = "MATCHWIRE_SOURCE_SECRET_"
KEY_IN_PATH = "{key}"

_CREDENTIAL = re.compile(
    r"(.*[-_])?(auth|authorization|cookie|(api|access|auth)?token|secret|password|\w*api\w*key|key)",
    re.IGNORECASE,
)
_RESERVED_HEADERS = ("host", "content-length", "transfer-encoding", "accept-encoding", "connection")


def _address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("expected an address that starts with https:// or http://")
    if "@" in parts.netloc:
        raise ValueError("an address cannot hold a login; name a secret under key")
    if not re.fullmatch(r"[A-Za-z0-9._:\[\]-]+", parts.netloc):
        raise ValueError("the host must be written out, in ASCII")
    if re.search(r"[?#{}]|[^!-~]", url.replace(KEY_IN_PATH, "")):
        raise ValueError("an address has no spaces, query or {input}; those belong to an offer")
    return url.rstrip("/")


def _header_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,100}", name):
        raise ValueError("a header's name has only letters, digits, - and _")
    if name.lower() in _RESERVED_HEADERS:
        raise ValueError(f"Matchwire sets the header {name} itself")
    return name


def _refuse_credentials(constants: dict[str, object]) -> None:
    for name, value in constants.items():
        if _CREDENTIAL.fullmatch(name) and not re.search(r"\{\w+\}", str(value)):
            raise ValueError(
                f"{name} looks like a key, which everyone who can read this source would see; "
                "name a secret under key"
            )


HeaderName = Annotated[str, AfterValidator(_header_name)]
_HEADER = pattern(r"^[ -~]*$", "a header has only plain ASCII characters, on one line")
_SECRET = pattern(r"^[A-Z][A-Z0-9_]*$", "give the secret's name, in capitals, digits and _")
HeaderText = Annotated[str, StringConstraints(pattern=_HEADER, max_length=1000)]
HttpHeaders = dict[HeaderName, StrictBool | StrictInt | HeaderText]
Conditions = Annotated[list[str], one_or_many(str)]


class SourceKey(Definition):
    """A reference to a secret, and where a request carries it."""

    secret: Annotated[str, StringConstraints(pattern=_SECRET, max_length=64)]
    """NAME, for ingest's variable MATCHWIRE_SOURCE_SECRET_NAME."""
    header: HeaderName | None = None
    query: str | None = Field(None, min_length=1)
    prefix: HeaderText = ""
    """Goes before the secret, such as "Bearer "."""


class RequestQuota(Definition):
    requests: int = Field(ge=1, le=10**6)
    per: Wait


class PauseRule(Definition):
    """A provider's own way to say that it wants no more requests for now."""

    when: str
    """A condition on `$status`, `$headers` and the answer."""
    for_: Wait = Field(alias="for")
    seconds: PlanRule | None = None
    """Where the answer says how long. `for` serves when it does not."""


class Refusal(Definition):
    """An error that a provider documents, and what a person can do about it."""

    when: str
    message: Annotated[str, StringConstraints(max_length=500)]


class BreakerSettings(Definition):
    failures: int = Field(5, ge=1, le=1000)
    rest: Wait = 30


class Paging(Definition):
    """One of pages, size, cursor and link says whether and where a list goes on."""

    items: str
    """The list that the pages add to."""
    parameter: str | None = None
    """The query parameter for the page's number, offset or cursor. The first page has none."""
    pages: PlanRule | None = None
    """The number of pages, which count from 1."""
    size: int | None = Field(None, ge=1)
    """The number of items on a full page. The parameter is then an offset."""
    cursor: PlanRule | None = None
    link: PlanRule | None = None
    """The next page's address, which must be on the same host."""
    max_pages: int = Field(50, ge=1, le=1000)

    @model_validator(mode="after")
    def _has_one_method(self) -> Self:
        if sum(way is not None for way in (self.pages, self.size, self.cursor, self.link)) != 1:
            raise ValueError("paging needs exactly one of pages, size, cursor, link")
        if (self.link is None) != bool(self.parameter):
            raise ValueError("pages, size and cursor need a parameter, and link takes none")
        return self


class Offer(Definition):
    """How a source does an operation. `{name}` in path, query and body stands for an input."""

    path: Annotated[str, StringConstraints(max_length=1000)] = ""
    query: dict[str, StrictBool | StrictInt | StrictStr] = {}
    headers: HttpHeaders = {}
    body: JsonValue = None
    """Makes the request a POST of this JSON."""
    optional: NameList = []
    """Inputs without which their query parameters are left out."""
    when: str | None = None
    """A condition on `$input`, for a source that can take only some."""
    format: Literal["json", "jsonl", "xml", "table"] = "json"
    read: ReadOptions = ReadOptions()
    checks: Conditions = []
    paging: Paging | None = None
    answer: Transformation | None = None
    """Brings the answer to the operation's shape. Otherwise it stays as it came."""
    confidence: PlanRule | None = None
    """A number, from the answer as it came."""
    covers: NameList = []
    """The members of its answer, for `cheapest_set`. By default the fields of `answer`."""
    values: dict[Name, Amount] = {}
    """What the source promises of its attributes for one call, such as price or seconds."""
    note: str = ""

    @model_validator(mode="after")
    def _is_a_plain_request(self) -> Self:
        if self.path[:1] not in ("", "/") or re.search("[?#]", self.path):
            raise ValueError("a path starts with / and has no ? or #; parameters go under query")
        if self.paging and self.format not in ("json", "xml"):
            raise ValueError("only JSON and XML answers can be paged")
        _refuse_credentials({**self.query, **self.headers})
        return self

    @property
    def covered(self) -> frozenset[str]:
        return frozenset(self.covers or (self.answer and self.answer.fields) or ())


class HttpSource(Definition):
    """One account at one host. Its limits hold across all its offers, plans and replicas."""

    name: ProviderName
    description: Annotated[str, StringConstraints(max_length=2000)] = ""
    provider: ProviderName | None = None
    """Whose feeds its answers go to, if not those of its own name."""
    url: Annotated[str, StringConstraints(max_length=1000), AfterValidator(_address)]
    key: SourceKey | None = None
    headers: HttpHeaders = {}
    timeout: Timeout = 10
    max_bytes: int = Field(MAX_DOCUMENT_BYTES, ge=1, le=MAX_DOCUMENT_BYTES)
    """Of an answer, unpacked and with all its pages."""
    concurrency: int = Field(64, ge=1, le=1000)
    limits: Annotated[list[RequestQuota], one_or_many(RequestQuota)] = Field([], max_length=5)
    pauses: list[PauseRule] = Field([], max_length=10)
    retries: int = Field(2, ge=0, le=10)
    backoff: Wait = 0.5
    """Before the first retry. It doubles for each further one."""
    breaker: BreakerSettings = BreakerSettings()
    checks: Conditions = []
    """What every answer of this source must meet."""
    refusals: list[Refusal] = Field([], max_length=10)
    offers: dict[Name, Offer] = Field(min_length=1, max_length=50)
    """By operation."""

    @model_validator(mode="after")
    def _key_has_one_place(self) -> Self:
        key = self.key
        places = [KEY_IN_PATH in self.url, key and key.header, key and key.query]
        if sum(map(bool, places)) != bool(key):
            raise ValueError("a key goes in exactly one of header, query, or {key} in the url")
        _refuse_credentials({**self.headers})
        return self

"""Parts of requests and answers that several routes share."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import Path, Query, Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from matchwire.definitions import D, load_yaml, parse
from matchwire_api.common.paging import MAX_ID

PathId = Annotated[int, Path(ge=0, le=MAX_ID)]
VersionNumber = Annotated[int, Path(ge=0, lt=2**31)]
Revision = Annotated[int, Field(ge=0, lt=2**31, description="As you last read it")]
NoteText = Annotated[str, Field(max_length=1000)]
JsonOrYaml = Annotated[
    dict[str, Any] | str, Field(description="As JSON, or as the text of its YAML")
]
AfterQuery = Annotated[str, Query(description="The last name of the page before")]
UtcDatetime = Annotated[datetime, AfterValidator(lambda at: at.replace(tzinfo=at.tzinfo or UTC))]
LimitQuery = Annotated[int, Query(ge=1, le=1000)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Yaml(Response):
    media_type = "application/yaml"


# FastAPI would describe the body as one string, but YAML is read like JSON.
AS_YAML: dict[str, Any] = {
    "response_class": Yaml,
    "responses": {200: {"content": {Yaml.media_type: {"schema": {"type": "object"}}}}},
}


class Document(Response):
    """A provider's bytes, which no browser may take for a page."""

    media_type = "application/octet-stream"

    def __init__(self, content: bytes, status_code: int = 200) -> None:
        headers = {"Content-Disposition": "attachment", "X-Content-Type-Options": "nosniff"}
        super().__init__(content, status_code, headers)


def definition(kind: type[D], written: dict[str, Any] | str) -> D:
    return parse(kind, load_yaml(written) if isinstance(written, str) else written)

"""What a layout can state about its documents under `read:`."""

import re
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from matchwire.formats.limits import MAX_COLUMNS
from matchwire.formats.text import is_supported_encoding

RECORD_TYPE = "record_type"


class _OptionsModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class FixedColumn(_OptionsModel):
    """One field of a fixed-width line."""

    name: str = Field(min_length=1, description="The name that rules use for this field.")
    start: int = Field(ge=1, description="Position of its first character, counted from 1.")
    width: int = Field(ge=1, description="How many characters it takes.")


class RecordType(_OptionsModel):
    """One kind of line in a fixed-width file."""

    name: str = Field(min_length=1, description="Given to rules as `record_type`.")
    marker: str = Field(
        default="", description="The text that marks such a line. Without it, every line fits."
    )
    at: int = Field(default=1, ge=1, description="Position of the marker, counted from 1.")
    columns: tuple[FixedColumn, ...] = Field(
        default=(), max_length=MAX_COLUMNS, description="The fields of such a line."
    )

    @model_validator(mode="after")
    def _columns_are_distinct(self) -> Self:
        _require_distinct([RECORD_TYPE, *(column.name for column in self.columns)])
        return self


class ReadOptions(_OptionsModel):
    """Settles what a document does not say about itself."""

    encoding: str | None = Field(
        default=None,
        description="The encoding of documents that are not UTF-8 and have no byte order mark, "
        "such as latin-1 or windows-1250.",
    )
    delimiter: str | None = Field(
        default=None,
        description="The character between a table's cells. By default a comma, semicolon, tab "
        "or pipe, whichever the file uses.",
    )
    decimal_mark: Literal[".", ","] | None = Field(
        default=None,
        description="The decimal mark in tables and fixed-width text. By default the one that "
        "the file's own numbers show.",
    )
    sheet: str | None = Field(
        default=None, min_length=1, description="The name of the sheet to read in a workbook."
    )
    columns: tuple[str, ...] = Field(
        default=(),
        max_length=MAX_COLUMNS,
        description="Column names, in order, for a table that has no header row.",
    )
    json_too: bool = Field(
        default=False,
        description="Lets an XML layout also take the same document in its provider's JSON form.",
    )
    record_types: tuple[RecordType, ...] = Field(
        default=(),
        description="The kinds of line in a fixed-width file. A line takes the first that fits.",
    )

    @field_validator("encoding")
    @classmethod
    def _encoding_is_supported(cls, name: str | None) -> str | None:
        if name is not None and not is_supported_encoding(name):
            raise ValueError(
                "expected utf-8, utf-16, utf-16-le, utf-16-be, latin-1, iso-8859-N or windows-125N"
            )
        return name

    @field_validator("delimiter")
    @classmethod
    def _delimiter_is_one_character(cls, delimiter: str | None) -> str | None:
        if delimiter is not None and not re.fullmatch(r'[^"\r\n\0 ]', delimiter):
            raise ValueError(
                'expected one character, not a quote, space or line end; a tab is "\\t"'
            )
        return delimiter

    @field_validator("columns")
    @classmethod
    def _columns_are_distinct(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        _require_distinct([name for name in names if name])
        return names


def _require_distinct(names: list[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise ValueError(f"the column name {name!r} is already taken")
        seen.add(name)

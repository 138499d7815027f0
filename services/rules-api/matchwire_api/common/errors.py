"""Why a request is refused. Each becomes a problem document, and its `detail` is for people."""

from fastapi import HTTPException


class Refused(HTTPException):
    status: int

    def __init__(self, detail: str) -> None:
        super().__init__(self.status, detail)


class Forbidden(Refused):
    status = 403


class NotFound(Refused):
    status = 404


class Conflict(Refused):
    status = 409


class TooLarge(Refused):
    status = 413


class Invalid(Refused):
    status = 422


class TooMany(Refused):
    status = 429

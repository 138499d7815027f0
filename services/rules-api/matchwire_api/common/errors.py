"""Why a request is refused. Each becomes a problem document, and its `detail` is for people."""

from fastapi import HTTPException


class RequestError(HTTPException):
    status: int

    def __init__(self, detail: str) -> None:
        super().__init__(self.status, detail)


class Forbidden(RequestError):
    status = 403


class NotFound(RequestError):
    status = 404


class Conflict(RequestError):
    status = 409


class TooLarge(RequestError):
    status = 413


class Invalid(RequestError):
    status = 422


class TooMany(RequestError):
    status = 429

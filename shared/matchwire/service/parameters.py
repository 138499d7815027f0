"""Refuses query parameters that an endpoint does not have, which FastAPI would ignore."""

from collections.abc import Iterator

from fastapi import HTTPException, Request
from fastapi.dependencies.models import Dependant
from pydantic import BaseModel

from matchwire.definitions import advice

FREE_PARAMETERS = "x-free-query-parameters"
"""In a route's `openapi_extra`: it takes any."""


async def refuse_unknown_parameters(request: Request) -> None:
    """A dependency. Raises a 422 that names the first unknown one."""
    route = request.scope["route"]
    if not request.query_params or (route.openapi_extra or {}).get(FREE_PARAMETERS):
        return
    known = list(_query_parameters(route.dependant))
    for name in (name for name in request.query_params if name not in known):
        hint = advice(name, known) if known else "this endpoint takes none"
        raise HTTPException(422, f'there is no query parameter "{name[:100]}"; {hint}')


def _query_parameters(dependant: Dependant) -> Iterator[str]:
    for parameter in dependant.query_params:
        kind = parameter.field_info.annotation
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            yield from (field.alias or name for name, field in kind.model_fields.items())
        else:
            yield parameter.alias
    for inner in dependant.dependencies:
        yield from _query_parameters(inner)

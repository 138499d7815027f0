"""Prints every route that a service's `main` would serve, hidden and mounted ones too.

It is a program, since the studio can be set up only once in a process.
"""

import json
import sys
from importlib import import_module
from unittest.mock import patch

from fastapi.routing import iter_route_contexts

from matchwire.service.settings import Settings


def routes(listed, prefix=""):
    for route in iter_route_contexts(listed):
        if inner := getattr(route, "routes", None):
            yield from routes(inner, prefix + route.path)
        else:
            for method in sorted(getattr(route, "methods", None) or ["GET"]):
                yield method, prefix + route.path


def of_service(package):
    module = import_module(f"{package}.main")
    with patch.object(module, "run_service") as run:
        module.main(Settings())
    return list(routes(run.call_args.args[0].routes))


if __name__ == "__main__":
    json.dump({package: of_service(package) for package in sys.argv[1:]}, sys.stdout)

"""Starts the three processes of the bare relay."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from benchmarks import peers
from matchwire_cli.local.ports import reserve_port
from tests.system import User


@contextmanager
def bare_relay(user: User) -> Iterator[str]:
    port = reserve_port()
    database = user.stack.env["MATCHWIRE_DATABASE_URL"]
    with ExitStack() as stack:
        stack.callback(port.release)
        for hop, address in (("receive", port.number), ("forward", ""), ("store", database)):
            command = ["-m", f"{__package__}.relay", hop, user.kafka, user.prefix, str(address)]
            process = subprocess.Popen(
                [sys.executable, *command], cwd=peers.ROOT, stdout=subprocess.PIPE
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            assert process.stdout.readline() == b"ready\n"
        yield f"http://127.0.0.1:{port.number}/"

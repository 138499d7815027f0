"""Free TCP ports on loopback."""

import itertools
import random
import socket
from collections.abc import Iterable

from matchwire_cli.local.errors import LocalStackError

LOOPBACK = "127.0.0.1"

# Below the range used for outgoing connections, one of which could take a stopped server's port.
_SPARE_PORTS = range(20_000, 32_000)


class Port:
    """A free TCP port, reserved against other Matchwire processes until it is released.

    A server binds its port seconds after it was chosen, so two stacks starting together would
    choose alike. Holding the UDP port of the same number settles that, and leaves nothing stale.
    """

    def __init__(self, number: int) -> None:
        """Raises `OSError` if the port is busy or reserved."""
        self.number = number
        self._reservation = socket.socket(type=socket.SOCK_DGRAM)
        try:
            self._reservation.bind((LOOPBACK, number))
            socket.create_server((LOOPBACK, number)).close()
        except OSError:
            self.release()
            raise

    def release(self) -> None:
        self._reservation.close()


def reserve_port(preferred: Iterable[int] = ()) -> Port:
    """The first of `preferred` that is free, or else any free port."""
    spare = random.SystemRandom().sample(_SPARE_PORTS, 200)
    for number in itertools.chain(preferred, spare):
        try:
            return Port(number)
        except OSError:
            continue
    raise LocalStackError(f"found no free port on {LOOPBACK}")

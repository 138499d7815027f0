"""A TCP proxy on loopback: a load balancer, and a network that can be cut."""

import asyncio
import itertools
from contextlib import suppress

from matchwire_cli.local.ports import LOOPBACK, reserve_port


class Proxy:
    def __init__(self, ports):
        """`ports` gives the ports of the servers behind it. Connections go to them in turn."""
        self._ports, self._counter = ports, itertools.count()
        self._reserved = reserve_port()
        self.port = self._reserved.number
        self._writers = set()
        self._is_cut, self._cuts = False, 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, LOOPBACK, self.port)
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.close_connections()
        self._reserved.release()

    def close_connections(self):
        for writer in list(self._writers):
            writer.close()

    def cut(self):
        """Drops all bytes without a word. The connections that are open never work again."""
        self._is_cut = True
        self._cuts += 1

    def reconnect(self):
        self._is_cut = False
        self._cuts += 1

    async def _serve(self, reader, writer):
        ports, cuts = list(self._ports()), self._cuts
        first = next(self._counter) % max(1, len(ports))
        for port in ports[first:] + ports[:first]:
            with suppress(OSError):
                far_reader, far_writer = await asyncio.open_connection(LOOPBACK, port)
                self._writers |= {writer, far_writer}
                with suppress(asyncio.CancelledError):
                    await asyncio.gather(
                        self._pass(reader, far_writer, cuts), self._pass(far_reader, writer, cuts)
                    )
                return
        writer.close()

    async def _pass(self, reader, writer, cuts):
        with suppress(OSError):
            while data := await reader.read(2**16):
                if not self._is_cut and cuts == self._cuts:
                    writer.write(data)
                    await writer.drain()
        self._writers.discard(writer)
        writer.close()

"""Strokes while many clients send as much as they can."""

import itertools
import multiprocessing
import socket
import time
from contextlib import suppress

from support.live import Court
from websockets.frames import Opcode

from benchmarks.shared.gallery import Gallery, connect, masked
from benchmarks.shared.inputs import speech
from benchmarks.shared.timing import Row, Rows, Run, delays, spread

CLIENTS, STROKES = 200, 100


def floods(run: Run) -> Rows:
    with Court(run.folder).start() as court, Gallery() as gallery:
        gallery.join(court, "reporter")
        strokes, token = speech(run), court.token("counsel")
        delays(court.writer.write, gallery.settle().wait, itertools.islice(strokes, 500), pause=0)
        headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"
        request = f"GET /v1/hearings/hearing/lines HTTP/1.1\r\n{headers}\r\n".encode()
        for what, through, greeting, data in [
            ("pings with no link", "WebSocket", "", masked(b"", Opcode.PING) * 20_000),
            ("requests for lines", "WebSocket", token, masked(b'{"type":"lines"}') * 50),
            ("requests for lines", "HTTP", None, request),
        ]:
            flood = multiprocessing.get_context("fork").Process(
                target=_flood, args=(court.port, greeting, data), daemon=True
            )
            flood.start()
            time.sleep(1)
            times = delays(court.writer.write, gallery.wait, itertools.islice(strokes, STROKES))
            assert flood.is_alive()
            flood.kill()
            yield Row(f"A stroke in a flood of {what}", through, CLIENTS, "clients", spread(times))


def _flood(port: int, token: str | None, data: bytes) -> None:
    """With no token at all, it is plain HTTP. A client that is cut off comes back."""

    def client() -> socket.socket:
        is_plain = token is None
        made = socket.create_connection(("127.0.0.1", port)) if is_plain else connect(port, token)
        made.setblocking(False)
        return made

    unsent = {client(): b"" for _ in range(CLIENTS)}
    while True:
        time.sleep(0.02)
        for each, rest in list(unsent.items()):
            try:
                with suppress(BlockingIOError):
                    unsent[each] = (rest or data)[each.send(rest or data) :]
                with suppress(BlockingIOError):
                    each.recv(2**20)
            except OSError:
                each.close()
                del unsent[each]
                unsent[client()] = b""

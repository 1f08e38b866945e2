"""Gives orders to the running server, as whoever may write to its data folder."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

import msgspec
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from cantosteno.errors import CantostenoError
from cantosteno.server.access import Grant, Links, viewer_url
from cantosteno.server.config import Config
from cantosteno.server.orders import Close, Strokes
from cantosteno.steno import Stroke

_BATCH = 200  # strokes, which keeps a message under the limit


def in_batches(strokes: Sequence[Stroke]) -> Iterator[Strokes]:
    """The epoch comes from the strokes, so that sending the same ones again adds nothing."""
    keys = [sorted(stroke.keys) for stroke in strokes]
    epoch = sha256(msgspec.json.encode(keys)).hexdigest()[:16]
    for start in range(0, len(keys), _BATCH):
        yield Strokes(epoch, start + 1, keys[start : start + _BATCH])


def send_orders(config: Config, orders: Iterable[Strokes | Close]) -> None:
    """Return once the server has synced them all."""
    links = Links(config.data)
    token = links.create(Grant(config.hearing.name, "admin"))
    page = viewer_url(config.server.host, config.server.port, "").removesuffix("#")
    try:
        with connect(f"ws{page.removeprefix('http')}feed", proxy=None) as socket:
            socket.send(msgspec.json.encode({"token": token}), text=True)
            for order in orders:
                socket.send(msgspec.json.encode(order), text=True)
                while msgspec.json.decode(socket.recv())["type"] not in ("saved", "closed"):
                    pass
    except (OSError, WebSocketException) as error:
        raise CantostenoError(f"the hearing's server at {page} did not answer: {error}") from None
    finally:
        links.revoke(token)

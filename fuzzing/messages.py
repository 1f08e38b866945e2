"""What viewers, agents and relays send. Each is refused, or carried out at a real hearing."""

import asyncio
import tempfile
from contextlib import suppress

import atheris
import msgspec
from running import fuzz

with atheris.instrument_imports(include=["cantosteno"]):
    from cantosteno.clock import written_date
    from cantosteno.decoders.domain import Domains
    from cantosteno.decoders.model import Model
    from cantosteno.errors import CantostenoError
    from cantosteno.record.settings import Settings
    from cantosteno.server.api.shared.feeds import ServerFeeds
    from cantosteno.server.config import Config
    from cantosteno.server.feed.client_messages import read_greeting
    from cantosteno.server.feed.socket_handler import Conversation
    from cantosteno.server.hearings.live_hearing import Shared
    from cantosteno.server.hearings.registry import HearingRegistry
    from cantosteno.server.ingest.agents import _Agents
    from cantosteno.server.ingest.local_writer import keep_writer
    from cantosteno.server.links import Link, id_of
    from cantosteno.server.net.settings import ServerSection
    from cantosteno.steno import Bookmark
    from cantosteno.transport.agent_channel import AgentBatch, AgentChannel, SpoolEntry, new_key
    from cantosteno.transport.cipher import KEY_SIZE, Cipher, read_key
    from cantosteno.transport.relay_channel import RelayRequest, ServersChannel

SEEDS = [
    {"token": "abc", "hearing": "case", "older": False},
    {"type": "lines", "at": 100000, "page": 1, "before": 2, "after": 200, "request": 7},
    {"type": "strokes", "epoch": "12345678", "first": 1, "strokes": [["T-", "A-"], ["*"], ["X1"]]},
    {"type": "keyboard", "open": True, "browser": "12345678"},
    {"type": "kept", "unsent": False},
    {"type": "port", "job": "poll", "state": "open", "writer": "12345678", "held_ms": 5},
    {"type": "bytes", "writer": "12345678", "epoch": "12345678", "first": 3, "protocol": "procat"}
    | {"place": '[1,2,[1,true,["CA==",false,[0,0],""]]]'}
    | {"chunks": [{"event": "bytes", "time": 7, "bytes": "4008ff"}]},
    AgentBatch(
        "abc",
        None,
        [SpoolEntry(("epoch", 10**12), 3, ("S-",), None, Bookmark("a", 4, "b"))],
        "open",
    ),
    AgentBatch("abc", ("epoch", 1), [SpoolEntry(("epoch", 2), 3, (), "damage")], "open", 10**12),
    {"unknown": msgspec.Raw(b"[" * 2000 + b"]" * 2000)},
    RelayRequest("abc", ("stream", 1), ["case"]),
]

folder, loop = tempfile.TemporaryDirectory(prefix="cantosteno-fuzzing-"), asyncio.new_event_loop()
config = Config(ServerSection(data=folder.name))
court = HearingRegistry(
    Shared(config, Domains(Model(fast=True)), None, asyncio.Lock(), keep_writer)
)
sitting = loop.run_until_complete(court.create("default", Settings()))
link = Link("0" * 32, sitting.name, "reporter", "", True, 0)
conversation = Conversation(ServerFeeds(court), sitting.reader("reporter"), link, sitting.name)
agents_key, relays = new_key(), ServersChannel(new_key())
agents, as_agent = AgentChannel(agents_key), Cipher(read_key(agents_key), "up")
as_relay = Cipher(read_key(relays.key, 2 * KEY_SIZE)[:KEY_SIZE], "up")


async def take(batch: AgentBatch) -> None:
    await _Agents(court)._take(sitting, "agent", batch)
    await asyncio.wait_for(sitting._recorder.synced(), 2)
    written_date(sitting._core.history.time)


def check(data: bytes) -> None:
    if batch := agents.decrypt(as_agent.encrypt(data), AgentBatch):
        loop.run_until_complete(take(batch))
    relays.read_request(as_relay.encrypt(data))
    text = data.decode(errors="replace")  # The WebSocket layer lets only UTF-8 through.
    id_of(read_greeting(text).token)
    with suppress(CantostenoError):
        loop.run_until_complete(conversation.answer(text, msgspec.json.encode))


fuzz(check, map(msgspec.json.encode, SEEDS))

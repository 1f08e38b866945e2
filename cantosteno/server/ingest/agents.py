"""Takes the strokes that agents send. transport/agent_channel.py has the rules."""

import asyncio
import logging
import re
from contextlib import suppress
from pathlib import Path

import aiomqtt

from cantosteno.clock import uptime
from cantosteno.errors import CantostenoError, explain, log_fault
from cantosteno.files import make_private_folder, replacing
from cantosteno.hearing import core
from cantosteno.record.events import Origin
from cantosteno.record.state.timeline import Written
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.steno import LONGEST_RECESS_MS, Gap, Signal, Stroke, Unbroken
from cantosteno.transport.agent_channel import (
    TO_SERVERS,
    AgentBatch,
    AgentChannel,
    Answer,
    SpoolEntry,
    new_key,
)
from cantosteno.transport.broker import Broker

logger = logging.getLogger(__name__)

_SILENCE_SECONDS = 5
_STALE_MS = 2000


def pair(data: Path, hearing: str) -> str:
    """Make a key for one agent at this hearing. Deleting its file revokes it."""
    key = new_key()
    path = _key_path(data, AgentChannel(key).name)
    make_private_folder(path.parent)
    with replacing(path) as unfinished:
        unfinished.write_text(f"{hearing}\n{key}\n")
    return key


async def follow_agents(broker: Broker, registry: HearingRegistry) -> None:
    await broker.run(TO_SERVERS, _Agents(registry).converse)


class _Agents:
    def __init__(self, registry: HearingRegistry) -> None:
        self._registry = registry
        self._watchdogs: dict[str, asyncio.TimerHandle] = {}
        # By agent: how far its clock seems behind ours, and any doubtful new figure with its time.
        self._lags: dict[str, tuple[int, int, int]] = {}
        self._waiting: dict[
            str, AgentBatch
        ] = {}  # the newest from each agent that is being answered

    async def converse(self, client: aiomqtt.Client) -> None:
        """Each agent is answered apart, so that one hearing's disk holds up no other's."""
        self._waiting.clear()
        async with asyncio.TaskGroup() as tasks:
            async for message in client.messages:
                hearing, channel = self._paired(message.topic.value.split("/")[2])
                if channel and (batch := channel.decrypt(message.payload, AgentBatch)):
                    if channel.name not in self._waiting:
                        tasks.create_task(self._answer(client, hearing, channel))
                    self._waiting[channel.name] = batch
                await asyncio.sleep(0)  # A flood on the broker must not starve the viewers.

    def _paired(self, name: str) -> tuple[str, AgentChannel | None]:
        if re.fullmatch("[0-9a-f]{32}", name):
            with suppress(OSError, ValueError, CantostenoError):  # Its file is gone, or damaged.
                hearing, key = _key_path(self._registry.config.data, name).read_text().split()
                return hearing, AgentChannel(key)
        return "", None

    async def _answer(self, client: aiomqtt.Client, hearing: str, channel: AgentChannel) -> None:
        answered = None
        try:
            while (batch := self._waiting[channel.name]) is not answered:
                live = await self._registry.hearing(hearing)
                source, answered = f"agent {channel.name}", batch
                if self._is_fresh(source, batch):
                    answer = await self._take(live, source, batch)
                    await client.publish(channel.topic(Answer), channel.encrypt(answer))
        except (CantostenoError, OSError) as error:
            logger.error("An agent's strokes wait for hearing %s: %s", hearing, explain(error))
        except aiomqtt.MqttError:
            raise  # The connection is made again.
        except Exception as error:  # It would end the whole server.
            log_fault("Answering an agent", error)
        finally:
            del self._waiting[channel.name]

    async def _take(self, live: LiveHearing, source: str, batch: AgentBatch) -> Answer:
        self._watch(live, source, batch)
        accepted = not batch.after or live.has_received(Origin(source, *batch.after))
        # Going by how long each waited makes the laptop's clock, right or wrong, not matter.
        offset = live.clock.now() - batch.time
        items = [_received(entry, offset) for entry in batch.entries if accepted]
        await live.ingest(core.Batch(live.name, source, items), is_unbroken=accepted)

        latest, bookmark, _ = live.position_of(source)
        if accepted:
            last = batch.entries[-1].place if batch.entries else batch.after
        else:
            origin = latest.origin if latest else None
            last = (origin.epoch, origin.sequence) if origin else None
        is_recent = latest and live.clock.now() - latest.time < LONGEST_RECESS_MS
        is_closed = live.summary.state == "closed"
        return Answer(batch.challenge, accepted, last, bookmark if is_recent else None, is_closed)

    def _is_fresh(self, source: str, batch: AgentBatch) -> bool:
        """A batch that the broker has held up would make its strokes seem later than they were.

        It is passed over, and the agent sends another. If later ones are as far behind, it is the
        laptop's clock that has been put back.
        """
        arrived = uptime()
        lag = arrived - batch.time
        usual, doubted, doubted_at = self._lags.get(source, (lag, 0, 0))
        if lag - usual > _STALE_MS and abs(lag - doubted) > _STALE_MS // 4:
            self._lags[source] = usual, lag, arrived
            return False
        if lag - usual > _STALE_MS and arrived - doubted_at < _STALE_MS // 2:
            return False
        self._lags[source] = lag, 0, 0
        return True

    def _watch(self, live: LiveHearing, source: str, batch: AgentBatch) -> None:
        live.report_writer(source, batch.writer)
        if source in self._watchdogs:
            self._watchdogs[source].cancel()
        self._watchdogs[source] = asyncio.get_running_loop().call_later(
            _SILENCE_SECONDS, live.report_writer, source, "absent"
        )


def _received(entry: SpoolEntry, offset: int) -> core.Received:
    """`offset` turns the agent's times into the hearing's."""
    signal: Signal | None = Stroke.of(entry.keys) if entry.keys else entry.gap and Gap(entry.gap)
    written = Written(entry.time + offset - entry.leeway, entry.time + offset)
    return core.Received(
        *entry.place, Unbroken() if entry.unbroken else signal, entry.bookmark, written
    )


def _key_path(data: Path, name: str) -> Path:
    return data / "agents" / f"{name}.key"

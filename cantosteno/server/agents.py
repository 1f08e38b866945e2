"""The server's end of its agents' channels. devices/agent/channel.py has the rules."""

import asyncio
import re
from pathlib import Path

import aiomqtt

from cantosteno.clock import now
from cantosteno.devices.agent.broker import Broker
from cantosteno.devices.agent.channel import TO_SERVERS, Answer, Batch, Channel, Entry, new_key
from cantosteno.devices.parser import Signal
from cantosteno.files import make_private_folder, replacing
from cantosteno.record.events import Origin
from cantosteno.server.config import Config
from cantosteno.server.sitting import Sitting
from cantosteno.steno import LONGEST_RECESS_MS, Gap, Stroke

_SILENCE_SECONDS = 5


def pair(config: Config) -> str:
    """Make a key for one agent at this hearing. Deleting its file revokes it."""
    key = new_key()
    path = _key_path(config, Channel(key).name)
    make_private_folder(path.parent)
    with replacing(path) as unfinished:
        unfinished.write_text(key)
    return key


async def follow_agents(broker: Broker, sitting: Sitting) -> None:
    await broker.run(TO_SERVERS, _Agents(sitting).converse)


class _Agents:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._history = sitting, sitting.hearing.history
        self._watchdogs: dict[str, asyncio.TimerHandle] = {}

    async def converse(self, client: aiomqtt.Client) -> None:
        async for message in client.messages:
            channel = self._channel(message.topic.value.split("/")[2])
            if channel and (batch := channel.unseal(message.payload, Batch)):
                answer = await self._take(f"agent {channel.name}", batch)
                await self._sitting.recorder.synced()
                await client.publish(channel.topic(Answer), channel.seal(answer))
            await asyncio.sleep(0)  # A flood on the broker must not starve the viewers.

    def _channel(self, name: str) -> Channel | None:
        path = _key_path(self._sitting.config, name)
        is_paired = re.fullmatch("[0-9a-f]{32}", name) and path.is_file()
        return Channel(path.read_text()) if is_paired else None

    async def _take(self, source: str, batch: Batch) -> Answer:
        self._watch(source, batch)
        accepted = not batch.after or self._history.has_received(Origin(source, *batch.after))
        for entry in batch.entries if accepted else ():
            action = self._sitting.action(Origin(source, *entry.place), time=entry.time)
            self._sitting.receive(action, _signal(entry), entry.bookmark)
            await asyncio.sleep(0)

        latest = self._history.latest.get(source)
        if accepted:
            last = batch.entries[-1].place if batch.entries else batch.after
        else:
            origin = latest.origin if latest else None
            last = (origin.epoch, origin.sequence) if origin else None
        is_recent = latest and now() - latest.time < LONGEST_RECESS_MS
        bookmark = self._history.bookmarks.get(source) if is_recent else None
        return Answer(batch.challenge, accepted, last, bookmark, self._history.is_closed)

    def _watch(self, source: str, batch: Batch) -> None:
        self._sitting.report_writer(source, batch.writer)
        if source in self._watchdogs:
            self._watchdogs[source].cancel()
        self._watchdogs[source] = asyncio.get_running_loop().call_later(
            _SILENCE_SECONDS, self._sitting.report_writer, source, "absent"
        )


def _signal(entry: Entry) -> Signal | None:
    return Stroke.of(entry.keys) if entry.keys else entry.gap and Gap(entry.gap)


def _key_path(config: Config, name: str) -> Path:
    return config.data / "agents" / config.hearing.name / f"{name}.key"

"""Spools what the writer sends, and keeps the server up with the spool."""

import asyncio
import contextlib
import itertools
import logging
import secrets
import sqlite3
from collections import deque
from pathlib import Path

import aiomqtt

from cantosteno.agent.config import AgentConfig
from cantosteno.agent.spool import Spool
from cantosteno.clock import now
from cantosteno.devices.link import WriterLink
from cantosteno.devices.protocols.catalogue import DIALECTS
from cantosteno.devices.receiver import Receiver, keep_backlog
from cantosteno.errors import blaming
from cantosteno.steno import LONGEST_RECESS_MS, Bookmark, Gap, Signal, Stroke, Unbroken
from cantosteno.transport.agent_channel import (
    MOST_ENTRIES,
    AgentBatch,
    AgentChannel,
    Answer,
    SpoolEntry,
)
from cantosteno.transport.broker import Broker
from cantosteno.writers import LinkState

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5
_HEARTBEAT_SECONDS = 1.5
_SECONDS_TO_ASK_THE_SERVER = 3.0


class Agent(Receiver):
    def __init__(self, config: AgentConfig) -> None:
        self._config, self._broker = config, Broker(config.broker)
        with blaming("agent.key"):
            self._channel = AgentChannel(config.agent.key)
        self._spool = Spool(Path(config.agent.data, "spools", f"{self._channel.name}.sqlite"))
        # With a new epoch for each run, even a spool from a backup never reuses a number.
        self._epoch, self._sequence = secrets.token_hex(8), itertools.count(1)
        self._unsaved: list[SpoolEntry] = []
        self._writer: LinkState = "absent"
        self._is_saving = True
        self._bookmark: Bookmark | None = None
        self._overdue = False  # What the writer gained in a long stop has yet to be set aside.
        self._news, self._to_save = asyncio.Event(), asyncio.Event()
        self._first_answer: asyncio.Future[Answer] = asyncio.Future()
        self._challenges: deque[str] = deque(maxlen=64)
        self._server_has = self._spool.size  # A guess, which the first answer puts right.

    async def run(self) -> None:
        """Until cancelled, or until the hearing is closed and the server has everything."""
        with contextlib.closing(self._spool):
            try:
                async with asyncio.TaskGroup() as tasks:
                    endless = [tasks.create_task(c) for c in (self._read(), self._keep_saving())]
                    await self._broker.run(self._channel.topic(Answer), self._converse)
                    for task in endless:
                        task.cancel()
            except asyncio.CancelledError:
                if not self._overdue:  # A new parting would make that stop look short.
                    self.on_signal(None, self._bookmark, parting=True)
                raise
            finally:
                saved = self._save()
            delivered = saved and self._server_has == self._spool.size
        if delivered:
            self._spool.path.unlink()
        logger.info("The hearing is closed. The spool is %s.", "deleted" if delivered else "kept")

    def on_signal(
        self,
        signal: Signal | None,
        bookmark: Bookmark | None,
        leeway: int = 0,
        parting: bool = False,
    ) -> None:
        keys = tuple(sorted(signal.keys)) if isinstance(signal, Stroke) else ()
        gap = signal.cause if isinstance(signal, Gap) else None
        if bookmark:
            self._bookmark, self._overdue = bookmark, False
        place = self._epoch, next(self._sequence)
        is_proof = isinstance(signal, Unbroken)
        self._unsaved.append(
            SpoolEntry(place, now(), keys, gap, bookmark, parting, leeway, is_proof)
        )
        self._to_save.set()

    def on_state(self, state: LinkState) -> None:
        self._writer = state
        self._news.set()

    def on_backlog(self, strokes: list[Stroke]) -> None:
        keep_backlog(strokes, Path(self._config.agent.data))

    async def _read(self) -> None:
        if self._config.writer.protocol not in DIALECTS:
            await WriterLink(self._config.writer, self, was_away=True).run()
        if marked := [e for e in self._spool.after(self._spool.size - 2, 2) if e.bookmark]:
            last = marked[-1]
            self._bookmark = last.bookmark
            self._overdue = last.parting and now() - last.time > LONGEST_RECESS_MS
        else:  # If this agent was reinstalled, the server knows where the last one got to.
            await asyncio.wait([self._first_answer], timeout=_SECONDS_TO_ASK_THE_SERVER)
            if self._first_answer.done():
                self._bookmark = self._first_answer.result().bookmark
        await WriterLink(self._config.writer, self, self._bookmark, self._overdue).run()

    async def _keep_saving(self) -> None:
        while await self._to_save.wait():
            self._to_save.clear()
            if not self._save():
                await asyncio.sleep(_RETRY_SECONDS)
                self._to_save.set()

    def _save(self) -> bool:
        try:
            self._spool.append(self._unsaved)
        except sqlite3.Error as error:
            if self._is_saving:
                logger.error("Strokes are NOT being saved, and are held in memory: %s", error)
            self._is_saving = False
        else:
            self._is_saving = True
            self._unsaved.clear()
        self._news.set()
        return self._is_saving

    async def _converse(self, client: aiomqtt.Client) -> None:
        """One batch is in flight at a time. Whatever is written meanwhile goes in the next."""
        answering = None
        while True:
            self._news.clear()
            answer = await self._exchange(client)
            if (answer is not None) != answering:
                answering = answer is not None
                logger.warning("The server %s", "answers" if answering else "does not answer")
            if answer is None:
                continue
            if not self._first_answer.done():
                self._first_answer.set_result(answer)
            self._server_has = self._spool.number_of(answer.last)
            if answer.accepted and self._server_has == self._spool.size:
                if answer.closed and not self._unsaved:
                    return
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_HEARTBEAT_SECONDS):
                        await self._news.wait()

    async def _exchange(self, client: aiomqtt.Client) -> Answer | None:
        known = self._spool.after(self._server_has - 1, 1) if self._server_has else []
        entries = self._spool.after(self._server_has, MOST_ENTRIES)
        after = known[0].place if known else None
        state: LinkState = self._writer if self._is_saving else "failed"
        batch = AgentBatch(self._challenge(), after, entries, state, now())
        await client.publish(self._channel.topic(AgentBatch), self._channel.encrypt(batch))
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_HEARTBEAT_SECONDS):
                async for message in client.messages:
                    answer = self._channel.decrypt(message.payload, Answer)
                    if answer and answer.challenge in self._challenges:
                        self._challenges.clear()
                        return answer
        return None

    def _challenge(self) -> str:
        """Those not yet answered stay good, so that a slow server still makes progress."""
        self._challenges.append(secrets.token_hex(8))
        return self._challenges[-1]

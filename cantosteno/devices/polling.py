"""Follows a polled writer's file, so that each stroke is passed on once, in order."""

import asyncio
import itertools
import secrets
from hashlib import sha256
from math import inf

from cantosteno.clock import uptime
from cantosteno.devices.ports.streams import Port
from cantosteno.devices.protocols.dialect import MOST_DATA, Dialect, PollRequest, Refusal, Reply
from cantosteno.devices.receiver import Receiver
from cantosteno.devices.states import LinkError
from cantosteno.steno import UNKNOWN_LEEWAY, Bookmark, Gap, Signal, Stroke, Unbroken

_BUSY_POLL_SECONDS, _IDLE_POLL_SECONDS = 0.03, 0.2
_POLLS_BEFORE_IDLE = 60
_TRIES = 3
_LIVE_MS = 1000  # A stroke that is read within this long of its writing counts as written now.
# A file is recognised by its bytes just before the bookmark: a day's file takes minutes to send.
_WINDOW = 128
_FEW_STROKES = 16  # more than anyone writes between two attempts to open the file


class _RefusedError(Exception):
    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


class _RecountError(Exception):
    """A reply was lost, and the writer may have moved on without us."""

    def __init__(self, data: bytes = b"") -> None:
        self.data = data  # of the reply that did come


class _Conversation:
    """One request at a time, sent again if its reply is damaged or does not come."""

    def __init__(self, dialect: Dialect, port: Port, receiver: Receiver) -> None:
        self._dialect, self._port, self._receiver = dialect, port, receiver
        self._sequences = itertools.count()
        self.resent = False

    async def ask(self, offset: int | None = None) -> Reply:
        request = PollRequest(next(self._sequences) % self._dialect.sequences, offset)
        for attempt in range(_TRIES):
            self.resent = attempt > 0
            await self._port.write(self._dialect.encode_request(request))
            if reply := await self._reply_to(request):
                return reply
        raise LinkError("silent")

    async def _reply_to(self, request: PollRequest) -> Reply | None:
        clock, buffer = asyncio.get_running_loop().time, bytearray()
        deadline = clock() + self._dialect.patience
        while clock() < deadline and (data := await self._port.read(deadline - clock())):
            buffer += data
            while reply := self._dialect.take_reply(buffer):
                if reply.sequence == request.sequence:
                    if reply.data:
                        self._receiver.on_bytes(reply.data)
                    return reply
        return None


class Poller:
    """It outlives each connection. With `overdue`, what follows the bookmark is only backlog."""

    def __init__(
        self, dialect: Dialect, receiver: Receiver, bookmark: Bookmark | None, overdue: bool
    ) -> None:
        self._dialect, self._receiver = dialect, receiver
        self._bookmark, self._overdue = bookmark, overdue
        self._window = b""  # the bytes just before the bookmark
        self._may_have_missed = False
        self._ignores_offsets = False  # It gives whatever is next, and starts again when reopened.
        self._drained_at: int | None = None  # when the writer last had nothing more

    async def follow(self, port: Port) -> None:
        await asyncio.sleep(self._dialect.warm_up)
        self._conversation, was_refused = _Conversation(self._dialect, port, self._receiver), False
        self._may_have_missed = bool(self._bookmark and self._bookmark.offset and not self._overdue)
        while True:
            try:
                await self._open()
                unread, was_refused = await self._find_place(was_refused), False
                await self._read_on(unread)
            except _RecountError:
                self._may_have_missed = True
            except _RefusedError as error:
                was_refused, self._drained_at = True, uptime()
                self._receiver.on_state("open")
                if error.refusal == "no-file" and not self._is_at_start():
                    self._adopt(b"")
                await asyncio.sleep(_IDLE_POLL_SECONDS)

    async def _find_place(self, was_refused: bool) -> bytes:
        """Set the bookmark in the open file, and return what has been read beyond it."""
        bookmark = self._bookmark
        start = max(0, bookmark.offset - _WINDOW) if bookmark else 0
        if start and not self._ignores_offsets:
            if self._recognises(head := await self._read_to_end(start, enough=_WINDOW)):
                return self._resume(head + await self._read_to_end(start + len(head)))
            await self._open()
        content = await self._read_whole(start)
        if bookmark and self._recognises(content[start:]):
            self._ignores_offsets |= start > 0 and self._dialect.may_ignore_offsets
            return self._resume(content[start:])

        if was_refused and len(content) <= _FEW_STROKES * self._dialect.record_size:
            self._adopt(b"")  # The file has begun while we watched, so all of it is live.
            return content
        return self._adopt(content)

    def _resume(self, from_window: bytes) -> bytes:
        assert self._bookmark
        size, self._may_have_missed = min(_WINDOW, self._bookmark.offset), False
        self._window, unread = from_window[:size], from_window[size:]
        if self._overdue:
            return self._set_aside(unread)
        self._pass_on(Unbroken(), None)
        return unread

    def _recognises(self, from_window: bytes | bytearray) -> bool:
        assert self._bookmark
        return _digest(from_window[: min(_WINDOW, self._bookmark.offset)]) == self._bookmark.digest

    def _is_at_start(self) -> bool:
        return self._bookmark is not None and not self._bookmark.offset and not self._overdue

    def _adopt(self, backlog: bytes) -> bytes:
        """Start on a file that we have not seen before."""
        if self._may_have_missed:
            self._pass_on(Gap("outage"), None)
        self._bookmark = Bookmark(secrets.token_hex(8), 0, _digest(b""))
        # Until the backlog is safely set aside, it must not pass for strokes to recover.
        self._window, self._may_have_missed, self._overdue = b"", False, True
        return self._set_aside(backlog)

    def _set_aside(self, backlog: bytes) -> bytes:
        records, rest = self._split(backlog)
        signals = map(self._dialect.decode_record, records)
        if strokes := [signal for signal in signals if isinstance(signal, Stroke) and signal.keys]:
            self._receiver.on_backlog(strokes)
            self._receiver.on_signal(Gap("joined"), None)
        self._receiver.on_signal(None, self._advance(b"".join(records)))
        self._overdue, self._drained_at = False, uptime()
        return rest

    def _pass_on(self, signal: Signal | None, bookmark: Bookmark | None) -> None:
        unheard = UNKNOWN_LEEWAY if self._drained_at is None else uptime() - self._drained_at
        self._receiver.on_signal(signal, bookmark, unheard if unheard > _LIVE_MS else 0)

    async def _read_on(self, unread: bytes) -> None:
        self._receiver.on_state("open")
        empty_polls = 0
        while True:
            records, unread = self._split(unread)
            for record in records:
                signal = self._dialect.decode_record(record)
                self._pass_on(signal if any(signal) else None, self._advance(record))
            assert self._bookmark
            asked_at = uptime()
            data = await self._read(self._bookmark.offset + len(unread))
            unread, empty_polls = unread + data, 0 if data else empty_polls + 1
            if empty_polls:
                self._drained_at = asked_at
                is_idle = empty_polls > _POLLS_BEFORE_IDLE
                await asyncio.sleep(_IDLE_POLL_SECONDS if is_idle else _BUSY_POLL_SECONDS)

    def _split(self, data: bytes) -> tuple[list[bytes], bytes]:
        size = self._dialect.record_size
        whole = len(data) // size * size
        return [data[start : start + size] for start in range(0, whole, size)], data[whole:]

    def _advance(self, data: bytes) -> Bookmark:
        assert self._bookmark
        self._window = (self._window + data)[-_WINDOW:]
        file, offset, _ = self._bookmark
        self._bookmark = Bookmark(file, offset + len(data), _digest(self._window))
        return self._bookmark

    async def _open(self) -> None:
        if refusal := (await self._conversation.ask()).refusal:
            raise _RefusedError(refusal)

    async def _read(self, offset: int) -> bytes:
        reply = await self._conversation.ask(offset)
        if reply.refusal:
            raise _RefusedError(reply.refusal)
        if self._conversation.resent and self._dialect.may_ignore_offsets and self._bookmark:
            raise _RecountError(reply.data)
        return reply.data

    async def _read_to_end(self, start: int, enough: float = inf) -> bytes:
        await self._read_into(content := bytearray(), start, enough)
        return bytes(content)

    async def _read_whole(self, window_start: int) -> bytes:
        """On a writer that ignores offsets, a lost reply leaves a block out.

        That matters only from the window on, so an earlier loss does not start the reading again.
        """
        content, most_lost = bytearray(), 0
        while True:
            try:
                await self._read_into(content, 0)
                break
            except _RecountError as error:
                content += error.data
                most_lost += (_TRIES - 1) * MOST_DATA
                if len(content) + most_lost > window_start:
                    raise
        if not most_lost:
            return bytes(content)
        sizes = range(0, most_lost + 1, MOST_DATA)
        fitting = [lost for lost in sizes if self._recognises(content[window_start - lost :])]
        if len(fitting) != 1:
            raise _RecountError
        return bytes(fitting[0]) + content  # The padding puts the window back in its place.

    async def _read_into(self, content: bytearray, start: int, enough: float = inf) -> None:
        try:
            while len(content) < enough and (data := await self._read(start + len(content))):
                content += data
                if len(content) > MOST_DATA:
                    self._receiver.on_state("catching-up")
        except _RefusedError as error:
            if error.refusal != "closed":
                raise


def _digest(window: bytes | bytearray) -> str:
    return sha256(window).hexdigest()[:16]

"""A link on its own thread, with everything that it reports written down."""

import asyncio
import threading
from contextlib import suppress

from cantosteno.devices.link import WriterLink
from cantosteno.devices.receiver import Receiver
from cantosteno.steno import STANDARD_KEYS, Gap, Stroke, Unbroken
from cantosteno.writers import WriterSettings
from support.live import eventually


def numbered(number):
    """A different stroke for each number, so that a loss or a repeat shows."""
    bits = (number + 1) * 2654435761 % 2**21
    return Stroke.of(key for bit, key in enumerate(STANDARD_KEYS[1:22]) if bits >> bit & 1)


class Bench(Receiver):
    def __init__(self, port, protocol="gemini-pr", bookmark=None, overdue=False):
        self.signals, self.states, self.backlog, self.bookmark = [], [], [], bookmark
        self._link = WriterLink(WriterSettings(str(port), protocol), self, bookmark, overdue)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self._link.run())
        self.thread = threading.Thread(target=self._run)
        self.thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._task.cancel)
        self.thread.join()

    def _run(self):
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._task)
        self._loop.run_until_complete(self._loop.shutdown_default_executor())
        self._loop.close()

    def on_signal(self, signal, bookmark, leeway=0):
        self.signals += [signal] if signal and signal != Unbroken() else []
        self.bookmark = bookmark or self.bookmark

    def on_state(self, state):
        self.states.append(state)

    def on_backlog(self, strokes):
        self.backlog += map(str, strokes)

    @property
    def strokes(self):
        return [str(signal) for signal in self.signals if isinstance(signal, Stroke)]

    @property
    def story(self):
        return [s.cause if isinstance(s, Gap) else str(s) for s in self.signals]

    def until_state(self, state):
        eventually(lambda: self.states[-1:] == [state])

    def until_strokes(self, count):
        eventually(lambda: len(self.strokes) >= count)
        return self.strokes


def play(machine, notation):
    machine.play(map(Stroke.parse, notation.split()), per_minute=60_000)


def write_unheard(machine, notation):
    for stroke in notation.split():
        machine.write(Stroke.parse(stroke))

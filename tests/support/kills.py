"""Kills a server at random while a reporter and an editor work, and checks what it answered for."""

import http.client
import itertools
import signal
import threading
import time
from contextlib import suppress

from cantosteno.record.events import Edited, Stroked
from cantosteno.record.store.reading import read_events

_CUT_OFF = (OSError, http.client.HTTPException)


class Ordeal:
    """Each kill is followed by a start, and by whatever had no answer being sent again."""

    def __init__(self, court, strokes, dice):
        self._court, self._dice = court.start(), dice
        self._reporter, self._editor = court.api("reporter"), court.api("editor")
        self._coming = (sorted(stroke.keys) for stroke in itertools.cycle(strokes))
        self._unanswered, self._keys = [], map(str, itertools.count())
        self.strokes, self.edits, self.recoveries = [], {}, []  # the first two were acknowledged
        self._write()
        self._target = self._editor("GET", "lines")["lines"][0]["tokens"][0]["id"]
        self._edit()

    def kill(self):
        work = [
            threading.Thread(target=_until_cut_off, args=[f]) for f in (self._write, self._edit)
        ]
        for thread in work:
            thread.start()
        time.sleep(self._dice.uniform(0, 0.15))
        self._court.stop(signal.SIGKILL)
        killed = time.perf_counter()
        for thread in work:
            thread.join()
        if self._dice.random() < 0.1:  # Recovery itself must be safe to interrupt.
            self._court.spawn()
            time.sleep(self._dice.uniform(0.5, 1) * min(self.recoveries, default=1))
            self._court.stop(signal.SIGKILL)
            killed = time.perf_counter()
        self._court.start()
        self._write()
        self.recoveries.append(time.perf_counter() - killed)

    def check(self):
        events = list(read_events(self._court.record))
        assert [list(e.keys) for e in events if isinstance(e, Stroked)] == self.strokes
        stored = {e.number: e.origin.epoch for e in events if isinstance(e, Edited)}
        assert self.edits.items() <= stored.items()

    def _write(self):
        batch = self._unanswered = self._unanswered or [next(self._coming), next(self._coming)]
        order = {"epoch": "an ordeal", "first": len(self.strokes) + 1, "strokes": batch}
        self._reporter("POST", "strokes", order)
        self.strokes, self._unanswered = self.strokes + batch, []

    def _edit(self):
        key = next(self._keys)
        edit = {"first": self._target, "last": self._target, "seen": 2**40, "text": key[-1]}
        self.edits[self._editor("POST", "edits", edit, {"Idempotency-Key": key})["event"]] = key


def _until_cut_off(step):
    with suppress(*_CUT_OFF):
        while True:
            step()

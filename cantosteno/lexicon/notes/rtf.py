r"""The strokes of an RTF/CRE transcript. Its words are not read, since the strokes are translated.

    {\*\cxt 10:02:44:15}{\*\cxs TPAT/KWUPB}words

A timecode ends in frames, and has no date. Case CATalyst leaves out the hour and the minute
while they stay the same. Our own export gives the date in a group of its own, and so too
each stroke that stands for something done on a screen, such as a seal.
"""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.dictionaries.rtf_tokens import RtfToken, RtfTokenizer
from cantosteno.lexicon.layout import KeyLayout
from cantosteno.lexicon.notes.logs import strokes_in
from cantosteno.lexicon.notes.note import Note, UndatedError, on_line, time_of
from cantosteno.text import half_width

DATE_WORD = "cantostenodate"
IMPLIED_WORD = "cantostenoimplied"
FRAMES = 30  # in a second, unless the file says otherwise
_GROUPS = ("cxs", "cxt", DATE_WORD, IMPLIED_WORD)
_TIMECODE = re.compile(r"[0-9]{1,3}(?::[0-9]{1,3}){0,3}")
_HALF_A_DAY = timedelta(hours=12)


class RtfNotes:
    """`day` is the date of the first timecode, for a file that gives none."""

    def __init__(self, layout: KeyLayout, day: date | None) -> None:
        self._layout, self._day = layout, day
        self.is_undated = False  # It has timecodes, and only `day` has dated them.
        self._has_date = self._has_ended = self._is_cancelled = False
        self._depth, self._frames = 0, FRAMES
        self._group, self._text = "", ""  # the one that is being read
        self._fields: list[int] = []  # of the last timecode
        self._moment: datetime | None = None

    def read(self, data: bytes, encoding: str | None) -> Iterator[Note]:
        with on_line(1):
            tokenizer = RtfTokenizer(data, encoding)
        lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", tokenizer.source)
        for number, line in enumerate(lines, 1):
            with on_line(number):
                for token in tokenizer.tokens(line):
                    yield from self._take(token)
        with on_line(len(lines)):
            if not self._has_ended:
                raise CantostenoError("the file is cut short: it ends with a { still open")

    def _take(self, token: RtfToken) -> list[Note]:
        if self._has_ended:
            if token.kind != "text" or token.value.strip("\0\x1a\ufeff").strip():
                raise CantostenoError("there is more after the } that ends the file")
        elif self._group and token.kind == "text":
            self._text += token.value
        elif self._group and token.kind != "close":
            raise CantostenoError(rf"its \{self._group} group has more than plain text")
        elif token.kind == "word":
            self._take_word(token)
        elif token.kind == "open":
            self._depth += 1
        elif token.kind == "close":
            self._depth -= 1
            self._has_ended = not self._depth
            group, self._group = self._group, ""
            return self._take_group(group, half_width(self._text).strip())
        return []

    def _take_word(self, word: RtfToken) -> None:
        if word.value in _GROUPS:
            self._group, self._text = word.value, ""
        elif word.value == "cxdict":
            raise CantostenoError("it is a dictionary, and not a transcript")
        elif word.value == "cxframes" and word.number > 0:
            self._frames = word.number
        elif word.value == "cxsgdelsteno":  # Case CATalyst keeps the strokes that were deleted.
            self._is_cancelled = bool(word.number)

    def _take_group(self, group: str, text: str) -> list[Note]:
        if group == DATE_WORD:
            self._day, self._has_date, self._moment = date.fromisoformat(text), True, None
        elif group == "cxt":
            self._take_timecode(text)
        elif group in ("cxs", IMPLIED_WORD) and not self._is_cancelled:
            written = time_of(self._moment) if self._moment else 0
            return [Note(written, stroke) for stroke in strokes_in(text, self._layout)]
        return []

    def _take_timecode(self, text: str) -> None:
        if not self._day:
            raise UndatedError("its times have no date: give --date")
        given = [*map(int, text.split(":"))] if _TIMECODE.fullmatch(text) else []
        self._fields = self._fields[: max(0, len(self._fields) - len(given))] + given
        hour, minute, second, frames, *_ = *self._fields, 0, 0, 0, 0
        if not given or len(self._fields) < 3 or frames >= self._frames:
            raise CantostenoError(f"{text[:30]!r} is not a timecode of {self._frames} frames")
        moment = datetime.combine(self._day, time(hour, minute, second))
        moment += timedelta(seconds=frames / self._frames)
        if self._moment and self._moment - moment > _HALF_A_DAY:  # It has run past midnight.
            self._day, moment = self._day + timedelta(1), moment + timedelta(1)
        self._moment, self.is_undated = moment, self.is_undated or not self._has_date

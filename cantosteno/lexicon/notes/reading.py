"""Reads a file of strokes in whichever form it has. It is read whole, or refused with its line."""

import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from hashlib import sha256
from typing import Literal, NamedTuple

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.layout import STANDARD_LAYOUT, KeyLayout
from cantosteno.lexicon.notes import logs, tapes
from cantosteno.lexicon.notes.note import Line, Note, on_line
from cantosteno.lexicon.notes.rtf import RtfNotes
from cantosteno.text import half_width, lines_in

Form = Literal["notation", "plover-log", "paper-tape", "plover2cat", "tapey-tape", "rtf"]
LARGEST_NOTES_MB = 64
_RTF = re.compile(rb"[^{!-~]*+\{\0*\\\0*r\0*t\0*f")  # Its zeros are of UTF-16.
_SPACES = str.maketrans("\xa0\u3000", "  ")


class Notes(NamedTuple):
    """Either every stroke has a time, or none has."""

    form: Form
    strokes: list[Note]
    is_undated: bool = False  # Its times are on the day that the caller gave.

    @property
    def times(self) -> list[int] | None:
        return [note.time for note in self.strokes] if any(n.time for n in self.strokes) else None

    @property
    def keys(self) -> list[list[str]]:
        return [sorted(note.stroke.keys) for note in self.strokes]

    def digest(self) -> str:
        return sha256(ascii((self.keys, self.times)).encode()).hexdigest()[:16]


class NotesFile(NamedTuple):
    data: bytes
    name: object = "the file"
    encoding: str = "utf-8"
    day: date | None = None  # for times that have no date

    def read(self, layout: KeyLayout) -> Notes:
        if len(self.data) > LARGEST_NOTES_MB * 2**20:
            raise CantostenoError(
                f"{self.name} is larger than the limit of {LARGEST_NOTES_MB} MB", code="too-big"
            )
        if _RTF.match(self.data):
            return self._read_rtf(layout)
        lines = self._lines()
        if any(logs.logged(line) for _, line in lines):
            return Notes("plover-log", _all_timed(logs.read_log(lines, layout)))
        if barred := next((line for _, line in lines if "|" in line), None):
            form: Form = "plover2cat" if tapes.is_plover2cat(barred) else "tapey-tape"
            return Notes(form, _all_timed(tapes.read_barred(lines, layout)))
        if tapes.is_in_columns(lines, layout):
            return Notes("paper-tape", [*tapes.read_columns(lines, layout)])
        return Notes("notation", [*logs.read_log(lines, layout)])

    def read_for_a_hearing(self, layout: KeyLayout) -> Notes:
        """A writer's backlog is notation in the standard keys, whatever the hearing's theory."""
        if layout.keys == STANDARD_LAYOUT.keys:
            return self.read(layout if _RTF.match(self.data) else STANDARD_LAYOUT)
        try:
            standard = self.read(STANDARD_LAYOUT)
        except CantostenoError:
            return self.read(layout)
        try:
            return standard if standard.form == "notation" else self.read(layout)
        except CantostenoError:
            return standard

    def _lines(self) -> Sequence[Line]:
        """Those that are not blank."""
        try:
            texts = [*lines_in(io.BytesIO(self.data), self.name, self.encoding)]
        except CantostenoError as error:
            raise CantostenoError(error, code="notes-not-text") from None
        lines = enumerate((half_width(text).translate(_SPACES) for text in texts), 1)
        return [(number, text) for number, text in lines if text.strip()]

    def _read_rtf(self, layout: KeyLayout) -> Notes:
        reader = RtfNotes(layout, self.day)
        # Only the strokes are wanted, so the encoding matters only where it changes ASCII.
        encoding = self.encoding if b"\0" in self.data[:4] else None
        if not (strokes := _all_timed(reader.read(self.data, encoding))):
            with on_line(1):
                raise CantostenoError(
                    "this RTF holds no strokes. Export it as RTF/CRE, as the reporter or an editor"
                )
        return Notes("rtf", strokes, reader.is_undated)


def _all_timed(notes: Iterable[Note]) -> list[Note]:
    """A stroke with no time takes that of the one before it, or else the file's first."""
    notes = list(notes)
    time = next((note.time for note in notes if note.time), 0)
    return [Note(time := note.time or time, note.stroke) for note in notes]

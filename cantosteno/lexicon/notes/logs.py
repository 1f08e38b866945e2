"""Steno notation, split by `/` or white space, and Plover's strokes.log."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.layout import KeyLayout
from cantosteno.lexicon.notes.note import Line, Note, on_line, time_of
from cantosteno.steno import DIGIT_KEYS, Stroke

# Before 2014 a line held only the keys, with no list or quotes.
_LOG_LINE = re.compile(
    r"(?P<time>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d+)? ?\*?"
    r"(?:Stroke\((?:.* : )?(?P<keys>.*)\)|Translation\(.*)",
    re.IGNORECASE,
)
_NUMBER_KEYS = {key.replace(key.strip("-"), digit): key for key, digit in DIGIT_KEYS.items()}


def logged(line: str) -> re.Match[str] | None:
    return _LOG_LINE.fullmatch(" ".join(line.split()))


def strokes_in(notation: str, layout: KeyLayout) -> list[Stroke]:
    return [layout.press(layout.parse(each)) for each in notation.replace("/", " ").split()]


def read_log(lines: Iterable[Line], layout: KeyLayout) -> Iterator[Note]:
    """A line that is not of a log is read as notation."""
    for number, line in lines:
        with on_line(number):
            if not (found := logged(line)):
                yield from (Note(0, stroke) for stroke in strokes_in(line, layout))
            elif found["keys"]:
                time = time_of(datetime.fromisoformat(found["time"])) if found["time"] else 0
                yield Note(time, layout.press(_chord(found["keys"], layout)))


def _chord(listed: str, layout: KeyLayout) -> Stroke:
    keys = set()
    for name in re.sub(r"(?<![\w-])u'|[\[\]',]", " ", listed).split():
        if name in _NUMBER_KEYS:
            keys |= {"#", _NUMBER_KEYS[name]}
        elif known := [key for key in (name, name.upper()) if key in layout.keys]:
            keys.add(known[0])
        else:
            raise CantostenoError(f"{name[:30]!r} is not one of this theory's keys: check --theory")
    return Stroke.of(keys)

"""Runs a file of strokes through a hearing that is never stored."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from cantosteno.errors import CantostenoError
from cantosteno.hearing.core import Action, Hearing
from cantosteno.record.events import Origin
from cantosteno.steno import DIGIT_KEYS, STANDARD_KEYS, Stroke
from cantosteno.text import half_width

# A line of Plover's strokes.log. Before 2014 it held only the keys, with no list or quotes.
_LOG_LINE = re.compile(
    r"\s*(?P<time>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d+)?\s*\*?"
    r"(?:Stroke\((?:.* : )?(?P<keys>.*)\)|Translation\(.*)\s*",
    re.IGNORECASE,
)
_NUMBER_KEYS = {key.replace(key.strip("-"), digit): key for key, digit in DIGIT_KEYS.items()}


def replay(hearing: Hearing, lines: Iterable[str]) -> None:
    time = 0
    for sequence, (time, stroke) in enumerate(read_strokes(lines), 1):
        origin = Origin("file", "", sequence)
        hearing.stroke(Action(hearing.transcript.hearing, origin, "reporter", time), stroke)
    hearing.close(time)


def read_strokes(lines: Iterable[str]) -> Iterator[tuple[int, Stroke]]:
    """Times and strokes from a Plover log, or from steno notation, whose times are all 0."""
    for number, line in enumerate(map(half_width, lines), 1):
        try:
            logged = _LOG_LINE.fullmatch(line)
            if not logged:
                for notation in line.upper().replace("/", " ").split():
                    yield 0, Stroke.parse(notation)
            elif logged["keys"]:
                time = datetime.fromisoformat(logged["time"]).timestamp() if logged["time"] else 0
                yield round(time * 1000), _logged_stroke(logged["keys"])
        except (CantostenoError, ValueError) as error:
            raise CantostenoError(f"line {number}: {error}") from None


def _logged_stroke(listed: str) -> Stroke:
    keys = set()
    for name in re.sub(r"\bu'|[\[\]',]", " ", listed).upper().split():
        if name in _NUMBER_KEYS:
            keys |= {"#", _NUMBER_KEYS[name]}
        elif name in STANDARD_KEYS:
            keys.add(name)
        else:
            raise CantostenoError(f"{name!r} is not a key of the standard steno machine")
    return Stroke.of(keys)

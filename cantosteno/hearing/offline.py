"""Runs a file of strokes through a hearing that is never stored."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from cantosteno.clock import COURT_ZONE
from cantosteno.decoders.domain import Domains
from cantosteno.errors import CantostenoError
from cantosteno.hearing.core import Batch, Hearing, Received
from cantosteno.hearing.settings import checked
from cantosteno.lexicon.layout import KeyLayout
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record.settings import Settings
from cantosteno.record.state.history import History
from cantosteno.steno import DIGIT_KEYS, Stroke
from cantosteno.text import half_width

# A line of Plover's strokes.log. Before 2014 it held only the keys, with no list or quotes.
_LOG_LINE = re.compile(
    r"\s*(?P<time>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d+)?\s*\*?"
    r"(?:Stroke\((?:.* : )?(?P<keys>.*)\)|Translation\(.*)\s*",
    re.IGNORECASE,
)
_NUMBER_KEYS = {key.replace(key.strip("-"), digit): key for key, digit in DIGIT_KEYS.items()}


def unstored_hearing(
    domains: Domains, theory: Theory, settings: Settings, style: HouseStyle | None = None
) -> Hearing:
    settings = checked(settings, theory, domains)
    hearing = Hearing(History(), domains, theory, style)
    hearing.start("transcript", settings, 0)
    return hearing


def replay(hearing: Hearing, strokes: Iterable[tuple[int, Stroke]]) -> None:
    """`strokes` are with their times."""
    for time, stroke in strokes:
        received = Received("", hearing.history.event_count + 1, stroke)
        hearing.ingest(Batch(hearing.transcript.hearing, "file", [received]), time)


def read_strokes(lines: Iterable[str], layout: KeyLayout) -> Iterator[tuple[int, Stroke]]:
    """Times and strokes from a Plover log, or from steno notation, whose times are all 0."""
    for number, line in enumerate(map(half_width, lines), 1):
        try:
            logged = _LOG_LINE.fullmatch(" ".join(line.split()))
            if not logged:
                for notation in line.replace("/", " ").split():
                    yield 0, layout.press(layout.parse(notation))
            elif logged["keys"]:
                yield (
                    _logged_time(logged["time"]),
                    layout.press(_logged_chord(logged["keys"], layout)),
                )
        except (CantostenoError, ValueError) as error:
            raise CantostenoError(f"line {number}: {error}") from None


def _logged_time(written: str | None) -> int:
    """A log names no zone. Taking it for the court's prints the same times in a transcript."""
    moment = written and datetime.fromisoformat(written).replace(tzinfo=COURT_ZONE)
    if moment and moment.year in (datetime.min.year, datetime.max.year):
        raise CantostenoError(f"the year {moment.year} is out of range")
    return round(moment.timestamp() * 1000) if moment else 0


def _logged_chord(listed: str, layout: KeyLayout) -> Stroke:
    keys = set()
    for name in re.sub(r"(?<![\w-])u'|[\[\]',]", " ", listed).split():
        if name in _NUMBER_KEYS:
            keys |= {"#", _NUMBER_KEYS[name]}
        elif known := [key for key in (name, name.upper()) if key in layout.keys]:
            keys.add(known[0])
        else:
            raise CantostenoError(f"{name!r} is not one of this theory's keys: check --theory")
    return Stroke.of(keys)

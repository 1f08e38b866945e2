"""Paper tapes, which have a line for each stroke and a column for each key.

Plover saves the columns alone. plover2CAT and Tapey Tape put them between bars:

    2027-01-04T10:00:00.125||(0,4)	|  T P   A          T   |
       ++ |  T P   A          T   | the translation
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.layout import KeyLayout
from cantosteno.lexicon.notes.note import Line, Note, on_line, time_of
from cantosteno.steno import DIGIT_KEYS, Stroke

_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:\d\d)?"
# The time, the place in the audio, the cursor and the keys. Early versions had no closing bar.
_PLOVER2CAT = re.compile(
    rf" *(?P<time>{_TIME}) *\|[\d:. -]*\| *\(\d+, ?\d+\)\s*\|(?P<keys>[^|]*+)\|?\s*", re.IGNORECASE
)
# The bar for hesitation may be drawn with any sign, and the time is there only if it is asked for.
_TAPEY_TAPE = re.compile(
    rf"[^\w|]*+(?P<time>{_TIME})?[^\w|]*+\|(?P<keys>[^|]*+)\|(?:.*?(?P<later>{_TIME}))?.*",
    re.IGNORECASE,
)
_ENOUGH_LINES = 3  # to show that they are columns, and not notation that happens to look so
_SAMPLE = 200  # lines


def is_plover2cat(line: str) -> bool:
    return bool(_PLOVER2CAT.fullmatch(line))


def read_barred(lines: Sequence[Line], layout: KeyLayout) -> Iterator[Note]:
    for number, line in lines:
        with on_line(number):
            if found := _PLOVER2CAT.fullmatch(line):
                time, is_closed = found["time"], line.rstrip().endswith("|")
            elif found := _TAPEY_TAPE.fullmatch(line):
                time, is_closed = found["time"] or found["later"], True
            else:
                raise CantostenoError("it is not a line of a plover2CAT or Tapey Tape file")
            if is_closed and len(found["keys"]) != len(layout.keys):
                raise CantostenoError(
                    f"it has {len(found['keys'])} columns, and the theory has "
                    f"{len(layout.keys)} keys: check --theory"
                )
            moment = time and datetime.fromisoformat(time.upper())
            yield Note(time_of(moment) if moment else 0, _stroke(found["keys"], layout, 0))


def is_in_columns(lines: Sequence[Line], layout: KeyLayout) -> bool:
    """Whether it is a tape, even one whose columns have moved. It must not pass for notation."""
    texts = [line for _, line in lines]
    if any(_is_only_a_row(text, layout) for text in texts):
        return True
    # In notation, the strokes on a line seldom run on in the order of the keys.
    spaced = [text.strip() for text in texts if len(text.split()) > 1]
    rows = [text for text in spaced if _is_in_order(text, layout)]
    is_clear = len(rows) >= _ENOUGH_LINES or any("  " in row for row in rows)
    return is_clear and 2 * len(rows) > len(spaced)


def read_columns(lines: Sequence[Line], layout: KeyLayout) -> Iterator[Note]:
    """The whole tape may have been indented, or may have lost its empty first column."""
    if lines and lines[0][1].strip().upper() == _heading(layout).upper():
        lines = lines[1:]
    margin = _margin([line for _, line in lines[:_SAMPLE]], layout)
    for number, line in lines:
        with on_line(number):
            yield Note(0, _stroke(line, layout, margin))


def _heading(layout: KeyLayout) -> str:
    return "".join(key.strip("-") for key in layout.keys)


def _margin(texts: Sequence[str], layout: KeyLayout) -> int:
    if len(texts) < _ENOUGH_LINES:
        return 0
    margins = range(-len(layout.keys), len(layout.keys))
    fits = Counter({m: sum(bool(_chord(text, layout, m)) for text in texts) for m in margins})
    (best, most), (_, next_most) = fits.most_common(2)
    return best if most > max(next_most, len(texts) // 2) else 0


def _is_only_a_row(text: str, layout: KeyLayout) -> bool:
    """Whether it fits the columns, and would be something else as notation."""
    if not (chord := _chord(text, layout, 0)):
        return False
    try:
        return layout.parse(text.strip()) != chord
    except CantostenoError:
        return True


def _is_in_order(text: str, layout: KeyLayout) -> bool:
    keys = iter(_heading(layout).upper())
    return all(letter in keys for letter in "".join(text.upper().split()))


def _stroke(text: str, layout: KeyLayout, margin: int) -> Stroke:
    if not (chord := _chord(text, layout, margin)):
        raise CantostenoError(
            f"its keys are not in the columns of a paper tape, {_heading(layout)}. "
            "If it is notation, put / between its strokes"
        )
    return layout.press(chord)


@lru_cache(8192)
def _chord(text: str, layout: KeyLayout, margin: int) -> Stroke | None:
    """None unless it has keys, each in its own column. A digit also presses the number bar."""
    keys = set[str]()
    for column, letter in enumerate(text, -margin):
        if letter == " ":
            continue
        key = layout.keys[column] if 0 <= column < len(layout.keys) else ""
        if letter == DIGIT_KEYS.get(key):
            keys.add("#")
        elif letter.upper() != key.strip("-").upper():
            return None
        keys.add(key)
    return Stroke.of(keys) if keys else None

"""Every form of notes. A file is refused in words, or gives strokes and real times."""

from contextlib import suppress

import atheris
from running import fuzz

with atheris.instrument_imports(include=["cantosteno"]):
    from cantosteno.clock import written_date
    from cantosteno.errors import CantostenoError
    from cantosteno.lexicon.notes.reading import NotesFile
    from cantosteno.lexicon.theory import BUILT_IN_THEORIES, Theory

LAYOUTS = [Theory.load(name).layout for name in BUILT_IN_THEORIES]
SEEDS = [
    "TPAT/KWUPB -PL\n#SA 15 ｔｐａｔ　*\n",
    "2027-01-04 10:00:00,125 Stroke(TPAT : ['T-', 'P-', 'A-', '-T'])\n",
    "2013-01-04 10:00:00,125 *Stroke(1- -6)\n2013-01-04 10:00:01,1 Translation(('A',) : a)\n",
    "0001-01-01 00:00:00,0 Stroke([u'S-'])\n9999-12-31 23:59:59,999 Stroke(S-)",
    "  T P   A          T   \n#1        *\n              R\n",
    "2027-01-04T10:00:00.125||(0,4)\t|  T P   A          T   |\n",
    "   ++ |  T P   A          T   | fat\n",
    r"{\rtf1{\*\cantostenodate 2027-01-04}{\*\cxt 10:02:44:15}{\*\cxs TPAT/-S}a{\*\cxt 45:0}}",
]


def check(data: bytes) -> None:
    for layout in LAYOUTS:
        with suppress(CantostenoError):
            for time, stroke in NotesFile(data).read(layout).strokes:
                written_date(time)
                assert layout.press(layout.parse(layout.notation_of(stroke))) == stroke


fuzz(check, map(str.encode, SEEDS))

"""Files of strokes: each form gives the same strokes, or is refused with its line."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.strokes import at

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.layout import STANDARD_LAYOUT
from cantosteno.lexicon.notes.reading import NotesFile
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import STANDARD_KEYS, Stroke

STENO = ["TPAT", "-R", "R", "#SA", "KWUPB", "*"]
TAPE = """\
  T P   A          T
              R
       R
#S      A
   K W      U  PB
          *
"""
ROWS = [row.ljust(23) for row in TAPE.splitlines()]
TIMES = [at(f"2027-01-04 10:00:0{second}.500") for second in range(6)]


def read(text, **options):
    return NotesFile(text.encode(), **options).read(STANDARD_LAYOUT)


def steno(notes):
    return [str(note.stroke) for note in notes.strokes]


def lines(template):
    return "".join(template.format(n=n, row=row) + "\n" for n, row in enumerate(ROWS))


def rtf(body):
    return "{\\rtf1\\ansi{\\*\\cxtranscript}\r\n" + body + "}\r\n"


@pytest.mark.parametrize(
    ("text", "form", "times"),
    [
        (TAPE, "paper-tape", None),
        (lines("{row}"), "paper-tape", None),
        (lines("    {row}\r\n"), "paper-tape", None),
        ("\ufeff#STKPWHRAO*EUFRPBLGTSDZ\n" + TAPE.replace(" ", "\xa0"), "paper-tape", None),
        (TAPE.replace("#S      A", " 1      5").lower(), "paper-tape", None),
        (lines("2027-01-04T10:00:0{n}.500||(0,{n})\t|{row}|"), "plover2cat", TIMES),
        (lines("2027-01-04T10:00:0{n}.500|00:01:02.003|(0,{n})|{row}"), "plover2cat", TIMES),
        (lines("   ++ |{row}| a|b {{^s}}  >HEU"), "tapey-tape", None),
        (lines("2027-01-04 10:00:0{n}.500 ▮▮ |{row}|"), "tapey-tape", TIMES),
        ("  TPAT  -R\n R\n#SA/KWUPB *", "notation", None),
    ],
)
def test_each_form_gives_the_same_strokes(text, form, times):
    notes = read(text)
    assert (notes.form, steno(notes), notes.times) == (form, STENO, times)


@given(st.lists(st.frozensets(st.sampled_from(STANDARD_KEYS), min_size=1, max_size=9), min_size=1))
def test_any_tape_and_any_notation_is_read_as_written(chords):
    strokes = [*map(Stroke, chords)]
    rows = ("".join(k.strip("-") if k in each else " " for k in STANDARD_KEYS) for each in chords)
    for text in "\n".join(map(str.rstrip, rows)), "\n".join(map(str, strokes)):
        assert [note.stroke for note in read(text).strokes] == strokes


def test_timecodes_may_be_shortened_and_run_past_midnight():
    body = (
        r"{\*\cxt 23:58:59:15}{\*\cxs TPAT/-R}a\par{\*\cxt 59:1:0}{\*\cxs R}b{\*\cxs }typed"
        r"{\cxsgdelsteno1{\*\cxs S}\cxsgdelsteno0}{\*\cxt 2:0}{\*\cxs 15}{\*\cxt 0:0:1:0}{\*\cxs *}"
    )
    notes = read(rtf(body), day=date(2027, 1, 4))
    assert steno(notes) == ["TPAT", "-R", "R", "#SA", "*"]
    times = ["04 23:58:59.500", "04 23:58:59.500", "04 23:59:01", "04 23:59:02", "05 00:00:01"]
    assert notes.times == [at(f"2027-01-{each}") for each in times]


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (TAPE + "T P A T\n", "line 7: its keys are not in the columns"),
        ("Monday\n" + TAPE, "line 1: its keys are not in the columns"),
        ("T P A T\nK W U PB\nS A\n", "line 1: its keys are not in the columns"),
        (TAPE.replace("        ", "\t"), "line 1: its keys are not in the columns"),
        (lines("|{row}| a") + "HE\n", "line 7: it is not a line of"),
        (lines("|{row}| a") + "|  T P", "line 7: it is not a line of"),
        ("|  T P |", "line 1: it has 6 columns"),
        (lines("2027-13-04T10:00:00.500||(0,0)|{row}"), "line 1: month"),
        (rtf("{\\*\\cxs S}\n{\\*\\cxs TQ}"), "line 3: 'TQ' is not a stroke"),
        (rtf("{\\*\\cxs S}}\n{\\*\\cxs T}"), "line 3: there is more after"),
        (rtf("{\\*\\cxs S}")[:-3], "line 2: the file is cut short"),
        (rtf("{\\*\\cxt 10:00:00:00}{\\*\\cxs S}"), "line 2: its times have no date"),
        (rtf("\\cxdict{\\*\\cxs S}is"), "line 2: it is a dictionary"),
        (rtf("only words"), "holds no strokes"),
    ],
)
def test_a_file_that_is_not_wholly_understood_is_refused(text, refusal):
    with pytest.raises(CantostenoError, match=refusal):
        read(text)


def test_a_hearing_takes_its_own_theory_s_keys_and_a_writer_s_backlog():
    layout = Theory.load("maajik").layout
    logged = NotesFile(b"2027-01-01 07:04:02,265 Stroke(S-HD : ['S-', '-H', '-D'])")
    (note,) = logged.read_for_a_hearing(layout).strokes
    assert layout.notation_of(note.stroke) == "S-HD"
    assert steno(NotesFile(b"S-D").read_for_a_hearing(layout)) == ["S-D"]

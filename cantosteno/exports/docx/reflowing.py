"""The reflowing Word copy, for quoting and marking up. Its paragraphs are whole, and have styles.

Its own pages are not the transcript's. So each paragraph starts with its citation, the start of
each page is marked in the text, and every line has a bookmark. Each examination starts a page, so
that the head of every page can say who is asking.
"""

from collections.abc import Iterator, Sequence

from docx.shared import Pt

from cantosteno.exports import unresolved
from cantosteno.exports.document import Document, speaker_of, text_of
from cantosteno.exports.docx.file import TextRun, WordFile, set_looks
from cantosteno.exports.docx.surrounding import with_surroundings
from cantosteno.exports.headings import examinations
from cantosteno.record.pages.wording import WITHHELD, label
from cantosteno.record.read.views import Line

_TEXT_LEFT, _PITCH = 52, 22
_BY_SPEAKER = {"問": "Question", "答": "Answer", "": "Continuation", None: "Continuation"}
_BY_STYLE = {"day": "Heading1", "witness": "Heading2", "stage": "Heading3", "exhibit": "Exhibit"}
_SPOKEN = "Question", "Answer", "Colloquy", "Continuation", "Parenthetical", "Exhibit"


def draw(document: Document) -> bytes:
    return with_surroundings(document, _write_paragraphs)


def _write_paragraphs(file: WordFile) -> None:
    _define_styles(file)
    for head, section in examinations(file.document.view, file.document.lines):
        file.start_section(head=str(head))
        for lines in _paragraphs(section):
            file.paragraph(_style(lines[0]), _runs(file.document, lines))


def _paragraphs(lines: Sequence[Line]) -> list[list[Line]]:
    paragraphs = list[list[Line]]()
    for line in lines:
        if speaker_of(line) is not None or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _style(line: Line) -> str:
    if "style" in line:
        return _BY_STYLE.get(line["style"], "Parenthetical")
    return _BY_SPEAKER.get(speaker_of(line), "Colloquy")


def _runs(document: Document, lines: Sequence[Line]) -> Iterator[TextRun]:
    mark = unresolved.MARK * any(line["id"] in document.unresolved for line in lines)
    for before, line in zip([None, *lines], lines, strict=False):
        citation = document.view.layout.cite(line["id"])
        yield TextRun("", starts="" if "added" in line else citation)
        text = text_of(line)
        if not before:
            yield TextRun(f"{citation}{mark}\t", "Margin")
            yield TextRun(label(speaker_of(line)), "Speaker")
        elif line["page"] != before["page"]:
            yield TextRun(f"[{citation}]", "Citation")
        elif _is_withheld(before, -1) and _is_withheld(line, 0):  # One sign stands for the run.
            text = text.removeprefix(WITHHELD)
        yield TextRun(text)


def _is_withheld(line: Line, index: int) -> bool:
    return bool(line["tokens"]) and line["tokens"][index].get("kind") == "withheld"


def _define_styles(file: WordFile) -> None:
    for name in _SPOKEN:
        style = file.add_style(name, 12, _PITCH, hanging=_TEXT_LEFT)
        style.paragraph_format.space_after, style.quick_style = Pt(4), True
    for level, size in (1, 14), (2, 13.5), (3, 12.5):
        set_looks(file.styles[f"Heading {level}"], size, _PITCH, hanging=_TEXT_LEFT)

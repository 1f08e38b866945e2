"""An RTF/CRE transcript in pure ASCII: styled paragraphs, with times and strokes in the text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby

from cantosteno.clock import court_time
from cantosteno.exports.document import Document, plain, speaker_of
from cantosteno.exports.front.filling import FrontPage, closing_pages, opening_pages
from cantosteno.lexicon.dictionaries.rtf_writing import rtf_text
from cantosteno.lexicon.notes.rtf import DATE_WORD, FRAMES, IMPLIED_WORD
from cantosteno.record.pages.wording import label
from cantosteno.record.read.views import Line, Shown

_HANGING = r"\li480\fi-480"
_STYLES = {
    "Normal": r"\li480\fi480",
    "Question": _HANGING,
    "Answer": _HANGING,
    "Colloquy": _HANGING,
    "Parenthetical": r"\qc",
    "Centered": r"\qc",
}
_BY_SPEAKER = {"問": "Question", "答": "Answer", "": "Normal", None: "Normal"}


def draw(document: Document) -> bytes:
    styles = "".join(
        rf"{{\s{n}{looks} {name};}}" for n, (name, looks) in enumerate(_STYLES.items())
    )
    header = (
        r"{\rtf1\ansi{\*\cxrev100}{\*\cxtranscript}{\*\cxsystem cantosteno}"
        rf"\deff0{{\fonttbl{{\f0\fnil Noto Sans CJK HK;}}}}{{\stylesheet{styles}}}"
        rf"\cxframes{FRAMES}\cxnoflines{document.lines_per_page}\paperw11906\paperh16838\fs24"
        rf"{{\header\pard\qc\fs18 {rtf_text(document.notice)}\par}}"
    )
    title, *others = opening_pages(document)
    parts = [header, *_front_page(title, document)]
    parts += (part for page in others for part in (r"\page", *_front_page(page, document)))
    parts += _transcript(document)
    for section in document.sections():
        parts += [r"\page", *_paragraphs([section.title], "Centered")]
        parts += _paragraphs((f"{name}  {value}" for name, value in section.entries), "Colloquy")
    for page in closing_pages(document):
        parts += [r"\page", *_front_page(page, document)]
    return "\r\n".join([*parts, "}", ""]).encode("ascii")


def _front_page(page: FrontPage, document: Document) -> Iterator[str]:
    foot = (document.notice, document.record_hash) if page.has_foot else ()
    return _paragraphs([*map(str, page.blocks), *foot], "Centered")


def _paragraphs(texts: Iterable[str], style: str) -> Iterator[str]:
    return (rf"{_opening(style)}{rtf_text(text)}\par" for text in texts if text)


def _opening(style: str) -> str:
    return rf"\pard\s{list(_STYLES).index(style)}{_STYLES[style]} "


def _transcript(document: Document) -> Iterator[str]:
    """Lines and pages break where the screen's do."""
    page, writer = 0, _LineWriter(document)
    for line in document.lines:
        speaker, is_new_page = speaker_of(line), line["page"] != page
        if speaker is None and page:
            start = r"\page " if is_new_page else r"\line "
        else:
            start = r"\par" * bool(page) + r"\page" * is_new_page + _opening(_style(line))
        page = line["page"]
        yield start + "".join(writer.pieces(line))
    yield r"\par"


def _style(line: Line) -> str:
    if "style" in line:
        return "Parenthetical" if line["style"] in ("note", "excused", "exhibit") else "Centered"
    return _BY_SPEAKER.get(speaker_of(line), "Colloquy")


def _places_of_strokes(lines: Iterable[Line]) -> dict[int, int]:
    """The token at which each stroke is given, so that they come in the order of writing.

    One that wrote several characters goes at the first, and a tone after all that it narrowed.
    """
    places, starts = dict[int, int](), dict[int, int]()
    for token in (token for line in lines for token in line["tokens"]):
        for number in (strokes := token.get("strokes", ())):
            if strokes[0] > starts.get(number, 0):
                places[number], starts[number] = token["id"], strokes[0]
    return places


class _LineWriter:
    """Gives each line's words, with their times and strokes. The lines must come in order."""

    def __init__(self, document: Document) -> None:
        self._places, self._notes = _places_of_strokes(document.lines), document.steno()
        self._date: date | None = None  # the last that was given, since a timecode has none
        self._written = defaultdict[int, list[Shown]](list)  # by stroke
        for token in (token for line in document.lines for token in line["tokens"]):
            for number in token.get("strokes", ()):
                self._written[number].append(token)

    def pieces(self, line: Line) -> Iterator[str]:
        for index, token in enumerate(line["tokens"]):
            strokes = [n for n in token.get("strokes", ()) if self._places[n] == token["id"]]
            if time := token.get("time") if strokes else None if index else line.get("time"):
                yield from self._timecode(time)
            if strokes:
                yield from self._steno(strokes)
            yield rtf_text(label(token.get("speaker")) + plain(token))

    def _timecode(self, time: int) -> Iterator[str]:
        moment = court_time(time)
        if self._date != moment.date():
            self._date = moment.date()
            yield rf"{{\*\{DATE_WORD} {self._date}}}"
        yield rf"{{\*\cxt {moment:%H:%M:%S}:{moment.microsecond * FRAMES // 10**6:02}}}"

    def _steno(self, numbers: list[int]) -> Iterator[str]:
        """Other programs pass over an implied stroke, which the reporter never wrote there."""
        strokes = self._notes.strokes(numbers, [t for n in numbers for t in self._written[n]])
        for is_implied, run in groupby(strokes, lambda stroke: stroke.is_implied):
            steno = rtf_text("/".join(stroke.notation for stroke in run))
            yield rf"{{\*\{IMPLIED_WORD if is_implied else 'cxs'} {steno}}}"

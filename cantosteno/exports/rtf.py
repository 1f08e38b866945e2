"""An RTF/CRE transcript in pure ASCII: styled paragraphs, with times and strokes in the text."""

from collections.abc import Iterable, Iterator

from cantosteno.clock import court_time
from cantosteno.exports.document import Document, plain, speaker_of
from cantosteno.exports.front.filling import FrontPage, closing_pages, opening_pages
from cantosteno.lexicon.dictionaries.rtf_writing import rtf_text
from cantosteno.record.pages.wording import label
from cantosteno.record.read.views import Line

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
_FRAMES = 30


def draw(document: Document) -> bytes:
    styles = "".join(
        rf"{{\s{n}{looks} {name};}}" for n, (name, looks) in enumerate(_STYLES.items())
    )
    header = (
        r"{\rtf1\ansi{\*\cxrev100}{\*\cxtranscript}{\*\cxsystem cantosteno}"
        rf"\deff0{{\fonttbl{{\f0\fnil Noto Sans CJK HK;}}}}{{\stylesheet{styles}}}"
        rf"\cxframes{_FRAMES}\cxnoflines{document.lines_per_page}\paperw11906\paperh16838\fs24"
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
    page, written = 0, set[int]()
    for line in document.lines:
        speaker, is_new_page = speaker_of(line), line["page"] != page
        if speaker is None and page:
            start = r"\page " if is_new_page else r"\line "
        else:
            start = r"\par" * bool(page) + r"\page" * is_new_page + _opening(_style(line))
        page = line["page"]
        yield start + "".join(_pieces(line, document, written))
    yield r"\par"


def _style(line: Line) -> str:
    if "style" in line:
        return "Parenthetical" if line["style"] in ("note", "excused", "exhibit") else "Centered"
    return _BY_SPEAKER.get(speaker_of(line), "Colloquy")


def _pieces(line: Line, document: Document, written: set[int]) -> Iterator[str]:
    """`written` holds the strokes given so far, since one can write several characters."""
    for index, token in enumerate(line["tokens"]):
        strokes = [number for number in token.get("strokes", ()) if number not in written]
        written.update(strokes)
        time = token.get("time") if strokes else None if index else line.get("time")
        if time:
            moment = court_time(time)
            yield rf"{{\*\cxt {moment:%H:%M:%S}:{moment.microsecond * _FRAMES // 10**6:02}}}"
        if steno := "/".join(filter(None, map(document.steno, strokes))):
            yield rf"{{\*\cxs {rtf_text(steno)}}}"
        yield rtf_text(label(token.get("speaker")) + plain(token))

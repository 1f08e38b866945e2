"""Quotes a noted passage from a role's view. The Notes list does the same, in `passages.js`."""

from typing import NamedTuple

from cantosteno.exports.document import printable
from cantosteno.exports.headings import RunningHeads
from cantosteno.exports.report.request import NotedPassage
from cantosteno.record.pages.layout import Span
from cantosteno.record.pages.wording import wording
from cantosteno.record.read.views import Line, Shown, View, tokens_in

GONE = "這些文字已不在謄本內 These words have gone"
PARTLY_GONE = "部分文字已不在謄本內 Some of these words have gone"
NOT_RELEASED = "法庭暫未准許顯示 Not released by the court"
PROVISIONAL = "暫定 May still change"
TO_BE_CHECKED = "存疑 To be checked"
SEALED = "封存 Sealed"


class Quotation(NamedTuple):
    remark: str
    citation: str = ""  # 12:3, or 12:3–12:5
    text: str = ""  # A paragraph is a line.
    speaker: str = ""  # of the first words, unless they have their own label
    witness: str = ""  # with the stage of the examination
    day: int = 0
    time: int = 0


def lines_of(view: View, note: NotedPassage) -> Span:
    return view.near(note.first, 0, 0)[0], view.near(max(note.first, note.last), 0, 1)[1]


def quote(view: View, note: NotedPassage) -> Quotation:
    transcript = view.layout.transcript
    # A name that is masked may begin on the line before.
    lines = list(view.all_lines(view.near(note.first, 1, 0)[0], lines_of(view, note)[1]))
    shown = _shown_of(note, lines)
    is_beyond = note.last > view.horizon
    if not shown:
        return Quotation(NOT_RELEASED if is_beyond else GONE)
    first, last = shown[0]["id"], shown[-1]["id"]
    line = next(line for line in reversed(lines) if line["id"] <= first)
    is_short = len(shown) < note.size and not any(map(_is_masked, shown))
    remarks = {
        NOT_RELEASED: is_beyond,
        PARTLY_GONE: is_short and not is_beyond,
        PROVISIONAL: any("provisional" in token for token in shown),
        TO_BE_CHECKED: any("flags" in token for token in shown),
        SEALED: any("sealed" in token for token in shown),
    }
    return Quotation(
        "；".join(remark for remark, applies in remarks.items() if applies),
        "–".join(dict.fromkeys(map(view.layout.cite, (first, last)))),
        printable(wording(tokens_in([Line(id=first, tokens=shown)]), "\n")).strip(),
        printable(_speaker_before(view, shown[0])),
        printable(str(RunningHeads(view, first).over([line]))),
        transcript.day_of(first),
        line.get("time", 0),
    )


def _shown_of(note: NotedPassage, lines: list[Line]) -> list[Shown]:
    tokens = (token for line in lines for token in line["tokens"])
    written = [
        token for token in tokens if token["text"] or token.get("speaker") or "kind" in token
    ]
    # One token stands for a whole sealed run or a whole name, and may begin before the note does.
    before = [token for token in written if token["id"] <= note.first][-1:]
    masks = [token for token in before if token["id"] < note.first and _is_masked(token)]
    within = [token for token in written if note.first <= token["id"] <= note.last]
    return [*masks, *within]


def _is_masked(token: Shown) -> bool:
    return token.get("kind") == "withheld" or "anonymised" in token


def _speaker_before(view: View, first: Shown) -> str:
    opener = view.layout.transcript.opener_of(first["id"])
    if not opener or "speaker" in first or first.get("kind") == "withheld":
        return ""
    return "".join(token.speaker or "" for token in view.tokens(opener.id, opener.id + 1))

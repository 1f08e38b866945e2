"""What is made of a transcript's headings: the head of each page, and the bookmarks."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from cantosteno.clock import written_date
from cantosteno.record.read.contents import landmark_at
from cantosteno.record.read.views import Line, View
from cantosteno.record.state.marks import QUESTION

_EXAMINED_BY = {"主問": "Examined by", "盤問": "Cross-examined by", "覆問": "Re-examined by"}
_RANKS = {"day": 0, "witness": 1, "stage": 2, "exhibit": 3}
_FEW_LINES = 12


class RunningHead(NamedTuple):
    witness: str = ""
    stage: str = ""  # with the examiner, if its heading names one

    def __str__(self) -> str:
        name, _, examiner = self.stage.partition("：")
        stage = f"{name} {_EXAMINED_BY.get(name, 'By')} {examiner}" if examiner else self.stage
        return "　".join(filter(None, (self.witness, stage)))


class OutlineEntry(NamedTuple):
    level: int  # from 0, and never more than one below the entry before it
    text: str


class RunningHeads:
    """Follows who is giving evidence and who is asking, from the line with the id `start` on.

    A heading that the role may not see names nobody, but still ends the one before it.
    """

    def __init__(self, view: View, start: int) -> None:
        self._view, self._transcript = view, view.layout.transcript
        witnesses = self._transcript.marks["witness"]
        latest = witnesses[: bisect_right(witnesses, start)][-1:]
        self._landmarks = self._transcript.marks["landmark"]
        self._next = bisect_right(self._landmarks, max(latest, default=0) - 1)
        self._head = RunningHead()

    def over(self, lines: Sequence[Line]) -> RunningHead:
        """As things stand at a page's first question, or else at its first words of evidence."""
        heads = [(line, self.at(line["id"])) for line in lines]
        spoken = [(line, head) for line, head in heads if "style" not in line and any(head)]
        asked = [head for line, head in spoken if _is_question(line)]
        return asked[0] if asked else (spoken or heads[-1:])[0][1]

    def at(self, line: int) -> RunningHead:
        """Ask of lines in their order."""
        end = bisect_right(self._landmarks, line)
        for start in self._landmarks[self._next : end]:
            style = self._transcript.tokens[start].style
            if style in ("witness", "stage"):
                text = mark.text if (mark := landmark_at(self._view, start)) else ""
                is_stage = style == "stage"
                self._head = self._head._replace(stage=text) if is_stage else RunningHead(text)
            elif style == "excused":
                self._head = RunningHead()
        self._next = max(self._next, end)
        return self._head


def examinations(view: View, lines: Sequence[Line]) -> Iterator[tuple[RunningHead, list[Line]]]:
    """The lines in parts, each of one day and with one head.

    A few lines with no question, such as calling or excusing a witness, join a part beside them.
    """
    heads = RunningHeads(view, lines[0]["id"] if lines else 0)
    day_of = view.layout.transcript.day_of
    for _, day in groupby(lines, lambda line: day_of(line["id"])):
        parts, waiting = list[tuple[RunningHead, list[Line]]](), list[Line]()
        for head, group in groupby(day, lambda line: heads.at(line["id"])):
            part = list(group)
            if len(part) >= _FEW_LINES or (any(head) and any(map(_is_question, part))):
                parts.append((head, [*waiting, *part]))
                waiting = []
            elif parts and not waiting and part[0].get("style") not in ("witness", "stage"):
                parts[-1][1].extend(part)
            else:
                waiting += part
        yield from parts
        if waiting:
            yield head, waiting


def _is_question(line: Line) -> bool:
    return any(token.get("speaker") == QUESTION for token in line["tokens"][:1])


def outline(view: View, lines: Sequence[Line]) -> dict[int, list[OutlineEntry]]:
    """By the id of the line that they lead to: days, and their witnesses, stages and exhibits."""
    entries: dict[int, list[OutlineEntry]] = {}
    above = list[int]()
    for line, style, text in _headings(view, lines):
        rank = _RANKS.get(style, _RANKS["witness"])  # A witness who is excused has no more below.
        above = [each for each in above if each < rank]
        if style in _RANKS:
            entries.setdefault(line, []).append(OutlineEntry(len(above), text))
            above.append(rank)
    return entries


def _headings(view: View, lines: Sequence[Line]) -> Iterator[tuple[int, str, str]]:
    """The first day has no heading in the text, nor has a day that an extract begins within."""
    day_of = view.layout.transcript.day_of
    for day, group in groupby(lines, lambda line: day_of(line["id"])):
        its_lines = list(group)
        date = next((written_date(line["time"]) for line in its_lines if "time" in line), "")
        yield its_lines[0]["id"], "day", f"第{day}天　{date}".strip()
        for line in its_lines:
            mark = landmark_at(view, line["id"]) if "style" in line else None
            if mark and mark.style not in ("day", "note"):
                yield line["id"], mark.style, mark.text

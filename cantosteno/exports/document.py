"""A transcript ready to be drawn. It holds only what its role may see."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import astuple

from cantosteno.clock import court_time, written_date
from cantosteno.exports import indexes
from cantosteno.exports.indexes import Entry, Section
from cantosteno.exports.request import Request
from cantosteno.exports.selection import chosen_spans, described
from cantosteno.record.breaking import indent, label, printed
from cantosteno.record.contents import wording
from cantosteno.record.events import Certified
from cantosteno.record.views import Line, Shown, View

DRAFT = "未經核證的草稿 Uncertified draft"
_RESTRICTED = "載有限制披露的內容 Contains restricted material"
_MOST_ROWS = 32  # on a sheet. Lines added by corrections may need another.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


class Row(NamedTuple):
    margin: str
    label: str = ""
    text: str = ""
    indent: int = 0  # in tenths of a character
    is_centred: bool = False
    is_title: bool = False
    time: str = ""


class Sheet(NamedTuple):
    title: str  # such as 第12頁
    date: str
    rows: list[Row]


def plain(token: Shown) -> str:
    return _UNPRINTABLE.sub("\ufffd", printed(token["text"], token.get("kind", "text")))


def speaker_of(line: Line) -> str | None:
    """None unless the line starts a paragraph."""
    return line["tokens"][0].get("speaker") if line["tokens"] else None


def text_of(line: Line) -> str:
    return "".join(map(plain, line["tokens"]))


class Document:
    """`record_hash` is the latest certificate's, or None with no record. `steno` is by event."""

    def __init__(
        self, view: View, request: Request, record_hash: str | None, steno: Callable[[int], str]
    ) -> None:
        self._view, self._request, self.steno = view, request, steno
        self._spans = chosen_spans(view, request)
        self.heading = view.heading()
        self.lines_per_page = len(view.layout.margin)
        self.certificate = self._certificate()
        self.record_hash = record_hash if record_hash and self.certificate else ""
        self.restrictions = view.layout.transcript.restrictions.version
        self.is_of_a_record = record_hash is not None

    @cached_property
    def lines(self) -> list[Line]:
        return [line for span in self._spans for line in self._view.all_lines(*span)]

    @property
    def title(self) -> str:
        return self.heading["title"] or "聆訊謄本"

    @cached_property
    def notice(self) -> str:
        """For every page."""
        revision = self.certificate and self.certificate.revision
        status = f"經核證，第{revision}版 Certified, revision {revision}" if revision else DRAFT
        orders = self._view.layout.transcript.restrictions.orders.values()
        has_names = any(order.hidden_from not in self._view.rights.bound_by for order in orders)
        shown = (token for line in self.lines for token in line["tokens"])
        is_restricted = has_names or any("sealed" in token for token in shown)
        return f"{status}　{_RESTRICTED}" if is_restricted else status

    @property
    def details(self) -> list[Entry]:
        """For the cover."""
        dates = list(dict.fromkeys(written_date(n["time"]) for n in self.lines if "time" in n))
        own_margin = self._view.layout.transcript.settings.margin
        details = {
            "主審法官 Before": self.heading["judge"],
            "聆訊日期 Dates": "、".join(dates) if len(dates) < 3 else f"{dates[0]}至{dates[-1]}",
            "節錄 Extract": described(self._request),
            "頁數 Pages": f"{self.lines[0]['page']}–{self.lines[-1]['page']}" if self.lines else "",
            "注意 Note": "頁碼及行號與法庭的不同"
            * (self._request.margin not in (None, own_margin)),
        }
        if certificate := self.certificate:
            details |= {
                "核證人 Certified by": self._view.mask(certificate.certifier),
                "核證日期 Certified on": written_date(certificate.time),
                "未解決 Unresolved": f"{certificate.unresolved}處" * bool(certificate.unresolved),
            }
        return [Entry(name, value) for name, value in details.items() if value]

    def sheets(self) -> Iterator[Sheet]:
        """Every line is where the screen has it, with blank rows for those left out."""
        margin = self._view.layout.margin
        for page, group in groupby(self.lines, lambda line: line["page"]):
            lines, places = list(group), [[Row(mark)] for mark in margin]
            for line in lines:
                place = places[line["line"] - 1]
                if "added" in line:
                    place.append(_row(line, "+"))
                else:
                    place[0] = _row(line, place[0].margin)
            rows = [row for place in places for row in place]
            date = next((written_date(line["time"]) for line in lines if "time" in line), "")
            for start in range(0, len(rows), _MOST_ROWS):
                yield Sheet(f"第{page}頁{'（續）' * bool(start)}", date, rows[start:][:_MOST_ROWS])

    def sections(self) -> list[Section]:
        """What follows the pages."""
        sections = [Section("勘誤表 Errata", list(self._errata()), "errata")]
        if self._request.indexes:
            settings, texts = self._view.layout.transcript.settings, [*map(text_of, self.lines)]
            case_words = map(self._view.mask, settings.names + settings.terms)
            citations = [self._cited(line["id"]) for line in self.lines]
            sections += indexes.indexes(self.lines, texts, citations, case_words)
        return [section for section in sections if section.entries]

    def _cited(self, token_id: int) -> str:
        page, line = self._view.layout.citation(token_id)
        mark = self._view.layout.margin[line - 1]
        return f"{page}{':' * mark.isdigit()}{mark}"

    def _certificate(self) -> Certified | None:
        """The latest, if it covers these lines as they stand."""
        transcript = self._view.layout.transcript
        numbered, (_, end) = self._view.layout.numbered, self._spans[-1]
        count = bisect_left(numbered, min(end, self._view.horizon + 1))
        is_covered = count and numbered[count - 1] <= transcript.certified_through
        has_own_pages = self._request.margin in (None, transcript.settings.margin)
        if is_covered and has_own_pages and not any(map(self._includes, transcript.corrected)):
            return transcript.certificates[-1]
        return None

    def _includes(self, token_id: int) -> bool:
        return any(start <= token_id < end for start, end in self._spans)

    def _errata(self) -> Iterator[Entry]:
        """A restricted role gets only its own line: the old wording may be what it must not see."""
        view = self._view
        for certificate in view.layout.transcript.certificates if self.certificate else ():
            for line, was, now in map(astuple, certificate.errata):
                if self._includes(line) and line <= view.horizon:
                    change = f"原文：{was}\n改為：{now}"
                    if view.rights.bound_by:
                        change = f"現為：{wording(view.tokens(*view.near(line, 0, 1)))}"
                    yield Entry(f"{self._cited(line)}　第{certificate.revision}版", change)


def _row(line: Line, margin: str) -> Row:
    speaker, style = speaker_of(line), line.get("style", "speech")
    return Row(
        margin,
        label(speaker),
        text_of(line).strip(" "),
        indent(speaker),
        is_centred=style != "speech",
        is_title=style in ("day", "witness", "stage"),
        time=f"{court_time(line['time']):%H:%M:%S}" if "time" in line else "",
    )

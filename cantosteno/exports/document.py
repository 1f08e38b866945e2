"""A transcript ready to be drawn. It holds only what its role may see."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import astuple

from cantosteno.clock import court_time, written_date
from cantosteno.exports import indexes
from cantosteno.exports.indexes import IndexEntry, Section
from cantosteno.exports.request import ExportRequest
from cantosteno.exports.selection import chosen_spans, described
from cantosteno.record.pages.breaking import indent
from cantosteno.record.pages.layout import Span
from cantosteno.record.pages.wording import label, printed, wording
from cantosteno.record.read.views import Line, Shown, View

DRAFT = "未經核證的草稿 Uncertified draft"
_RESTRICTED = "載有限制披露的內容 Contains restricted material"
_CUT_SHORT = "並不完整 Incomplete"
_EXTRACT = "節錄 Extract"
_REDACTED = "有刪節 Redacted"
_MOST_ROWS = 32  # on a sheet. Lines added by corrections may need another.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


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


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def plain(token: Shown) -> str:
    return printable(printed(token["text"], token.get("kind", "text"))).replace("\n", "\ufffd")


def speaker_of(line: Line) -> str | None:
    """None unless the line starts a paragraph."""
    return line["tokens"][0].get("speaker") if line["tokens"] else None


def text_of(line: Line) -> str:
    return "".join(map(plain, line["tokens"]))


class Document:
    """`record_hash` is the latest certificate's, or None with no record. `steno` is by event.

    `spans` are the lines to take, if the request has been worked out already.
    """

    def __init__(
        self,
        view: View,
        request: ExportRequest,
        record_hash: str | None,
        steno: Callable[[int], str],
        spans: Sequence[Span] = (),
    ) -> None:
        self._view, self._request, self.steno = view, request, steno
        self.spans = spans or chosen_spans(view, request)
        self.cover = view.cover()
        self.lines_per_page = len(view.layout.margin)
        has_own_pages = request.margin in (None, view.layout.transcript.settings.margin)
        self.certificate = view.certificate(self.spans) if has_own_pages else None
        self.record_hash = record_hash if record_hash and self.certificate else ""
        self.restrictions = view.restrictions.version
        self.is_of_a_record = record_hash is not None

    @cached_property
    def lines(self) -> list[Line]:
        return [line for span in self.spans for line in self._view.all_lines(*span)]

    @property
    def title(self) -> str:
        return self.cover.title or "聆訊謄本"

    @cached_property
    def notice(self) -> str:
        """For every page. A copy that differs from the certified one, or is cut short, says so."""
        view, revision = self._view, self.certificate and self.certificate.revision
        orders, bound_by = view.restrictions.orders.values(), view.rights.bound_by
        shown = [token for line in self.lines for token in line["tokens"]]
        has_names = any(order.hidden_from not in bound_by for order in orders)
        is_redacted = bound_by and any(
            "anonymised" in t or t.get("kind") == "withheld" or view.is_label_redacted(t)
            for t in shown
        )
        has_lost_words = view.is_past and any(view.has_lost_words(*span) for span in self.spans)
        notes = {
            _CUT_SHORT: view.is_cut_short(self.spans),
            _EXTRACT: described(self._request),
            _REDACTED: is_redacted or has_lost_words or view.is_cover_redacted,
            _RESTRICTED: has_names or any("sealed" in token for token in shown),
        }
        status = f"經核證，第{revision}版 Certified, revision {revision}" if revision else DRAFT
        return "　".join([status, *(note for note, applies in notes.items() if applies)])

    @property
    def details(self) -> list[IndexEntry]:
        """For the cover."""
        # The court's own notes and headings can be made on a day when it does not sit.
        spoken = (line for line in self.lines if line.get("style") not in ("note", "day"))
        dates = list(dict.fromkeys(written_date(line["time"]) for line in spoken if "time" in line))
        own_margin = self._view.layout.transcript.settings.margin
        details = {
            "主審法官 Before": self.cover.judge,
            "聆訊日期 Dates": "、".join(dates) if len(dates) < 3 else f"{dates[0]}至{dates[-1]}",
            _EXTRACT: described(self._request),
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
        return [IndexEntry(name, value) for name, value in details.items() if value]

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
            transcript, texts = self._view.layout.transcript, [*map(text_of, self.lines)]
            settings = transcript.certified_settings if self.certificate else transcript.settings
            case_words = map(self._view.mask, settings.names + settings.terms)
            citations = [self._view.layout.cite(line["id"]) for line in self.lines]
            sections += indexes.indexes(self.lines, texts, citations, case_words)
        return [section for section in sections if section.entries]

    def _includes(self, token_id: int) -> bool:
        return any(start <= token_id < end for start, end in self.spans)

    def _errata(self) -> Iterator[IndexEntry]:
        """The wording at the time may be what this role must not see. It then gets today's."""
        view = self._view
        for certificate in view.layout.transcript.certificates if self.certificate else ():
            revision = f"第{certificate.revision}版"
            for line, was, now in map(astuple, certificate.errata):
                change = f"原文：{was}\n改為：{now}"
                if not line:
                    yield IndexEntry(
                        f"封面　{revision}", "已更正" if view.rights.bound_by else change
                    )
                elif self._includes(line) and line <= view.horizon:
                    start, end = view.near(line, 0, 1)
                    if view.rights.bound_by or view.has_lost_words(start, end):
                        change = f"現為：{wording(view.tokens(start, end))}"
                    yield IndexEntry(f"{view.layout.cite(line)}　{revision}", change)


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

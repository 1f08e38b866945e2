"""A transcript ready to be drawn. It holds only what its role may see."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import astuple

from cantosteno.clock import court_time, written_date
from cantosteno.exports import indexes, unresolved
from cantosteno.exports.headings import RunningHead, RunningHeads
from cantosteno.exports.indexes import IndexEntry, Section
from cantosteno.exports.request import ExportRequest
from cantosteno.exports.selection import chosen_spans, described
from cantosteno.exports.steno_notes import StenoNotes
from cantosteno.record.case.front_matter import FrontMatter, in_runs
from cantosteno.record.pages.breaking import indent
from cantosteno.record.pages.layout import Span
from cantosteno.record.pages.wording import label, printed, wording
from cantosteno.record.read.views import Line, Shown, View

DRAFT = "未經核證的草稿 Uncertified draft"
_RESTRICTED = "載有限制披露的內容 Contains restricted material"
_CUT_SHORT = "並不完整 Incomplete"
_EXTRACT = "節錄 Extract"
_REDACTED = "有刪節 Redacted"
_NOTE, _RENUMBERED = "注意 Note", "頁碼及行號與法庭的不同"
_LONGEST_NAME = 48  # characters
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
    line: int = 0  # its id, unless it is blank
    citation: str = ""  # Empty for a line that a correction added, which shares another's.
    is_unresolved: bool = False


class Sheet(NamedTuple):
    page: int
    title: str  # such as 第12頁
    date: str
    head: RunningHead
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
    """`record_hash` is the latest certificate's, or None with no record.

    `spans` are the lines to take, if the request has been worked out already.
    """

    def __init__(
        self,
        view: View,
        request: ExportRequest,
        record_hash: str | None,
        steno: Callable[[], StenoNotes],
        spans: Sequence[Span] = (),
    ) -> None:
        self.view, self.request, self.steno = view, request, steno
        self.spans = spans or chosen_spans(view, request)
        self.cover = view.cover()
        self.subtitles_from = request.subtitles_from
        self.lines_per_page = len(view.layout.margin)
        has_own_pages = request.margin in (None, view.layout.transcript.settings.margin)
        self.certificate = view.certificate(self.spans) if has_own_pages else None
        self.record_hash = record_hash if record_hash and self.certificate else ""
        self.restrictions = view.restrictions.version
        self.is_of_a_record = record_hash is not None
        # Nothing may be added to what a certificate of format 1 vouched for.
        self.is_of_format_1 = bool(self.certificate and not self.certificate.templates)

    @cached_property
    def lines(self) -> list[Line]:
        return [line for span in self.spans for line in self.view.all_lines(*span)]

    @cached_property
    def days(self) -> list[int]:
        day_of = self.view.layout.transcript.day_of
        return sorted({day_of(line["id"]) for line in self.lines})

    @property
    def front_matter(self) -> FrontMatter:
        return self._front_matter[0]

    @cached_property
    def unresolved(self) -> dict[int, list[str]]:
        """What is unresolved on each line that has any, by the line's id."""
        places = ((line["id"], unresolved.places_in(line)) for line in self.lines)
        return {line: found for line, found in places if found and not self.is_of_format_1}

    @property
    def title(self) -> str:
        return self.cover.title or "聆訊謄本"

    @property
    def short_name(self) -> str:
        """Of the case, for the head of a page."""
        name = self.cover.case_number or self.title
        return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"

    @cached_property
    def notice(self) -> str:
        """For every page. A copy that differs from the certified one, or is cut short, says so."""
        view, revision = self.view, self.certificate and self.certificate.revision
        orders, bound_by = view.restrictions.orders.values(), view.rights.bound_by
        shown = [token for line in self.lines for token in line["tokens"]]
        has_names = any(order.hidden_from not in bound_by for order in orders)
        is_redacted = bound_by and any(
            "anonymised" in t or t.get("kind") == "withheld" or view.is_label_redacted(t)
            for t in shown
        )
        has_lost_words = any(view.has_lost_words_since(*span) for span in self.spans)
        notes = {
            _CUT_SHORT: view.is_cut_short(self.spans),
            _EXTRACT: described(self.request),
            _REDACTED: is_redacted or has_lost_words or self._is_front_redacted,
            _RESTRICTED: has_names or any("sealed" in token for token in shown),
        }
        status = f"經核證，第{revision}版 Certified, revision {revision}" if revision else DRAFT
        return "　".join([status, *(note for note, applies in notes.items() if applies)])

    @cached_property
    def fields(self) -> dict[str, str]:
        """What each of a template's fields of text stands for."""
        # The court's own notes and headings can be made on a day when it does not sit.
        spoken = (line for line in self.lines if line.get("style") not in ("note", "day"))
        dates = list(dict.fromkeys(written_date(line["time"]) for line in spoken if "time" in line))
        certificate, count = self.certificate, sum(map(len, self.unresolved.values()))
        pages = in_runs(dict.fromkeys(line["page"] for line in self.lines))
        if certificate and self.is_of_format_1:
            count, pages = (
                certificate.unresolved,
                f"{self.lines[0]['page']}–{self.lines[-1]['page']}",
            )
        return {
            **self.cover._asdict(),
            "interpreter": self.front_matter.interpreter,
            "language": self.front_matter.language,
            "dates": "、".join(dates) if len(dates) < 3 else f"{dates[0]}至{dates[-1]}",
            "pages": pages,
            "certifier": self.view.mask(certificate.certifier) if certificate else "",
            "certified_on": written_date(certificate.time) if certificate else "",
            "revision": str(certificate.revision) if certificate else "",
            "unresolved": f"{count}處" if certificate and count else "",
        }

    @property
    def cautions(self) -> list[IndexEntry]:
        """What a cover must say of the copy, whatever its template."""
        own_margin = self.view.layout.transcript.settings.margin
        is_renumbered = self.request.margin not in (None, own_margin)
        return _given({_EXTRACT: described(self.request), _NOTE: _RENUMBERED * is_renumbered})

    @property
    def details(self) -> list[IndexEntry]:
        """For the cover."""
        fields, cautions = self.fields, dict(self.cautions)
        return _given(
            {
                "主審法官 Before": fields["judge"],
                "聆訊日期 Dates": fields["dates"],
                _EXTRACT: cautions.get(_EXTRACT, ""),
                "頁數 Pages": fields["pages"],
                _NOTE: cautions.get(_NOTE, ""),
                "核證人 Certified by": fields["certifier"],
                "核證日期 Certified on": fields["certified_on"],
                "未解決 Unresolved": fields["unresolved"],
            }
        )

    def sheets(self) -> Iterator[Sheet]:
        """Every line is where the screen has it, with blank rows for those left out."""
        margin, heads = self.view.layout.margin, RunningHeads(self.view, self.spans[0][0])
        for page, group in groupby(self.lines, lambda line: line["page"]):
            lines, places = list(group), [[Row(mark)] for mark in margin]
            for line in lines:
                place = places[line["line"] - 1]
                if "added" in line:
                    place.append(self.row_of(line))
                else:
                    place[0] = self.row_of(line)
            rows = [row for place in places for row in place]
            date = next((written_date(line["time"]) for line in lines if "time" in line), "")
            head = RunningHead() if self.is_of_format_1 else heads.over(lines)
            for start in range(0, len(rows), _MOST_ROWS):
                title = f"第{page}頁{'（續）' * bool(start)}"
                yield Sheet(page, title, date, head, rows[start:][:_MOST_ROWS])

    def row_of(self, line: Line) -> Row:
        speaker, style, layout = speaker_of(line), line.get("style", "speech"), self.view.layout
        return Row(
            "+" if "added" in line else layout.margin[line["line"] - 1],
            label(speaker),
            text_of(line).strip(" "),
            indent(speaker),
            is_centred=style != "speech",
            is_title=style in ("day", "witness", "stage"),
            time=f"{court_time(line['time']):%H:%M:%S}" if "time" in line else "",
            line=line["id"],
            citation="" if "added" in line else layout.cite(line["id"]),
            is_unresolved=line["id"] in self.unresolved,
        )

    def sections(self) -> list[Section]:
        """What follows the pages."""
        cite = self.view.layout.cite
        places = [
            IndexEntry(cite(line), printable("；".join(found)))
            for line, found in self.unresolved.items()
        ]
        sections = [
            Section("勘誤表 Errata", list(self._errata()), "errata"),
            Section(unresolved.TITLE, places, "places"),
        ]
        if self.request.indexes:
            transcript, texts = self.view.layout.transcript, [*map(text_of, self.lines)]
            settings = transcript.certified_settings if self.certificate else transcript.settings
            case_words = map(self.view.mask, settings.names + settings.terms)
            citations = [cite(line["id"]) for line in self.lines]
            sections += indexes.indexes(self.lines, texts, citations, case_words)
        return [section for section in sections if section.entries]

    @cached_property
    def _front_matter(self) -> tuple[FrontMatter, bool]:
        return self.view.front_matter(self.days or [1])

    @property
    def _is_front_redacted(self) -> bool:
        certifier = self.certificate.certifier if self.certificate else ""
        is_masked = self.view.mask(certifier) != certifier
        return self.view.is_cover_redacted or self._front_matter[1] or is_masked

    def _includes(self, token_id: int) -> bool:
        return any(start <= token_id < end for start, end in self.spans)

    def _errata(self) -> Iterator[IndexEntry]:
        """The wording at the time may be what this role must not see. It then gets today's."""
        view = self.view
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


def _given(values: dict[str, str]) -> list[IndexEntry]:
    return [IndexEntry(name, value) for name, value in values.items() if value]

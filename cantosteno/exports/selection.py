"""The lines that a request asks for."""

import re
from collections.abc import Iterator

from cantosteno.errors import CantostenoError
from cantosteno.exports.request import ExportRequest
from cantosteno.lexicon.name_forms import split_title
from cantosteno.record.case.checking import NUMBER_JOINER, NUMBER_PART, plain_signs
from cantosteno.record.pages.layout import Span
from cantosteno.record.read import contents
from cantosteno.record.read.search import query_pattern
from cantosteno.record.read.views import View
from cantosteno.record.tokens import ENDLESS
from cantosteno.text import HAN, half_width

_REMARK = re.compile(rf"(\d{NUMBER_PART}*)|\([^)]*\)")  # A number keeps its brackets.
_RUNS = (r"\d", "[A-Za-z]", "[〇零一二三四五六七八九十廿卅百]")


def chosen_spans(view: View, request: ExportRequest) -> list[Span]:
    spans = [(0, ENDLESS)]
    for narrower in _limits(view, request):
        overlaps = ((max(a, c), min(b, d)) for a, b in spans for c, d in narrower)
        spans = [(start, end) for start, end in overlaps if start < end]
        if not _lines_in(view, spans):
            raise CantostenoError("the transcript has no lines in that range", code="no-lines")
    if request.most_pages and _lines_in(view, spans) > request.most_pages * len(view.layout.margin):
        raise CantostenoError(
            f"the server exports {request.most_pages:,} pages at most: "
            "choose a day, a witness or some pages, or use `cantosteno export`",
            code="too-many-pages",
            most=request.most_pages,
        )
    return spans


def described(request: ExportRequest) -> str:
    """Empty for the whole transcript."""
    parts = (
        f"第{request.day}天" if request.day else "",
        request.witness and f"證人：{request.witness}",
        request.pages and f"第{request.pages}頁",
    )
    return "，".join(filter(None, parts))


def _lines_in(view: View, spans: list[Span]) -> int:
    return sum(max(0, view.layout.count(start, min(end, view.horizon + 1))) for start, end in spans)


def _whole_words(words: str) -> re.Pattern[str]:
    """PW1 is not in PW10, PW1-2 or APW1, nor 證人十 in 證人十一."""
    plain = plain_signs(words).strip()
    before = "".join(f"(?<!{kind})" for kind in _RUNS if re.match(kind, plain[0]))
    after = "".join(f"(?!{kind})" for kind in _RUNS if re.match(kind, plain[-1]))
    if plain[0].isdigit():
        before += rf"(?<!\d{NUMBER_JOINER})(?<!\d[A-Za-z]{NUMBER_JOINER})(?<!\d\()"
    if re.search(rf"\d{NUMBER_PART}*+$", plain):
        after += f"(?!{NUMBER_PART})"
    return re.compile(before + query_pattern(plain).pattern + after)


def _naming(headings: list[str], words: str) -> list[str]:
    """The headings that name this witness best."""
    wanted = _whole_words(words)
    # A remark in brackets may name another witness: PW2 李先生（PW1之兄）.
    bare = {each: _REMARK.sub(r"\1", plain_signs(each)) for each in headings}
    found = {each: match for each in headings if (match := wanted.search(bare[each]))}
    rests = {each: _rest_of_name(match) for each, match in found.items()}
    # 陳美 is a whole name if any heading has just that, and then 陳美玲 is someone else.
    if len(words.strip()) > 1 and "" in rests.values():
        return [each for each, rest in rests.items() if len(rest) != 1]
    return [*found] or [each for each in headings if wanted.search(plain_signs(each))]


def _rest_of_name(match: re.Match[str]) -> str:
    """The characters that run on from a match that ends in Chinese, without any title."""
    onward = re.compile(f"(?<=[{HAN}])[{HAN}]+").match(match.string, match.end())
    return split_title(onward[0])[0] if onward else ""


def _limits(view: View, request: ExportRequest) -> Iterator[list[Span]]:
    if request.day is not None:
        days = contents.days(view)
        if not 0 < request.day <= len(days):
            raise CantostenoError(
                f"there is no day {request.day}; the last is {len(days)}",
                code="no-such-day",
                last=len(days),
            )
        yield [days[request.day - 1]]
    if request.witness.strip():
        witnesses = list(contents.witnesses(view))
        named = _naming([heading for heading, _ in witnesses], request.witness)
        if not (spans := [span for heading, span in witnesses if heading in named]):
            known = "; ".join(heading for heading, _ in witnesses) or "none"
            raise CantostenoError(
                f"no witness's heading has {request.witness!r}. They are: {known}",
                code="no-such-witness",
            )
        yield spans
    if request.pages:
        pages = re.fullmatch(r" *(\d{1,9}) *(?:([-–至]) *(\d{0,9}))? *", half_width(request.pages))
        if not pages:
            raise CantostenoError(
                f"give pages as 12, 12-30 or 12-, and not {request.pages!r}", code="bad-pages"
            )
        last = int(pages[3] or ENDLESS) if pages[2] else int(pages[1])
        yield [(view.layout.first_on_page(int(pages[1])), view.layout.first_on_page(last + 1))]

"""Reads an RTF/CRE dictionary. An entry runs from one {\\*\\cxs OUTLINE} group to the next.

The file is cut at those groups first, so that a damaged entry cannot spoil another.
"""

import re
from functools import cache
from itertools import compress
from typing import NamedTuple

from cantosteno.lexicon.dictionaries.operators import MARKS, NEVER_RUN, attached, escaped
from cantosteno.lexicon.dictionaries.rtf_tokens import (
    NOT_TEXT,
    RtfToken,
    RtfTokenizer,
    whole_characters,
)

# An entry's outline, and the plain text that it starts with, if that starts as a word does.
_ENTRY = re.compile(
    r"\{(?:\\\*\\cxs (?!\s|\\)|\s*+(?:\\\*\s*+)?\\cxs\b(?:\s*+\\[a-z]++-?\d*+)*+)([^{}\\]*+)\}"
    r"((?:\w[^{}\\\r\n]*+(?<! ))?+)(?:(?<!\})[\r\n]++)?+"
)
_MARKUP = re.compile(r"[\\{}\r\n]")
_UNIT = re.compile(r"\\u(-?\d{1,5})\?")
# Dates, flags and comments, which some programs put on every entry.
_REMARK = re.compile(r"\{\\\*\\cx(?:svat|comment)(?:[^{}\\]++|\\(?!cxs\b)[a-z'])*+\}")
# The commonest entries with markup, and their translations. The full reader gives the same.
_COMMON_FORMS = [
    (re.compile(r"\{(\w[\w'-]*+)\\cxds ?\}"), "{{{}^}}"),
    (re.compile(r"\{\\cxds ([\w'-]++)\}"), "{{^{}}}"),
    (re.compile(r"(\w[\w ']*+)\{\\cxp([.,?!:;]) ?\}"), "{}{{{}}}"),
    (re.compile(r"\{\\cxfing ([\w.-]++)\}"), "{{&{}}}"),
    (re.compile(r"\\cxds ([\w'-]++)"), "{{^{}}}"),
    (re.compile(r"(\w[\w'-]*+)\\cxds"), "{{{}^}}"),
]
_WRAPPERS = ("cxp", "cxfing", "cxstit", "cxa", "cxplovermeta", "cxplovermacro")
_PARAGRAPH = "{^\n^}"
_JOIN = "\0"  # marks \cxds until the text beside it is known
_OPERATORS = {"cxds": _JOIN, "cxfc": "{-|}", "cxfl": "{>}", "par": _PARAGRAPH, "line": _PARAGRAPH}
_BARE_MARKS = {mark: f"{{{mark}}}" for mark in MARKS}
_UNUSABLE = {
    "cxs": "the outline after it is damaged, so neither entry can be told from the other",
    "cxconf": "it is a conflict, which only a person could settle",
    "cxdstroke": NEVER_RUN,
}
_JOINED = re.compile(rf"({_JOIN}?)((?:\\[{{}}]|[^{{}}{_JOIN}])*+)({_JOIN}?)|(\{{(?:\\.|[^}}])*\}})")
_BETWEEN_WORDS = re.compile("(?<=[!-~]) (?=[!-~])")


class RtfEntries(NamedTuple):
    outlines: list[str]
    translations: list[str]
    problems: list[tuple[str, str]]  # outlines and reasons
    is_whole: bool


def read_rtf(data: bytes, encoding: str | None) -> RtfEntries:
    tokenizer = RtfTokenizer(data, encoding)
    parts = _ENTRY.split(tokenizer.source)
    outlines, texts, rests = parts[1::3], parts[2::3], parts[3::3]
    reader = _EntryReader(tokenizer)
    reader.read(parts[0], is_last=not outlines)
    problems = [("(header)", reader.warning)] if reader.warning else []

    # Most entries are only plain text, and need no closer look.
    is_usable, last = [True] * len(texts), len(texts) - 1
    for index in [*compress(range(last), rests), last] if outlines else ():
        body = texts[index] + rests[index]
        text = _without_markup(body.strip(" \r\n"), tokenizer.fallbacks) if index < last else None
        if text is None:
            text = reader.read(body, is_last=index == last)
            is_usable[index] = not reader.trouble
            if reason := reader.trouble or reader.warning:
                problems.append((outlines[index].strip(), reason))
        texts[index] = _BARE_MARKS.get(text, text)
    if not all(is_usable):
        outlines, texts = [*compress(outlines, is_usable)], [*compress(texts, is_usable)]
    return RtfEntries(outlines, texts, problems, reader.is_whole)


def _without_markup(body: str, fallbacks: int) -> str | None:
    """A quick reading of a common form, or of text with only remarks and \\u. Otherwise None."""
    if "{" in body:
        body = _REMARK.sub("", body).strip(" \r\n")
    if not _MARKUP.search(body):
        return body
    for form, translation in _COMMON_FORMS if "\\cx" in body else ():
        if found := form.fullmatch(body):
            return translation.format(*found.groups())
    parts = _UNIT.split(body)
    parts[1::2] = map(_character, parts[1::2])
    text = "".join(parts)
    return None if fallbacks != 1 or _MARKUP.search(text) else whole_characters(text).strip(" ")


@cache
def _character(code: str) -> str:
    return chr(int(code) & 0xFFFF)


class _Group(NamedTuple):
    start: int = 0  # where its text, or its wrapper's, begins among the entry's parts
    is_skipped: bool = False
    wrapper: str = ""


class _EntryReader:
    """After each `read`, `trouble` says why the entry is unusable, and `warning` what was odd."""

    def __init__(self, tokenizer: RtfTokenizer) -> None:
        self._tokenizer = tokenizer
        self._depth = 0  # of the groups that earlier entries left open, the file's own included
        self.is_whole = False

    def read(self, body: str, is_last: bool) -> str:
        self.trouble = self.warning = ""
        self._parts, self._groups = list[str](), [_Group()]
        self._stray_at: int | None = None
        end = body.rfind("}") if is_last else -1
        for token in self._tokenizer.tokens(body if end < 0 else body[:end]):
            self._take(token)
        if is_last:
            # The last brace must be the file's, and not an escape or the end of an inner group.
            is_escaped = (end - len(body[:end].rstrip("\\"))) % 2
            self.is_whole = (
                end >= 0 and not is_escaped and len(self._groups) <= 1 + (not self._depth)
            )
            self.trouble = self.trouble if self.is_whole else "the file is cut short here"
        self._finish_groups()
        text = "".join(self._parts)
        if _JOIN in text:
            text = _JOINED.sub(_attached, text)
        return whole_characters(text).strip(" ")

    def _take(self, token: RtfToken) -> None:
        group = self._groups[-1]
        if token.kind == "open":
            self._groups.append(_Group(len(self._parts), group.is_skipped))
        elif token.kind == "close":
            self._close_group()
        elif group.is_skipped:
            return
        elif token.kind == "text":
            self._parts.append(escaped(token.value))
        elif token.kind == "unreadable":
            self.trouble = token.value
        elif token.value in _UNUSABLE:
            self.trouble = _UNUSABLE[token.value]
        elif token.value in _WRAPPERS:
            self._end_wrapper()
            self._groups[-1] = _Group(len(self._parts), wrapper=token.value)
        elif token.is_starred or token.value in NOT_TEXT:
            self._groups[-1] = group._replace(is_skipped=True)
        elif token.value in _OPERATORS:
            if len(self._groups) == 1:  # With no braces, a wrapper holds only the text after it.
                self._end_wrapper()
            self._parts.append(_OPERATORS[token.value])

    def _close_group(self) -> None:
        self._end_wrapper()
        if len(self._groups) > 1:
            self._groups.pop()
        elif self._depth > 1:
            self._depth -= 1
        elif self._stray_at is None:
            self._stray_at = len(self._parts)

    def _finish_groups(self) -> None:
        """A group may hold the entries that follow, unless it was begun for this one's text."""
        if self._stray_at is not None:
            self.warning = "it has a stray }, which was passed over"
            if "".join(self._parts[self._stray_at :]).strip():
                self.trouble = self.trouble or "it has a stray } in its text"
        is_header = not self._depth
        while len(self._groups) > 1:
            start, is_skipped, wrapper = self._groups.pop()
            if not is_skipped and (is_header or not (wrapper or "".join(self._parts[start:]))):
                self._depth += 1
            else:
                self._tokenizer.close_group()
                self.trouble = self.trouble or "it has a { that is never closed"
        self._depth = max(self._depth, 1)
        self._end_wrapper()

    def _end_wrapper(self) -> None:
        start, is_skipped, wrapper = self._groups[-1]
        if wrapper:
            self._parts[start:] = [_wrapped(wrapper, "".join(self._parts[start:]))]
            self._groups[-1] = _Group(start, is_skipped)


def _wrapped(wrapper: str, text: str) -> str:
    bare = text.replace(_JOIN, "").strip()
    match wrapper:
        case "cxfing":
            return f"{{&{bare}}}"
        case "cxstit":
            return f"{{:stitch:{bare}}}" if len(bare) == 1 else "-".join(bare)
        case "cxplovermeta":
            return f"{{{text}}}"
        case "cxplovermacro":
            return f"={bare}"
        case "cxp" if bare in MARKS:
            return f"{{{bare}}}"
        case "cxp":
            return attached(bare, True, not (text.endswith(" ") or bare == "'"))
    return text


def _attached(found: re.Match[str]) -> str:
    before, text, after, operator = found.groups()
    if operator or not (before or after):
        return found[0]
    if not text:
        return "{^}"
    # Only the word beside the join is an affix: `\cxds ing the` must still give "making the".
    first, *rest = _BETWEEN_WORDS.split(text)
    if not rest:
        return attached(text, bool(before), bool(after))
    *middle, last = rest
    return " ".join(
        [attached(first, bool(before), False), *middle, attached(last, False, bool(after))]
    )

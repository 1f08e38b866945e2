"""Reads an RTF/CRE dictionary. An entry runs from one {\\*\\cxs OUTLINE} group to the next."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.dictionaries.operators import NEVER_RUN, escaped

DEEPEST_NESTING = 100

_TOKEN = re.compile(
    r"(?P<entry>\{\s*+(?:\\\*\s*+)?\\cxs\b(?:\s*+\\[a-z]++-?\d*+)*+(?P<outline>[^{}\\]*+)\})"
    r"|(?P<text>[^{}\\]++)"
    r"|(?P<unit>\\u(?P<code>-?\d{1,6}) ?)"
    r"|(?P<word>\\(?P<name>[a-zA-Z]++)(?P<number>-?\d{1,10})? ?)"
    r"|(?P<byte>\\'[0-9a-fA-F]{2})"
    r"|(?P<symbol>\\.)"
    r"|(?P<open>\{)|(?P<close>\})",
    re.DOTALL,
)
# The second byte of 許 or 功 in Big5 is a backslash, which files may or may not escape.
_RAW_PAIR = re.compile(rb"([\x81-\xfe])(?:\\([\\{}])|\\'([0-9a-fA-F]{2})|([\x40-\xfe]))")
# Hong Kong's characters and Big5's signs start as ’s or £A do, so alone they prove nothing.
_BIG5_SEEN_AS_WESTERN = re.compile(
    r"(?=(?:..)*?(?:[\xa4-\xf9]|.[\xa1-\xfe]))(?:[\x87-\xfe][\x40-\x7e\xa1-\xfe])+"
)
_CODE_PAGE = re.compile(rb"(?<!\\)\\ansicpg(\d{1,5})")
_LEADING_SPACE = re.compile("\\A(?:\\s|\ufeff|\u3000)*".encode())
_CODECS = {950: "big5hkscs", 951: "big5hkscs", 936: "gbk", 65001: "utf-8", 10000: "mac-roman"}
_FONT_CODECS = {136: "big5hkscs", 134: "gbk"}

_SKIPPED = {"stylesheet", "colortbl", "info", "pict", "object", "header", "footer"}
_WRAPPERS = ("cxp", "cxfing", "cxstit", "cxa")
_PARAGRAPH = "{^\n^}"
_OPERATORS = {"cxfc": "{-|}", "cxfl": "{>}", "par": _PARAGRAPH, "line": _PARAGRAPH}
_CHARACTERS = {
    "tab": " ",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "~": "\xa0",
    "_": "-",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}
_UNUSABLE = {
    "cxs": "the outline after it is damaged, so neither entry can be told from the other",
    "cxconf": "it is a conflict, which only a person could settle",
    "cxdstroke": NEVER_RUN,
    "cxplovermacro": NEVER_RUN,
}
_JOIN = "\0"  # marks \cxds until the text beside it is known
_JOINED = re.compile(rf"({_JOIN}?)((?:\\[{{}}]|[^{{}}{_JOIN}])*+)({_JOIN}?)|(\{{(?:\\.|[^}}])*\}})")
_BETWEEN_WORDS = re.compile("(?<=[!-~]) (?=[!-~])")


class RawEntry(NamedTuple):
    outline: str
    translation: str
    trouble: str = ""


class _Group(NamedTuple):
    codec: str
    fallbacks: int = 1  # how many characters after each \u are for readers with no Unicode
    skipped: bool = False
    in_fonts: bool = False
    wrapper: str = ""
    start: int = 0  # where its text begins among the entry's parts


class RtfReader:
    """`encoding` is for a file that does not name its code page."""

    def __init__(self, data: bytes, encoding: str | None) -> None:
        if b"\0" in data[:4]:
            data, encoding = _narrowed(data, encoding), None
        data = _LEADING_SPACE.sub(b"", data)
        page = _CODE_PAGE.search(data[:1000])
        codec = encoding or (_codec_for(int(page[1])) if page else "cp1252")
        self._codec_is_a_guess = not encoding and not page
        self._source = _with_bytes_escaped(data, codec)
        self._group, self._outer = _Group(codec), list[_Group]()
        self._font, self._font_codecs = 0, dict[int, str]()
        self._outline: str | None = None
        self._parts: list[str] = []
        self._bytes, self._to_skip, self._trouble = bytearray(), 0, ""
        self._starred = False
        self.is_whole = False

    def entries(self) -> Iterator[RawEntry]:
        for token in _TOKEN.finditer(self._source):
            match token.lastgroup:
                case "entry" if not self._group.skipped:
                    yield from self._finish_entry()
                    self._outline = "".join(token["outline"].split())
                case "text":
                    self._text(token[0].replace("\n", "").replace("\r", ""))
                case "unit":
                    self._add(chr(int(token["code"]) & 0xFFFF))
                    self._to_skip = self._group.fallbacks
                case "byte":
                    self._byte(int(token[0][2:], 16))
                case "word":
                    self._word(token["name"], int(token["number"] or 0))
                case "symbol":
                    self._symbol(token[0][1])
                case "open":
                    self._open_group()
                case "close":
                    self._close_group()
                    if not self._outer:
                        self.is_whole = True
                        break
        if not self.is_whole:
            self._trouble = "the file is cut short here"
        yield from self._finish_entry()

    def _text(self, text: str) -> None:
        skipped = min(self._to_skip, len(text))
        self._to_skip, text = self._to_skip - skipped, text[skipped:]
        if self._bytes and text.isascii():  # It may start with the second byte of a character.
            self._bytes += text.encode()
        elif text:
            self._add(text)

    def _byte(self, byte: int) -> None:
        if self._to_skip:
            self._to_skip -= 1
        elif not self._group.skipped:
            self._bytes.append(byte)

    def _symbol(self, symbol: str) -> None:
        if symbol == "*":
            self._starred = True
        elif symbol in "\\{}":
            self._text(symbol)
        elif symbol in "\r\n":
            self._word("par", 0)
        elif symbol in _CHARACTERS:
            self._add(_CHARACTERS[symbol])

    def _word(self, name: str, number: int) -> None:
        self._flush()
        group, starred, self._starred = self._group, self._starred, False
        if group.in_fonts:
            self._font = number if name == "f" else self._font
            if name == "fcharset" and number in _FONT_CODECS:
                self._font_codecs[self._font] = _FONT_CODECS[number]
        elif group.skipped:
            return
        elif name in _UNUSABLE:
            self._trouble = _UNUSABLE[name]
        elif name in _WRAPPERS or name == "cxplovermeta":
            self._group = group._replace(wrapper=name, start=len(self._parts))
        elif starred or name in _SKIPPED or name == "fonttbl":
            self._group = group._replace(skipped=True, in_fonts=name == "fonttbl")
        elif name == "uc":
            self._group = group._replace(fallbacks=max(0, number))
        elif name == "f":
            codec = self._font_codecs.get(number, self._outer[0].codec)
            self._group = group._replace(codec=codec)
        elif name in _CHARACTERS:
            self._add(_CHARACTERS[name])
        else:
            self._parts.append(_JOIN if name == "cxds" else _OPERATORS.get(name, ""))

    def _open_group(self) -> None:
        if len(self._outer) == DEEPEST_NESTING:
            raise CantostenoError(f"its groups are nested more than {DEEPEST_NESTING} deep")
        self._flush()
        self._outer.append(self._group)
        if self._group.wrapper:
            self._group = self._group._replace(wrapper="")

    def _close_group(self) -> None:
        self._flush()
        _, _, _, _, wrapper, start = self._group
        if wrapper:
            self._parts[start:] = [_wrapped(wrapper, "".join(self._parts[start:]))]
        self._group, self._to_skip = self._outer.pop(), 0

    def _add(self, text: str) -> None:
        if self._bytes:
            self._flush()
        if not self._group.skipped:
            self._parts.append(escaped(text))

    def _flush(self) -> None:
        if not self._bytes:
            return
        data, codec = bytes(self._bytes), self._group.codec
        self._bytes.clear()
        if self._codec_is_a_guess and codec == "cp1252" and _looks_like_big5(data):
            self._trouble = "it looks like Big5, which the file does not declare: give --encoding"
        try:
            self._parts.append(escaped(data.decode(codec)))
        except UnicodeError:
            self._trouble = f"it is not {codec} text: give --encoding"

    def _finish_entry(self) -> Iterator[RawEntry]:
        self._flush()
        if self._outline is not None:
            text = "".join(self._parts)
            if _JOIN in text:
                text = _JOINED.sub(_attached, text)
            if not text.isascii():  # A character beyond U+FFFF came as two halves.
                text = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
            yield RawEntry(self._outline, text.strip(" "), self._trouble)
        self._parts.clear()
        self._trouble, self._to_skip = "", 0


def _codec_for(page: int) -> str:
    try:
        return codecs.lookup(_CODECS.get(page, f"cp{page}")).name
    except LookupError:
        raise CantostenoError(f"its code page, {page}, is unknown: give --encoding") from None


def _narrowed(data: bytes, encoding: str | None) -> bytes:
    """An editor may have saved the whole file as UTF-16."""
    with suppress(UnicodeError):
        if "\0" not in (text := data.decode(encoding or "utf-8"))[:4]:
            return text.encode()
    raise CantostenoError(
        "it is not RTF as it stands: `cantosteno dictionary convert` with --encoding "
        "(such as utf-16) makes a copy that is"
    )


def _with_bytes_escaped(data: bytes, codec: str) -> str:
    """RTF is meant to be ASCII, but real files have raw UTF-8, or raw bytes of their code page."""
    if not data.startswith(rb"{\rtf"):
        raise CantostenoError("it is not RTF")

    def pair(found: re.Match[bytes]) -> bytes:
        second = bytes.fromhex(found[3].decode()) if found[3] else found[2] or found[4]
        return rb"\'%02x\'%02x" % (found[1][0], second[0])

    try:
        return data.decode("utf-8")
    except UnicodeError:
        if len("法".encode(codec, "ignore")) == 2:
            data = _RAW_PAIR.sub(pair, data)
        return re.sub(rb"[\x80-\xff]", lambda byte: rb"\'%02x" % byte[0][0], data).decode()


def _looks_like_big5(data: bytes) -> bool:
    """Western words have accents here and there, and seldom a sign such as ¤ or ª."""
    text = data.decode("latin-1").strip()
    return bool(_BIG5_SEEN_AS_WESTERN.fullmatch(text)) and (len(text) > 2 or not text.islower())


def _wrapped(wrapper: str, text: str) -> str:
    bare = text.replace(_JOIN, "").strip()
    match wrapper:
        case "cxfing":
            return f"{{&{bare}}}"
        case "cxstit":
            return f"{{&{bare}-}}" if len(bare) == 1 else "-".join(bare)
        case "cxplovermeta":
            return f"{{{text}}}"
        case "cxp" if bare in (".", "?", "!", ",", ":", ";"):
            return f"{{{bare}}}"
        case "cxp":
            return f"{{^{bare}}}" if text.endswith(" ") else f"{{^{bare}^}}"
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
        return f"{{{'^' * len(before)}{text}{'^' * len(after)}}}"
    *middle, last = rest
    return " ".join(
        [f"{{^{first}}}" if before else first, *middle, f"{{{last}^}}" if after else last]
    )

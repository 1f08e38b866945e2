"""Splits any RTF into groups, control words and text, with its escapes and code pages undone.

It gives no meaning to a group, so the caller skips those that it does not want, such as the font
table. A stray closing brace is a token like any other, and reading goes on after it.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from cantosteno.errors import CantostenoError

DEEPEST_NESTING = 100
# The groups that hold no text of the document's own, besides those that start with \*.
NOT_TEXT = frozenset("fonttbl stylesheet colortbl info pict object header footer".split())

_TOKEN = re.compile(
    r"(?P<text>[^{}\\]++)"
    r"|(?P<unit>\\u(?P<code>-?\d{1,6}) ?)"
    r"|(?P<word>(?P<star>\\\*\s*+)?\\(?P<name>[a-zA-Z]++)(?P<number>-?\d{1,10})? ?)"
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
_SYMBOLS = {"\\": "\\", "{": "{", "}": "}", "~": "\xa0", "_": "-"}
_CHARACTERS = {
    "tab": " ",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}


class RtfToken(NamedTuple):
    """`value` is a control word's name, some text, or why some text is `unreadable`."""

    kind: Literal["open", "close", "word", "text", "unreadable"]
    value: str = ""
    number: int = 0  # a control word's
    is_starred: bool = False  # A reader that does not know the word must skip its group.


_OPEN, _CLOSE = RtfToken("open"), RtfToken("close")


class _Coding(NamedTuple):
    codec: str
    fallbacks: int = 1  # how many characters after each \u are for readers with no Unicode
    in_fonts: bool = False


class RtfTokenizer:
    """`encoding` is for a file that does not name its code page."""

    def __init__(self, data: bytes, encoding: str | None = None) -> None:
        if b"\0" in data[:4]:
            data, encoding = _narrowed(data, encoding), None
        data = _LEADING_SPACE.sub(b"", data, 1)
        page = _CODE_PAGE.search(data[:1000])
        self._codec = encoding or (_codec_for(int(page[1])) if page else "cp1252")
        self._codec_is_a_guess = not encoding and not page
        self.source = _with_bytes_escaped(data, self._codec)
        self._coding, self._outer = _Coding(self._codec), list[_Coding]()
        self._font, self._font_codecs = 0, dict[int, str]()
        self._pending: list[str | bytearray] = []  # text that has yet to be given
        self._to_skip = 0

    @property
    def fallbacks(self) -> int:
        return self._coding.fallbacks

    def __iter__(self) -> Iterator[RtfToken]:
        return self.tokens(self.source)

    def tokens(self, part: str) -> Iterator[RtfToken]:
        """For a caller that reads `source` in parts, in order. Adjacent text is one token."""
        for found in _TOKEN.finditer(part):
            if token := self._take(found):
                if self._pending:
                    yield self._pending_text()
                self._follow(token)
                yield token
        self._to_skip = 0
        if self._pending:
            yield self._pending_text()

    def close_group(self) -> None:
        """As a closing brace does. The file's own group keeps its settings."""
        if len(self._outer) > 1:
            self._coding = self._outer.pop()

    def _take(self, found: re.Match[str]) -> RtfToken | None:
        """None for text, which is gathered until something else comes."""
        match found.lastgroup:
            case "text":
                self._add_text(found[0].replace("\n", "").replace("\r", ""))
            case "open":
                return _OPEN
            case "close":
                return _CLOSE
            case "word" if found["name"] in _CHARACTERS:
                self._pending.append(_CHARACTERS[found["name"]])
            case "word":
                number = int(found["number"] or 0)
                return RtfToken("word", found["name"], number, bool(found["star"]))
            case "unit":
                self._pending.append(chr(int(found["code"]) & 0xFFFF))
                self._to_skip = self._coding.fallbacks
            case "byte":
                self._add_byte(int(found[0][2:], 16))
            case _ if found[0][1] in "\r\n":
                return RtfToken("word", "par")
            case _:
                self._add_text(_SYMBOLS.get(found[0][1], ""))
        return None

    def _add_text(self, text: str) -> None:
        skipped = min(self._to_skip, len(text))
        self._to_skip, text = self._to_skip - skipped, text[skipped:]
        last = self._pending[-1] if self._pending else ""
        if isinstance(last, bytearray) and text.isascii():  # It may start with a second byte.
            last += text.encode()
        elif text:
            self._pending.append(text)

    def _add_byte(self, byte: int) -> None:
        if self._to_skip:
            self._to_skip -= 1
        elif self._pending and isinstance(last := self._pending[-1], bytearray):
            last.append(byte)
        else:
            self._pending.append(bytearray([byte]))

    def _pending_text(self) -> RtfToken:
        parts, self._pending, codec = self._pending, [], self._coding.codec
        if self._codec_is_a_guess and codec == "cp1252" and any(map(_looks_like_big5, parts)):
            reason = "it looks like Big5, which the file does not declare: give --encoding"
            return RtfToken("unreadable", reason)
        try:
            text = "".join([p if isinstance(p, str) else p.decode(codec) for p in parts])
        except UnicodeError:
            return RtfToken("unreadable", f"it is not {codec} text: give --encoding")
        return RtfToken("text", whole_characters(text))

    def _follow(self, token: RtfToken) -> None:
        """Keep track of the code page and the fallbacks, which last to the end of a group."""
        coding = self._coding
        if token is _OPEN:
            if len(self._outer) == DEEPEST_NESTING:
                raise CantostenoError(f"its groups are nested more than {DEEPEST_NESTING} deep")
            self._outer.append(coding)
        elif token is _CLOSE:
            self.close_group()
            self._to_skip = 0
        elif token.value == "fonttbl":
            self._coding = coding._replace(in_fonts=True)
        elif token.value == "uc":
            self._coding = coding._replace(fallbacks=max(0, token.number))
        elif token.value == "f" and coding.in_fonts:
            self._font = token.number
        elif token.value == "f":
            self._coding = coding._replace(codec=self._font_codecs.get(token.number, self._codec))
        elif token.value == "fcharset" and token.number in _FONT_CODECS:
            self._font_codecs[self._font] = _FONT_CODECS[token.number]


def whole_characters(text: str) -> str:
    """Join the two halves in which RTF gives a character beyond U+FFFF."""
    if text.isprintable():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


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
        "it is not RTF as it stands: name its encoding with --encoding (such as utf-16). "
        "`cantosteno dictionary convert` makes a dictionary's copy that is"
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
        return data.decode("ascii", "rtf-escapes")


def _as_escapes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return rf"\'{error.object[error.start]:02x}", error.start + 1


codecs.register_error("rtf-escapes", _as_escapes)


def _looks_like_big5(data: str | bytearray) -> bool:
    """Western words have accents here and there, and seldom a sign such as ¤ or ª."""
    if isinstance(data, str):
        return False
    text = data.decode("latin-1").strip()
    return bool(_BIG5_SEEN_AS_WESTERN.fullmatch(text)) and (len(text) > 2 or not text.islower())

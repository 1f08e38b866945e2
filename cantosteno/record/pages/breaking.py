"""Where one line of a transcript ends. Widths are in tenths of a Chinese character."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from cantosteno.record.pages.wording import label, printed
from cantosteno.record.tokens import Token
from cantosteno.text import HAN

LINE_WIDTH = 300
HANGING_INDENT = 20  # as wide as 問：
PARAGRAPH_INDENT = 40  # where no label shows that a paragraph starts

_HAN = re.compile(f"[{HAN}]")
_PIECES = re.compile(" *[!-~]{1,64}|.")
_NARROW, _BROAD = " .,:;!'|ijl", "mwMW@%"


def indent(speaker: str | None) -> int:
    """Of a line whose first token has this speaker."""
    return HANGING_INDENT if speaker is None else 0 if speaker else PARAGRAPH_INDENT


@lru_cache(65536)
def width_of(text: str) -> int:
    """Close to the font's own widths, and never far below them."""
    return sum(map(_width, text))


def break_alike(one: Token, other: Token) -> bool:
    """True of one Chinese character in place of another, which can move no break."""
    return one.off_record == other.off_record and all(
        token.kind == "text" and token.speaker is None and _HAN.fullmatch(token.text)
        for token in (one, other)
    )


def first_line(tokens: Iterable[Token]) -> int | None:
    """The id of the first line in these tokens. An empty paragraph with no label has none."""
    opener = None
    for token in tokens:
        opener = opener if token.speaker is None else token
        if token.text or token.speaker:
            return (opener or token).id
    return None


def next_line(tokens: Iterable[Token], room: int = LINE_WIDTH) -> int | None:
    """Given the tokens from one line's start, the next line's id."""
    line: list[Token] = []
    opener, used = None, 0
    for token in tokens:
        if token.speaker is not None:
            opener = token
        if not (token.text or token.speaker):
            continue
        if not line:
            speaker = opener.speaker if opener else None
            opener, used = None, indent(speaker) + width_of(label(speaker))
        elif opener or token.off_record != line[0].off_record:
            return (opener or token).id
        line.append(token)
        used += width_of(token.text if token.kind == "text" else printed(token.text, token.kind))
        if used > room and (cut := _last_break(line)):
            return cut.id
    return None


def wrapped(text: str, room: int) -> list[str]:
    """Other text, such as a title or an index, broken by the same rules."""
    lines = []
    for paragraph in text.splitlines():
        pieces = _PIECES.findall(paragraph)
        tokens, start = [Token(place, 0, piece) for place, piece in enumerate(pieces)], 0
        while start < len(tokens):
            rest = map(tokens.__getitem__, range(start, len(tokens)))
            end = next_line(rest, room + HANGING_INDENT) or len(tokens)
            lines.append("".join(pieces[start:end]).strip(" "))
            start = end
    return lines


def _last_break(line: Sequence[Token]) -> Token | None:
    """The last token has overflowed. Spaces may hang over, and a label keeps some of its text."""
    written = [token for token in line if token.text]
    if len(written) < 2 or written[-1].text.isspace():
        return None
    for before, after in zip(written[-2::-1], written[:0:-1], strict=True):
        edges = printed(before.text, before.kind)[-1] + printed(after.text, after.kind)[:2]
        if _may_break(_HAN.sub("字", edges)):
            return after
    return written[-1]


@lru_cache(4096)
def _may_break(edges: str) -> bool:
    """After the first of these characters, by Unicode's line breaking algorithm."""
    from uniseg.linebreak import line_break_breakables  # It takes a tenth of a second to load.

    if edges[1:].strip()[:1] in ("", "·", "～", "—"):  # Chinese typesetting keeps these back too.
        return False
    return bool(list(line_break_breakables(edges))[2 if edges[1].isspace() else 1])


def _width(character: str) -> int:
    if not character.isascii():
        return 10
    if character in _NARROW:
        return 3
    return 9 if character in _BROAD else 7 if character.isupper() else 6

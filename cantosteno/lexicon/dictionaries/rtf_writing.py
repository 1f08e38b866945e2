"""Writes an RTF/CRE dictionary in pure ASCII, which no reader can take for another code page."""

import re
import struct
from collections.abc import Mapping
from itertools import pairwise
from unicodedata import east_asian_width

from cantosteno.lexicon.dictionaries.operators import MARKS, Piece, pieces_of

_HEADER = r"{\rtf1\ansi{\*\cxrev100}\cxdict{\*\cxsystem cantosteno}{\stylesheet{\s0 Normal;}}"
_CASES = {"capital": r"\cxfc ", "lower": r"\cxfl ", "upper": r"{\*\cxplovermeta <}"}
_SELF_SPACING = (r"{\cxp", r"{\cxfing", r"{\*\cxplovermeta")
_ESCAPES = {"\\": r"\\", "{": r"\{", "}": r"\}", "\n": r"\par ", "\r": "", "\t": r"\tab "}


def to_rtf(entries: Mapping[str, str]) -> str:
    rows = (
        rf"{{\*\cxs {outline}}}{_translation(pieces_of(translation))}"
        for outline, translation in entries.items()
    )
    return "\r\n".join([_HEADER, *rows, "}", ""])


def rtf_text(text: str) -> str:
    return re.sub(r"[\\{}]|[^ -~]", _escape, text)


def _translation(pieces: tuple[Piece, ...]) -> str:
    match pieces:
        case [Piece(text, glue=True)] if text.isdecimal():  # A number alone needs no mark.
            return rtf_text(text)
        case [Piece(text) as piece] if text in MARKS and piece == Piece(text):
            return rf"{{\*\cxplovermeta $}}{text}"  # Left bare, it would be read as punctuation.
    pairs = pairwise((Piece(), *pieces))
    return "".join(" " * _are_spaced(left, right) + _piece(right) for left, right in pairs)


def _are_spaced(left: Piece, right: Piece) -> bool:
    """RTF's groups do not part words, so the space between two pieces has to be written."""
    if left.joins_after or right.joins_before or (left.glue and right.glue):
        return False
    return all(
        end.strip()
        and east_asian_width(end) not in ("W", "F")
        and not _piece(piece).startswith(_SELF_SPACING)
        for piece, end in ((left, left.text[-1:]), (right, right.text[:1]))
    )


def _piece(piece: Piece) -> str:
    text = rtf_text(piece.text)
    before, after = "^" * piece.joins_before, "^" * piece.joins_after
    if piece.operator:
        return rf"{{\*\cxplovermeta {rtf_text(piece.operator)}}}"
    if piece.next_case == "carry" or piece == Piece():  # RTF/CRE has no word for these.
        return rf"{{\*\cxplovermeta {before}{'~|' * bool(piece.next_case)}{text}{after}}}"
    if piece.text == "\n":
        return text
    if piece.glue:
        return rf"{{\cxfing {text}}}"
    if text in MARKS and piece == pieces_of(f"{{{text}}}")[0]:
        return rf"{{\cxp{text} }}"
    if not text and before:
        return r"{\*\cxplovermeta ^}"
    if before or after:
        return "{" + r"\cxds " * len(before) + text + r"\cxds " * len(after) + "}"
    return text + _CASES.get(piece.next_case, "")


def _escape(found: re.Match[str]) -> str:
    if found[0] in _ESCAPES:
        return _ESCAPES[found[0]]
    return "".join(
        rf"\u{unit}?" for (unit,) in struct.iter_unpack("<h", found[0].encode("utf-16-le"))
    )

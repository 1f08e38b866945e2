"""Reads a translation: its text, and Plover's operators for spacing, punctuation and case."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from cantosteno.errors import CantostenoError

Case = Literal["", "capital", "lower", "upper", "carry"]
LONGEST_TRANSLATION = 1000
NEVER_RUN = "it is a command, and those are never run"

_PARTS = re.compile(r"\{((?:\\[{}]|[^{}])*+)\}|((?:\\[{}]|[^{}])++)|(.)", re.DOTALL)
_CASES: dict[str, Case] = {"-|": "capital", ">": "lower", "<": "upper"}
_ATTACHED = re.compile(r"(\^)?(~\|)?(.*?)(\^)?", re.DOTALL)
_COMMAND = re.compile(r"#|plover:|:command|:key_combo", re.IGNORECASE)
_MENU = re.compile(r"\[1[^|\]]+\|2")  # MaaJik prints the choices into the text.
_CONTROL = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff"
_UNPRINTABLE = re.compile(f"[{_CONTROL}]")
_SIMPLE = rf"[^{{}}=|\\{_CONTROL}]++"
# Most translations need no closer look than this.
PLAINLY_USABLE = re.compile(
    rf"(?=.{{1,{LONGEST_TRANSLATION}}}+$)[^\S{_CONTROL}]*+(?:{_SIMPLE}|\{{[&^]{_SIMPLE}\}})++",
    re.DOTALL,
)


class Piece(NamedTuple):
    text: str = ""
    joins_before: bool = False
    joins_after: bool = False
    glue: bool = False  # joins others of its kind
    next_case: Case = ""


@lru_cache(4096)
def pieces_of(translation: str) -> tuple[Piece, ...]:
    """Raises CantostenoError, with the reason, for one that cannot be used."""
    if not translation.strip():
        raise CantostenoError("it is empty", code="bad-entry")
    if len(translation) > LONGEST_TRANSLATION:
        raise CantostenoError(
            f"it is longer than {LONGEST_TRANSLATION} characters", code="bad-entry"
        )
    if _UNPRINTABLE.search(translation):
        raise CantostenoError("it has a control character", code="bad-entry")
    if re.match(r"=\w", translation):
        raise CantostenoError(NEVER_RUN, code="bad-entry")
    if _MENU.search(translation):
        raise CantostenoError("it is a menu of choices", code="bad-entry")
    pieces = []
    for part in _PARTS.finditer(translation):
        if part[3]:
            raise CantostenoError("its braces do not match", code="bad-entry")
        if part[1] is not None:
            pieces.append(_operator(_unescaped(part[1])))
        elif text := _unescaped(part[2]).strip(" "):
            pieces.append(Piece(text, glue=text.isdecimal()))
    return tuple(pieces)


def escaped(text: str) -> str:
    return text.replace("{", r"\{").replace("}", r"\}")


def _unescaped(text: str) -> str:
    return text.replace(r"\{", "{").replace(r"\}", "}")


def _operator(inside: str) -> Piece:
    if inside in ("", " ", "^"):
        return Piece(inside.strip("^"), bool(inside), bool(inside))
    if inside in (".", "?", "!"):
        return Piece(inside, joins_before=True, next_case="capital")
    if inside in (",", ":", ";"):
        return Piece(inside, joins_before=True)
    if inside in _CASES:
        return Piece(next_case=_CASES[inside])
    if inside.startswith("&"):
        return Piece(inside[1:], glue=True)
    if _COMMAND.match(inside):
        raise CantostenoError(NEVER_RUN, code="bad-entry")
    parts = _ATTACHED.fullmatch(inside)
    if not parts or parts[3] == inside:
        raise CantostenoError(f"the operator {{{inside[:30]}}} is not supported", code="bad-entry")
    return Piece(parts[3], bool(parts[1]), bool(parts[4]), next_case="carry" if parts[2] else "")

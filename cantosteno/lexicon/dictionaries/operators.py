"""Reads a translation: its text, and Plover's operators for spacing, punctuation and case.

An operator that is not known here is refused, and never taken for text.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from cantosteno.errors import CantostenoError

Case = Literal["", "capital", "lower", "upper", "carry"]
# What an operator does to the text before it. `join` and `part` act on the last outline.
Retro = Literal["", "capital", "lower", "upper", "stitch", "currency", "join", "part"]
LONGEST_TRANSLATION = 1000
MARKS = (".", "?", "!", ",", ":", ";")
NEVER_RUN = "it is a command, and those are never run"

_PARTS = re.compile(r"\{((?:\\[{}]|[^{}])*+)\}|((?:\\[{}]|[^{}])++)|(.)", re.DOTALL)
_CASES: dict[str, Literal["capital", "lower", "upper"]] = {
    "-|": "capital",
    ">": "lower",
    "<": "upper",
}
_CASE_NAMES = {"cap_first_word": "-|", "lower_first_char": ">", "upper_first_word": "<"}
_ATTACHED = re.compile(r"(\^)?(~\|)?(.*?)(\^)?", re.DOTALL)
_COMMAND = re.compile(r"#|plover:|:command|:key_combo", re.IGNORECASE)
_NOT_A_PREFIX = re.compile(r"[#&^]|~\||plover:|mode:|:.|=.*/|\*\(.*\)$", re.IGNORECASE | re.DOTALL)
_MENU = re.compile(r"\[1[^|\]]+\|2")  # MaaJik prints the choices into the text.
_CONTROL = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff"
_UNPRINTABLE = re.compile(f"[{_CONTROL}]")
_SIMPLE = rf"[^{{}}=|\\{_CONTROL}]++"
# Most translations need no closer look than this.
PLAINLY_USABLE = re.compile(
    rf"(?=.{{1,{LONGEST_TRANSLATION}}}+$)[^\S{_CONTROL}]*+"
    rf"(?:{_SIMPLE}|\{{(?:[&^]{_SIMPLE}|[\w-]++\^|[.,?!:;>])\}})++",
    re.DOTALL,
)


class Piece(NamedTuple):
    text: str = ""
    joins_before: bool = False
    joins_after: bool = False
    glue: bool = False  # joins others of its kind
    next_case: Case = ""
    retro: Retro = ""
    argument: str = ""  # what a stitch puts between letters, or the form of a sum of money
    words: int = 1  # how many `retro` acts on
    is_raw: bool = False  # steno that has no translation
    operator: str = ""  # as it was given, where RTF/CRE has no word for it


_JOIN, _PART = Piece(retro="join", operator="*!"), Piece(retro="part", operator="*?")
# These work only as a whole translation.
_MACROS = {
    "{*!}": _JOIN,
    "=retro_delete_space": _JOIN,
    "=retrospective_delete_space": _JOIN,
    "{*?}": _PART,
    "=retro_insert_space": _PART,
    "=retrospective_insert_space": _PART,
}


@lru_cache(4096)
def pieces_of(translation: str) -> tuple[Piece, ...]:
    """Raises CantostenoError, with the reason, for one that cannot be used."""
    if not translation.strip():
        raise _unusable("it is empty")
    if len(translation) > LONGEST_TRANSLATION:
        raise _unusable(f"it is longer than {LONGEST_TRANSLATION} characters")
    if _UNPRINTABLE.search(translation):
        raise _unusable("it has a control character")
    if translation in _MACROS:
        return (_MACROS[translation],)
    if re.match(r"=\w", translation):
        raise _unusable(NEVER_RUN)
    if _MENU.search(translation):
        raise _unusable("it is a menu of choices")
    pieces = []
    for part in _PARTS.finditer(translation):
        if part[3]:
            raise _unusable("its braces do not match")
        if part[1] is not None:
            pieces.append(_operator(_unescaped(part[1])))
        elif text := _unescaped(part[2]).strip(" "):
            pieces.append(Piece(text, glue=translation.isdecimal()))
    return tuple(pieces)


def escaped(text: str) -> str:
    return text.replace("{", r"\{").replace("}", r"\}")


def attached(text: str, before: bool, after: bool) -> str:
    """The translation for some escaped text with no space on one side, or on both."""
    if not (before or after):
        return text
    if (
        text.startswith("~|")
        or text.endswith("^")
        or (not before and _NOT_A_PREFIX.match(f"{text}^"))
    ):
        return "{^}" * before + text + "{^}" * after  # Within the braces it would be an operator.
    return f"{{{'^' * before}{text}{'^' * after}}}"


def _unusable(reason: str) -> CantostenoError:
    return CantostenoError(reason, code="bad-entry")


def _unescaped(text: str) -> str:
    return text.replace(r"\{", "{").replace(r"\}", "}")


def _operator(inside: str) -> Piece:
    if _COMMAND.match(inside):
        raise _unusable(NEVER_RUN)
    is_named = inside.startswith(":") and inside != ":"
    piece = _named_operator(inside) if is_named else _short_operator(inside)
    if piece is None:
        raise _unusable(f"the operator {{{inside[:30]}}} is not supported")
    return piece


def _short_operator(inside: str) -> Piece | None:
    if inside in ("", " ", "^"):
        return Piece(inside.strip("^"), bool(inside), bool(inside))
    if inside in MARKS:
        return Piece(inside, joins_before=True, next_case="capital" if inside in ".?!" else "")
    if inside in _CASES:
        return Piece(next_case=_CASES[inside])
    if inside[0] == "*" and inside[1:] in _CASES:
        return Piece(retro=_CASES[inside[1:]], operator=inside)
    if currency := re.fullmatch(r"\*\((.*c.*)\)", inside):
        return Piece(retro="currency", argument=currency[1], operator=inside)
    if inside == "$":  # It ends a word, which matters only to outlines that start with a slash.
        return Piece(next_case="carry")
    if inside[0] == "&":
        return Piece(inside[1:], glue=True)
    parts = _ATTACHED.fullmatch(inside)
    if not parts or parts[3] == inside or (_NOT_A_PREFIX.match(inside) and inside[0] not in "^~"):
        return None
    return Piece(parts[3], bool(parts[1]), bool(parts[4]), next_case="carry" if parts[2] else "")


def _named_operator(inside: str) -> Piece | None:
    """Such as `:attach:x^`. Most are a longer name for a short one."""
    name, _, given = inside[1:].partition(":")
    first, _, second = given.partition(":")
    match name.lower():
        case "attach":
            is_marked = given.startswith("^") or given.endswith("^")
            text, before = given.removeprefix("^"), given.startswith("^") or not is_marked
            after = not is_marked or not text or text.endswith("^")
            return Piece(text.removesuffix("^"), before, after)
        case "glue":
            return Piece(given, glue=True)
        case "stop" if given:
            return Piece(given, joins_before=True, next_case="capital", operator=inside)
        case "comma" if given:
            return Piece(given, joins_before=True)
        case "case" | "retro_case" if given.lower() in _CASE_NAMES:
            return _short_operator("*" * (name.lower() != "case") + _CASE_NAMES[given.lower()])
        case "retro_currency":
            return _short_operator(f"*({given})")
        case "word_end":
            return _short_operator("$")
        case "stitch" if first:
            return Piece(first, argument=second or "-", operator=inside)
        case "stitch_last_word" if re.fullmatch("[1-9]?", first):
            words = int(first or 1)
            return Piece(retro="stitch", argument=second or "-", words=words, operator=inside)
    return None

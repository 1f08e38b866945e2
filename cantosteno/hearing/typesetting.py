"""Turns a dictionary's translation into tokens, spaced and cased after the text before it."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.dictionaries.operators import Piece
from cantosteno.record.events import Join, Token
from cantosteno.text import HAN

# Chinese takes no spaces, nor does anything next to it.
_WIDE = f"{HAN}\u3000-\u303f\uff00-\uffef…—‧"
_UNSPACED = re.compile(rf"[{_WIDE}\s]")
# A line can break only between tokens, so a phrase is a token for each word.
_PARTS = re.compile(f"\n|[{_WIDE}]| *[^{_WIDE}\n ]{{1,30}}| +")
_CASES = {
    "capital": lambda text: text[:1].upper() + text[1:],
    "lower": lambda text: text[:1].lower() + text[1:],
    "upper": str.upper,
}
# English spelling where a suffix joins a word, as patterns over "word^suffix".
_CONSONANT = "[b-df-hj-np-tv-zB-DF-HJ-NP-TV-Z]"
_TURNS_Y_TO_I = "e[dsr]|ers|est|ly|ness|ful|fully|less|ment|al|ance|ant|able|ous|age|hood"
_SUFFIX_RULES = [
    (r"ie\^(ing)$", r"y\1"),
    (rf"({_CONSONANT})y\^s$", r"\1ies"),
    (rf"([a-zA-Z]{_CONSONANT})y\^({_TURNS_Y_TO_I})$", r"\1i\2"),
    (r"(s|x|z|ch|sh)\^s$", r"\1es"),
    (r"e\^(e[a-z]*)$", r"\1"),
    # The e stays in being, and where it keeps a c or a g soft, as in chargeable.
    (r"([a-zA-Z][^aeo ])e\^(i[a-z]*)$", r"\1\2"),
    (r"([a-zA-Z][^aeocg ])e\^([ao][a-z]*)$", r"\1\2"),
    (rf"^( ?{_CONSONANT}*[aeiou])([bdgmnprt])\^([aeiy][a-z]*)$", r"\1\2\2\3"),
]


def set_pieces(draft: Draft, blank: Token, pieces: Iterable[Piece]) -> None:
    for piece in pieces:
        before = next(iter(draft.newest(1)), Token(0, 0, ""))
        pending = tuple(join for join in before.joins if join in _CASES)
        if not piece.text:  # It only changes how the next piece will be set.
            kept = [j for j in before.joins if piece != Piece() and j not in pending]
            own = _joins(piece, () if piece == Piece() else pending)
            draft.put(replace(blank, id=draft.next_id, joins=(*kept, *own)))
            continue
        text = piece.text.replace("\r", "").replace("\t", " ")
        if pending and piece.next_case != "carry":
            text, pending = _CASES[pending[-1]](text), ()
        glued = piece.glue and ("glue" in before.joins or "word" not in before.joins)
        if not (piece.joins_before or glued or "attach" in before.joins):
            text = _spaced(draft, text)
        joins = ("glue" if piece.glue else "word", *_joins(piece, pending))
        for part in _PARTS.findall(text):
            token = replace(blank, id=draft.next_id, joins=joins)
            draft.put(replace(token, speaker="") if part == "\n" else replace(token, text=part))


def after_a_word(draft: Draft, text: str) -> str:
    """The theory's letters and digits join each other, but not a dictionary's word."""
    joins = [join for token in draft.newest(1) for join in token.joins]
    is_new_word = "word" in joins and "attach" not in joins and re.match(r"[\w$(]", text)
    return _spaced(draft, text) if is_new_word else text


def with_suffix(word: str, suffix: str) -> str | None:
    """None where the two simply join."""
    for pattern, spelling in _SUFFIX_RULES:
        joined, changed = re.subn(pattern, spelling, f"{word}^{suffix}")
        if changed:
            return joined
    return None


def _joins(piece: Piece, pending: tuple[Join, ...]) -> tuple[Join, ...]:
    case = pending if piece.next_case in ("", "carry") else (piece.next_case,)
    return ("attach", *case) if piece.joins_after else case


def _spaced(draft: Draft, text: str) -> str:
    for token in reversed(draft.newest(8)):
        if token.text:
            apart = not _UNSPACED.match(token.text[-1]) and not _UNSPACED.match(text)
            return f" {text}" if apart else text
        if token.speaker is not None:
            break
    return text

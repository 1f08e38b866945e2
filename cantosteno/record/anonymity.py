"""Finds anonymised names in text, however they have been spelt."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice

from cantosteno.lexicon.likeness import one_of, with_duplicates
from cantosteno.record.events import Anonymised, Token
from cantosteno.record.transcript import Transcript
from cantosteno.text import is_han

_UNREAD = "\ufffc"  # an untranslated stroke or a gap
_LONGEST_PAUSE = 4
# A speaker may pause within a name, but not end a sentence or hand over.
_PAUSE = rf"[^\w\n。？！]{{0,{_LONGEST_PAUSE}}}"
_NO_LETTER_BEFORE, _NO_LETTER_AFTER = "(?<![A-Za-z])", "(?![A-Za-z])"


class Names:
    """The names of some anonymity orders. It goes only by the text, as a reader would."""

    def __init__(self, orders: Iterable[Anonymised]) -> None:
        self._orders = sorted(orders, key=lambda order: -len(order.spellings))
        self._reach = (1 + _LONGEST_PAUSE) * len(self._orders[0].spellings)
        self._whole, self._begun = _patterns(tuple(order.spellings for order in self._orders))

    def mask(self, text: str) -> str:
        """A label or a title, with its names replaced."""
        tokens = [Token(place, 0, character) for place, character in enumerate(text)]
        masks = self._masks(tokens)
        return "".join(masks.get(token.id, token.text) for token in tokens)

    def masks(self, transcript: Transcript, tokens: Sequence[Token]) -> dict[int, str]:
        """By id, the text to show for each token in or near this run that is part of a name."""
        before = self._near(transcript.tokens.backwards(tokens[0].id))
        after = self._near(transcript.tokens.between(tokens[-1].id + 1))
        return self._masks([*reversed(before), *tokens, *after])

    def affected_by(self, transcript: Transcript, touched: Iterable[int]) -> Iterator[int]:
        """The tokens that may have become part of a name, or stopped being one."""
        ids = set(touched)
        for token_id in ids:
            for nearby in (
                transcript.tokens.backwards(token_id),
                transcript.tokens.between(token_id + 1),
            ):
                for token in islice(filter(_piece, nearby), self._reach):
                    if token.id in ids:
                        break
                    yield token.id

    def resolved_through(self, transcript: Transcript) -> int:
        """How far the text is settled, less any ending that could yet become a name."""
        tokens = self._near(transcript.tokens.backwards(transcript.settled_through + 1))[::-1]
        pieces = [*map(_piece, tokens)]
        if not (begun := self._begun.search("".join(pieces))):
            return transcript.settled_through
        return tokens[bisect_right([*accumulate(map(len, pieces))], begun.start())].id - 1

    def _near(self, tokens: Iterator[Token]) -> list[Token]:
        return list(islice(filter(_piece, tokens), self._reach))

    def _masks(self, tokens: Sequence[Token]) -> dict[int, str]:
        pieces = [
            t.text if t.speaker is None and t.kind == "text" and not t.off_record else _piece(t)
            for t in tokens
        ]
        text = "".join(pieces)
        if not (matches := list(self._whole.finditer(text))):
            return {}
        ends, replaced = [0, *accumulate(map(len, pieces))], dict[int, str]()

        def owner(offset: int) -> int:
            return bisect_right(ends, offset) - 1

        for match in matches:
            assert match.lastindex
            order, (start, end) = self._orders[match.lastindex - 1], match.span(match.lastindex)
            offsets = [offset for offset in range(start, end) if text[offset] != _UNREAD]
            is_cleared = all(tokens[owner(offset)].not_a_name for offset in offsets)
            if is_cleared and letters_of(text[start:end]).lower() != letters_of(order.name).lower():
                continue
            for offset in offsets:
                replaced.setdefault(offset, order.alias if offset == offsets[0] else "")
        return {
            tokens[index].id: "".join(
                replaced.get(offset, text[offset])
                for offset in range(ends[index + 1] - len(tokens[index].text), ends[index + 1])
            )
            for index in {owner(offset) for offset in replaced}
        }


def letters_of(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _piece(token: Token) -> str:
    if token.off_record:
        return "\n"
    text = token.text if token.kind == "text" else _UNREAD
    return f"\n{text}" if token.speaker or token.style != "speech" else text


@lru_cache(64)
def _patterns(names: tuple[tuple[str, ...], ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One finds every name, overlapping ones too, with a group each. One finds a name's start."""
    names = tuple(tuple(map(with_duplicates, spellings)) for spellings in names)
    whole, begun = [], []
    for spellings in names:
        places = [*map(one_of, spellings)]
        forms = [places]
        if len(places) > 2 and all(is_han(each[0]) for each in spellings):
            # The rest of a name gives it away, though one of its strokes is unread.
            forms += [[*places[:at], _UNREAD, *places[at + 1 :]] for at in range(len(places))]
        before = "" if is_han(spellings[0][0]) else _NO_LETTER_BEFORE
        after = "" if is_han(spellings[-1][0]) else _NO_LETTER_AFTER
        whole.append(f"({before}(?:{'|'.join(map(_PAUSE.join, forms))}){after})")
        for first, *middle, _ in forms:
            rest = "".join(f"(?:{_PAUSE}{place}" for place in middle) + ")?" * len(middle)
            begun.append(f"{before}{first}{rest}")
    starts = one_of("".join(spellings[0] for spellings in names) + _UNREAD)
    return (
        re.compile(f"(?={starts})(?={'|'.join(whole)})"),
        re.compile(rf"(?:{'|'.join(begun)}){_PAUSE}\Z"),
    )

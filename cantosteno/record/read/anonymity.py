"""Puts aliases in place of anonymised names. It goes by the text, as a reader would."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple, Protocol

from cantosteno.lexicon.name_characters import (
    fold,
    lazy_class,
    letters_of,
    surnames,
    surnames_starting,
)
from cantosteno.lexicon.name_forms import Form, forms_of, names_to_spell
from cantosteno.lexicon.ngrams import shipped_ngrams
from cantosteno.lexicon.words import is_word
from cantosteno.record.pages.wording import spoken
from cantosteno.record.read.name_choices import is_picked
from cantosteno.record.read.name_context import CONTEXT
from cantosteno.record.read.name_index import NameIndex, without_overlaps
from cantosteno.record.read.name_judging import Fit, NameMatch
from cantosteno.record.read.name_patterns import STOPS, UNREAD, UNSEEN
from cantosteno.record.state.restrictions import Seal
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import Token

NEAR_MISS = "□□□"  # stands for a near miss of any length, which may be someone else
_STOPS = frozenset(STOPS)

_Seals = Callable[[int, int], Sequence[Seal]]


class Order(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def alias(self) -> str: ...
    @property
    def forms(self) -> tuple[Form, ...]: ...


class Mask(NamedTuple):
    text: str  # to show in place of the token's
    place: int  # the id of the first token of the name that it is part of
    is_near_miss: bool = False
    is_picked: bool = False  # It would be shown if the decoder had spelt it.


class Names:
    """The names of some anonymity orders. `listed` are the case's other names and terms."""

    def __init__(self, orders: Iterable[Order], listed: Iterable[str] = ()) -> None:
        self._orders, self._listed = tuple(orders), tuple(listed)

    def mask(self, text: str) -> str:
        """A label, a title or an index word, with its names replaced. No decoder spelt it."""
        matches = _as_written(self._index.matches(text, self._listed))
        for match in reversed(without_overlaps(matches, text)):
            text = text[: match.start] + self._stand_in(match) + text[match.end :]
        return text

    def find(self, text: str) -> Iterator[tuple[int, Form | None, int, int, bool]]:
        """Each hidden span's order, form (None for a near miss), start and end.

        Last is whether it is hidden only if a person picked it. A span that several orders share
        comes once for each.
        """
        for match in without_overlaps(self._index.matches(text, self._listed), text):
            if_picked = match.fit == Fit.IF_PICKED
            for order, form in match.forms.items():
                shown = None if match.is_near_miss else form
                yield self._orders[order].number, shown, match.start, match.end, if_picked

    def masks(
        self, transcript: Transcript, tokens: Sequence[Token], *readings: _Seals
    ) -> dict[int, Mask]:
        """By id, what to show for each token in or near this run that is part of a name.

        Each reading gives the seals over a range, whose words must not show in what is outside
        them. What any reading hides is hidden, in the way that the last of them hides it.
        """
        if not tokens:
            return {}
        before, after = self._beside(transcript, tokens[0].id, tokens[-1].id)
        near, masks = [*before, *tokens, *after], dict[int, Mask]()
        unread = dict.fromkeys((*reading(near[0].id, near[-1].id),) for reading in readings)
        for seals in unread or [()]:
            masks |= self.masks_of(near, transcript.edits, seals)
        return masks

    def within_reach(self, transcript: Transcript, first: int, last: int) -> list[Token]:
        """A range of ids, with the tokens on each side that a name within it could reach."""
        before, after = self._beside(transcript, first, last)
        return [*before, *transcript.tokens.between(first, last + 1), *after]

    def _beside(
        self, transcript: Transcript, first: int, last: int
    ) -> tuple[list[Token], list[Token]]:
        before = self._near(transcript.tokens.backwards(first))
        return before[::-1], self._near(transcript.tokens.between(last + 1))

    def affected_by(self, transcript: Transcript, touched: Iterable[int]) -> Iterator[int]:
        """The tokens that may have become part of a name, or stopped being one."""
        ids = set(touched)
        for token_id in ids:
            for nearby in (
                transcript.tokens.backwards(token_id),
                transcript.tokens.between(token_id + 1),
            ):
                yield from (token.id for token in self._near(nearby, until=ids))

    def resolved_through(self, transcript: Transcript, unread: _Seals | None = None) -> int:
        """How far the text is settled, less any ending that could yet become a name."""
        tokens = self._near(transcript.tokens.backwards(transcript.settled_through + 1))[::-1]
        seals = unread(tokens[0].id, tokens[-1].id) if unread and tokens else ()
        pieces = [*map(_piece, _without_sealed(tokens, seals))]
        if (offset := self._index.unfinished_from("".join(pieces))) is None:
            return transcript.settled_through
        return tokens[bisect_right([*accumulate(map(len, pieces))], offset)].id - 1

    @cached_property
    def _index(self) -> NameIndex:
        return _index_of(_Forms([order.forms for order in self._orders]))

    def _stand_in(self, match: NameMatch) -> str:
        if match.is_near_miss:
            return NEAR_MISS
        return "/".join(dict.fromkeys(self._orders[order].alias for order in match.forms))

    def _near(self, tokens: Iterator[Token], until: Container[int] = ()) -> list[Token]:
        """As many of these as a name could reach, which is only just past the end of a sentence."""
        near, left = [], self._index.reach
        for token in tokens:
            if left <= 0 or token.id in until:
                break
            if piece := _piece(token):
                near.append(token)
                left -= len(piece)
                if not _STOPS.isdisjoint(piece):
                    left = min(left, CONTEXT)
        return near

    def masks_of(
        self, tokens: Sequence[Token], edits: Mapping[int, Sequence[int]], unread: Sequence[Seal]
    ) -> dict[int, Mask]:
        """As `masks`, but it reads only these tokens. `edits` are each one's event numbers."""
        tokens = _without_sealed(tokens, unread)
        pieces = [
            t.text if t.speaker is None and t.kind == "text" and not t.off_record else _piece(t)
            for t in tokens
        ]
        text = "".join(pieces)
        if not (matches := [*self._index.matches(text, self._listed)]):
            return {}
        ends = [0, *accumulate(map(len, pieces))]

        def owner(offset: int) -> int:
            return bisect_right(ends, offset) - 1

        def offsets_of(match: NameMatch) -> list[int]:
            return [offset for offset in range(match.start, match.end) if text[offset] != UNREAD]

        def last_edits(start: int, end: int) -> list[int]:
            near = tokens[owner(max(0, start)) : owner(min(end, len(text)) - 1) + 1]
            return [edits[token.id][-1] for token in near if token.id in edits]

        def counts(match: NameMatch) -> bool:
            if match.fit == Fit.IF_PICKED:
                at = owner(match.start)
                beside = *tokens[at - 1 : at], *tokens[at + 1 : at + 2]
                return is_picked(tokens[at], beside, edits) and not is_cleared(match)
            return not is_cleared(match)

        def is_cleared(match: NameMatch) -> bool:
            """An editor's word counts for the orders and the wording of that time."""
            if match.homophones and _is_vouched_for(tokens[owner(at)] for at in match.homophones):
                return True
            if not all(tokens[owner(offset)].not_a_name for offset in offsets_of(match)):
                return False
            cleared = max(last_edits(match.start, match.end), default=0)
            title = max(len(form.text) for form in match.forms.values()) - match.end + match.start
            beside = last_edits(match.end, match.end + title) if title > 0 else []
            ordered = (self._orders[order].number for order in match.forms)
            return max([*beside, *ordered]) <= cleared and not self._is_as_ordered(match, text)

        replaced, owned = dict[int, str](), dict[int, NameMatch]()
        for match in without_overlaps(filter(counts, matches), text):
            offsets = offsets_of(match)
            if match.fit == Fit.FORM and self._is_a_guess(tokens[owner(offsets[-1])], match):
                match = match._replace(fit=Fit.NEAR_FORM)
            replaced |= dict.fromkeys(offsets, "") | {offsets[0]: self._stand_in(match)}
            owned |= dict.fromkeys(map(owner, offsets), match)
        masks = {}
        for index, match in owned.items():
            own = range(ends[index + 1] - len(tokens[index].text), ends[index + 1])
            shown = "".join(replaced.get(offset, text[offset]) for offset in own)
            place, picked = tokens[owner(match.start)].id, match.fit == Fit.IF_PICKED
            masks[tokens[index].id] = Mask(shown, place, match.is_near_miss, picked)
        return masks

    def _is_a_guess(self, token: Token, match: NameMatch) -> bool:
        """Whether the decoder chose this surname over another of the case's: 張 over 章."""
        is_surname = match.end - match.start == 1 and fold(token.text) in surnames()
        return is_surname and token.spelt_by == "model" and fold(token.text) in self._rivals

    @cached_property
    def _rivals(self) -> frozenset[str]:
        ordered = (name for order in self._orders for name in names_to_spell(order.forms))
        return _surnames_alike((*ordered, *self._listed))

    def _is_as_ordered(self, match: NameMatch, text: str) -> bool:
        """Whether it is the name in full or as the order has it, which no editor can clear."""
        name = letters_of(self._orders[min(match.forms)].name)
        around = text[max(0, match.end - len(name) - 2) : match.start + len(name) + 2]
        return match.fit == Fit.NAME or (match.fit == Fit.FORM and name in letters_of(around))


def gives_away(alias: str, forms: Iterable[Form]) -> bool:
    """Whether an order with these forms would hide its own alias, or any part of it."""
    forms = tuple(forms)
    names = (letters_of(form.text) for form in forms if form.kind == "name")
    return any(name in letters_of(alias) for name in names) or any(
        _as_written(NameIndex([forms]).matches(alias))
    )


def warm_up() -> None:
    """Load the tables, which would otherwise hold up the first order."""
    shipped_ngrams()
    gives_away("陳美林，小玲", forms_of("陳美玲 (Chan Mei Ling)"))


class _Forms(tuple[tuple[Form, ...], ...]):
    """Each order's forms, as a key that is quick to look up however many there are."""

    def __hash__(self) -> int:
        return len(self)


@lru_cache(32)
def _index_of(forms: _Forms) -> NameIndex:
    return NameIndex(forms)


def _as_written(matches: Iterable[NameMatch]) -> Iterator[NameMatch]:
    return (match for match in matches if not match.homophones and match.fit != Fit.IF_PICKED)


def _is_vouched_for(homophones: Iterable[Token]) -> bool:
    """Whether a person chose one, or the strokes fix them all. A global sees no context."""
    spellers = {token.spelt_by for token in homophones}
    return "person" in spellers or spellers == {"theory"}


@lru_cache(32)
def _surnames_alike(names: tuple[str, ...]) -> frozenset[str]:
    """Folded, the surnames among these names and terms that sound like another of them."""
    found = {fold(each) for name in names if not is_word(name) for each in surnames_starting(name)}
    sounds = {each: lazy_class(surnames()[each]) for each in found if len(each) == 1}
    counts = Counter(sounds.values())
    return frozenset(each for each, sound in sounds.items() if counts[sound] > 1)


def _without_sealed(tokens: Sequence[Token], seals: Sequence[Seal]) -> Sequence[Token]:
    if not seals:
        return tokens
    return [
        Token(token.id, 0, UNSEEN) if any(s.first <= token.id <= s.last for s in seals) else token
        for token in tokens
    ]


def _piece(token: Token) -> str:
    """A name can run on into a new paragraph by the same speaker, which parts words as a space."""
    if token.off_record:
        return UNSEEN
    goes_on = token.speaker == "" and token.style == "speech"
    text = spoken(token, UNREAD)
    return f" {text[1:]}" if goes_on else text

"""Says how a span of text fits in with the ordinary words around it."""

from collections.abc import Sequence
from functools import cache, lru_cache

from cantosteno.lexicon.name_characters import fold
from cantosteno.lexicon.ngrams import shipped_ngrams
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.symbols import to_symbols
from cantosteno.lexicon.words import cost_between, is_word, plain_segmenter

CONTEXT = 4  # characters on either side of a match that can change how it is judged
LOOK_AHEAD = 2  # characters after a span that show whether a person is meant
_WITHIN_A_WORD = 3.0  # A character that costs less than this belongs to its neighbour.
_models_style = cache(HouseStyle.load)  # the spelling that the n-grams were trained in


class Context:
    """One text. `listed` are the case's other names and terms."""

    def __init__(self, text: str, listed: Sequence[str] = ()) -> None:
        self.text, self.folded, self._listed = text, fold(text), listed

    def ends_word(self, at: int) -> bool:
        """Whether this character belongs to the one before. In 認為何生, 為 is already taken."""
        text = self.text
        is_taken = at > 1 and is_word(text[at - 2 : at])
        ends_longer = at > 1 and is_word(text[at - 2 : at + 1])
        return ends_longer or (at > 0 and is_word(text[at - 1 : at + 1]) and not is_taken)

    def starts_word(self, at: int) -> bool:
        text = self.text
        return at + 1 < len(text) and (is_word(text[at : at + 2]) or is_word(text[at : at + 3]))

    def is_in_any_word(self, at: int) -> bool:
        """Whether this character makes a word with its neighbours, even an idiom: 新陳代謝."""
        return self._is_in_idiom(at) or self.ends_word(at) or self.starts_word(at)

    def stands_alone(self, at: int) -> bool:
        """Whether the likeliest division into words leaves this character by itself."""
        start = max(0, at - CONTEXT)
        words = plain_segmenter().words(self.text[start : at + 1 + LOOK_AHEAD])
        return (at - start, self.text[at]) in words and not self._is_in_idiom(at)

    def _is_in_idiom(self, at: int) -> bool:
        starts = range(max(0, at - CONTEXT + 1), min(at, len(self.text) - CONTEXT) + 1)
        return any(is_word(self.text[start : start + CONTEXT]) for start in starts)

    def is_in_word(self, at: int) -> bool:
        """Whether this character is far likelier with a neighbour than alone."""
        has_word = self.ends_word(at) or self.starts_word(at)
        return has_word and self.cost(at, at + 1) < _WITHIN_A_WORD

    def cost(self, start: int, end: int) -> float:
        """How unlikely the span is as ordinary words: 1 for 何生 in 任何生意, and 16 by itself."""
        text = self.text
        before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
        return cost_between(before, text[start:end], after)

    def odds_of(self, stand_in: str, start: int, end: int) -> float:
        """The base-10 log odds of these words here, such as 佢 for a person, against the span's."""
        text = self.text
        pieces = (
            text[max(0, start - CONTEXT) : start],
            text[start:end],
            text[end : end + LOOK_AHEAD],
        )
        before, piece, after = map(_as_modelled, pieces)
        return shipped_ngrams().odds_between(before, stand_in, piece, after)

    def listed_over(self, start: int, end: int) -> list[str]:
        """The listed names and terms that are written here and hold the whole of this span."""
        text, piece = self.text, self.text[start:end]
        return [
            name
            for name in self._listed
            if piece in name and name in text[max(0, end - len(name)) : start + len(name)]
        ]


@lru_cache(1024)  # The live end is read again after every stroke.
def _as_modelled(text: str) -> str:
    return to_symbols(_models_style().respell_characters(text).replace("\n", "。"))

"""Puts made-up errors into sentences that were held out of training."""

from collections.abc import Iterator

from cantosteno.training.chinese.focusing import Misspeller, ordinary_words
from cantosteno.training.common.pairs import Pair

_LENGTHS = range(10, 50)
_FROM_EACH = 400  # source
_EVENNESS = 3.0  # Real errors supply the usual slips.


def misspelt_sample(held_out: dict[str, list[str]], misspeller: Misspeller) -> Iterator[Pair]:
    """Draw sentences from each source, and put a slip into one word of every second one."""
    choices = misspeller.choices
    for source in held_out.values():
        sentences = [sentence for sentence in source if len(sentence) in _LENGTHS]
        for number, right in enumerate(choices.sample(sentences, min(_FROM_EACH, len(sentences)))):
            words = [*ordinary_words(right)]
            if number % 2 or not words:
                yield right, right
            else:  # Idioms would otherwise be too few in so small a sample.
                [(start, word)] = choices.choices(words, [len(word) ** 3 for _, word in words])
                yield misspeller.slip(right, start + choices.randrange(len(word)), _EVENNESS), right

"""Makes short training windows, each around a place that a corrector finds hard."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from itertools import islice

import numpy as np
import opencc
import rjieba

from cantosteno.correctors.chinese.confusions import STEPS_PER_NAT, Confusions
from cantosteno.correctors.chinese.tokens import BertVocabulary
from cantosteno.correctors.scripts import (
    foreign_to,
    only_respells,
    script_of,
    to_simplified,
)
from cantosteno.training.chinese.habits import HABITUAL, RIVALS, Usage
from cantosteno.training.chinese.material import REAL_ERRORS, ChineseMaterial
from cantosteno.training.chinese.reserved import ReservedText
from cantosteno.training.common.pairs import Pair

_CLAUSE = re.compile("[^，：；。！？]*[，：；。！？」”]*")
_SHORTEST, _LONGEST = 7, 36
_WINDOWS = {"particles": 14_000, "right particles": 9000, "habits": 7000, "rare words": 18_000}
_MOST_ALIKE = 4  # windows with the same word, or the same neighbours
_NAMES = "nr", "ns", "nt", "nz", "m"  # Jieba's parts of speech for names and numbers
_COMMON = 3e-5  # of all words


class Misspeller:
    """Draws a slip for a character, from its confusion set and in its text's script."""

    def __init__(self, vocabulary: BertVocabulary, confusions: Confusions, seed: int) -> None:
        self._vocabulary, self._confusions = vocabulary, confusions
        self.choices = random.Random(seed)

    def slip(self, text: str, place: int, evenness: float = 1.0) -> str:
        """Give the text with a slip at this place, or as it is if the draw is no misspelling.

        A higher `evenness` draws the unusual slips more often.
        """
        if (row := self._vocabulary.columns.get(text[place])) is None:
            return text
        chances = np.exp(self._confusions.costs[row] / (-STEPS_PER_NAT * evenness))
        [column] = self.choices.choices(self._confusions.written[row], chances.tolist())
        slip = self._vocabulary.han[column]
        if slip in foreign_to(script_of(text)) or only_respells(text, place, slip):
            return text
        return text[:place] + slip + text[place + 1 :]


def ordinary_words(text: str) -> Iterator[tuple[int, str]]:
    """Find the words of two characters or more that are not names or numbers, simplified."""
    start = 0
    for word, part in rjieba.tag(to_simplified(text), False):
        if len(word) > 1 and not word.isascii() and not part.startswith(_NAMES):
            yield start, word
        start += len(word)


def focused_material(
    material: ChineseMaterial,
    prose: dict[str, list[str]],
    reserved: ReservedText,
    misspeller: Misspeller,
) -> ChineseMaterial:
    """Give the hard windows, and the older sources less what is doubtful in them."""
    choices = misspeller.choices
    sentences = [sentence for source in prose.values() for sentence in source]
    usage = Usage(sentences)
    choices.shuffle(sentences)
    clauses = [window for sentence in sentences for window in _short_windows(sentence)]
    converters: dict[str, list[Callable[[str], str]]] = {
        "traditional": [str, str, opencc.OpenCC("t2hk").convert, opencc.OpenCC("tw2s").convert],
        "simplified": [str, str, opencc.OpenCC("s2hk").convert, opencc.OpenCC("s2tw").convert],
    }

    def rewritten(text: str) -> str:
        converted = choices.choice(converters[script_of(text)])(text)
        return converted if len(converted) == len(text) else text

    def swapped(places: Iterable[tuple[str, int]], share: float) -> Iterator[Pair]:
        for text, place in places:
            right = rewritten(text)
            slip = "的" if text[place] in "得地" else choices.choice(RIVALS[text[place]])
            if text[place] in "得地" and choices.random() < 0.1:
                slip = RIVALS[text[place]][1]
            written = right[:place] + slip + right[place + 1 :]
            yield (written if choices.random() < share else right), right

    def misspelt() -> Iterator[Pair]:
        for text, place in _rare_places(clauses, choices):
            right = rewritten(text)
            yield (misspeller.slip(right, place) if choices.random() < 0.8 else right), right

    def allowed(pairs: Iterable[Pair]) -> Iterator[Pair]:
        return (pair for pair in pairs if not any(map(reserved.overlaps, {*pair})))

    def sure(pairs: Iterable[Pair]) -> Iterator[Pair]:
        return allowed(pair for pair in pairs if not usage.is_doubtful(pair[1]))

    made = {
        "particles": swapped(_contested(clauses, "得地", usage), 0.85),
        "right particles": swapped(_contested(clauses, "的", usage), 0.1),
        "habits": swapped(_contested(clauses, "".join(RIVALS.keys() - set("的得地")), usage), 0.6),
        "rare words": misspelt(),
    }
    contrasts = files(__package__).joinpath("contrasts.txt").read_text("utf-8").split()
    written = [
        (re.sub("[得地]", lambda m: choices.choice([m[0], "的", "的"]), right), right)
        for right in map(rewritten, 4 * contrasts)
    ]
    return (
        material
        | {name: [*sure(material[name])] for name in REAL_ERRORS}
        | {name: [*islice(sure(made[name]), count)] for name, count in _WINDOWS.items()}
        | {"contrasts": [*allowed(written)]}
    )


def _short_windows(sentence: str) -> Iterator[str]:
    """Join whole clauses until they are long enough to judge a word by."""
    window = ""
    for clause in _CLAUSE.findall(sentence):
        if len(window) >= _SHORTEST and len(window + clause) > 0.7 * _LONGEST:
            if len(window) <= _LONGEST:
                yield window
            window = ""
        window += clause
    if _SHORTEST <= len(window) <= _LONGEST:
        yield window


def _contested(texts: list[str], characters: str, usage: Usage) -> Iterator[tuple[str, int]]:
    """Find these characters where a rival is also seen beside the same neighbours."""
    seen = Counter[str]()
    for text in texts:
        for found in HABITUAL.finditer(text):
            place = found.start()
            key = text[max(place - 1, 0) : place + 2]
            if found[0] in characters and seen[key] < _MOST_ALIKE:
                _, before, after = usage.rivalry(text, place)
                if (before + after / 2 if found[0] == "的" else 2 * min(before, after)) > 0.08:
                    seen[key] += 1
                    yield text, place
                    break


def _rare_places(texts: list[str], choices: random.Random) -> Iterator[tuple[str, int]]:
    """Pick a character of a rarer word, and no word more than twice."""
    counts = Counter(word for text in texts[::10] for _, word in ordinary_words(text))
    most, seen = _COMMON * counts.total() + 1, Counter[str]()
    for text in texts:
        rare = [(s, w) for s, w in ordinary_words(text) if counts[w] <= most and seen[w] < 2]
        if rare:
            start, word = choices.choice(rare)
            seen[word] += 1
            yield text, start + choices.randrange(len(word))

"""Reads words, their readings and how common they are from the dictionaries and word lists."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from cantosteno.assets import asset
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.style import HouseStyle
from cantosteno.text import han_only, read_lines
from cantosteno.training import MATERIAL

_TITLES = ["先生", "小姐", "女士", "生", "太", "醫生", "律師", "大律師", "警長", "督察", "議員"]
_TONED_SYLLABLE = re.compile("[a-z]+[1-6]")

# Counts in the frequency lists run from 1 to millions. These place the unlisted words among them.
_DICTIONARY_WORD_COUNT = 150
_PLACE_NAME_COUNT = 60
_LEGAL_TERM_COUNT = 6000
_COMMONEST_SURNAME_COUNT = 20_000
# Below 1, rare words get more than their share of the sample, which is there for their sake.
_FLATTENING = 0.7


class WordLists:
    def __init__(self, lexicon: Path, style: HouseStyle) -> None:
        self._lexicon = lexicon
        self._style = style
        self.character_readings = _character_readings(lexicon / "rime_chars.tsv")
        self._terms = dict(self._read_words(MATERIAL / "legal-terms.tsv"))
        self._surnames = dict(self._read_words(asset("surnames.tsv")))
        entries = [
            *self._read_words(lexicon / "rime_words.tsv"),
            *self._read_words(lexicon / "wordshk_words.tsv"),
            *self._terms.items(),
            *self._surnames.items(),
        ]
        self.words = {word: sounds for word, sounds in entries if len(word) > 1}
        for word, sounds in entries:
            for character, sound in zip(word, sounds, strict=True):
                self.character_readings[character].setdefault(sound, 0.03)

    def sample(self, characters: int) -> Iterator[tuple[str, list[str]]]:
        """Draw runs of words by frequency, to make a text that teaches the inside of each word."""
        counts, sounds = self._counts()
        words = list(counts)
        weights = [count**_FLATTENING for count in counts.values()]
        drawn = random.Random(0).choices(words, weights, k=characters * 10 // 23)
        for start in range(0, len(drawn), 12):
            run = drawn[start : start + 12]
            for word in run:
                if word not in sounds:
                    sounds[word] = pronounce(word)
            yield "".join(run), [sound for word in run for sound in sounds[word]]

    def commonest(self, count: int) -> list[str]:
        """List dictionary words and single characters, the commonest first."""
        ranked = (word for word, _ in self._counts()[0].most_common())
        return [word for word in ranked if len(word) == 1 or word in self.words][:count]

    def _counts(self) -> tuple[Counter[str], dict[str, list[str]]]:
        counts: Counter[str] = Counter()
        loose = {*self._style.by_context, *self._style.outside_words}
        for name in ("appledaily_freq.tsv.xz", "rime_essay_cantonese_freq.tsv.xz"):
            for line in read_lines(self._lexicon / name):
                word, count = self._style.respell(line).split("\t")
                # The lists come from the web, so 係度 and 食左 are in them.
                if word == han_only(word) and (word in self.words or loose.isdisjoint(word)):
                    counts[word] += int(count) // 2
        for name in ("hk_streets.txt", "hk_buildings.txt"):
            places = map(han_only, map(self._style.respell, read_lines(self._lexicon / name)))
            counts.update(dict.fromkeys(filter(None, places), _PLACE_NAME_COUNT))
        counts.update(dict.fromkeys(self.words, _DICTIONARY_WORD_COUNT))
        counts.update(dict.fromkeys(self._terms, _LEGAL_TERM_COUNT))

        sounds = dict(self.words)
        for rank, (surname, reading) in enumerate(self._surnames.items(), 1):
            for title in _TITLES:
                counts[surname + title] += _COMMONEST_SURNAME_COUNT // rank
                sounds[surname + title] = reading + pronounce(f"陳{title}")[1:]
        for spelling in self._style.outside_words:
            del counts[spelling]
        return +counts, sounds

    def _read_words(self, path: Path) -> Iterator[tuple[str, list[str]]]:
        for line in read_lines(path):
            word, _, reading = line.partition("\t")
            sounds = _TONED_SYLLABLE.findall(reading)
            if word and word == han_only(word) and len(sounds) == len(word):
                yield self._style.respell(word), sounds


def _character_readings(path: Path) -> defaultdict[str, dict[str, float]]:
    """Read each character's readings, weighted 1 for a usual one and less for a rare one."""
    readings: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for line in read_lines(path):
        character, sound, *share = line.split("\t")
        if han_only(character) == character and len(character) == 1 and " " not in sound:
            weight = max(float(share[0].rstrip("%")) / 100, 0.002) if share else 1.0
            readings[character][sound] = weight
    return readings

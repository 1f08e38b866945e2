"""Estimates P(syllable | character) from the training text and the dictionaries."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from cantosteno.lexicon.jyutping import split_tone
from cantosteno.lexicon.readings import Reading
from cantosteno.training.cantonese.corpus import SHARES, Corpus

_DICTIONARY_SHARE = 0.02  # of every character's readings, however often it was seen
_DICTIONARY_WEIGHT = 0.5  # in occurrences per million, so it decides for a rare character


def estimate_readings(
    corpus: Corpus, dictionary: Mapping[str, Mapping[str, float]]
) -> Iterator[Reading]:
    heard: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for name, sentences in corpus.sources.items():
        pairs: Counter[tuple[str, str]] = Counter()
        for sentence in sentences:
            pairs.update(zip(sentence.symbols, sentence.sounds, strict=True))
        per_million = SHARES[name] * 1e6 / pairs.total()
        for (character, sound), count in pairs.items():
            if sound:
                heard[character][sound] += count * per_million

    for character in heard.keys() | dictionary.keys():
        seen, listed = heard[character], dictionary.get(character, {})
        frequency = sum(seen.values())
        pull = (_DICTIONARY_SHARE * frequency + _DICTIONARY_WEIGHT) / (sum(listed.values()) or 1)
        weights = {s: seen.get(s, 0) + pull * listed.get(s, 0) for s in seen.keys() | listed.keys()}
        # Among unseen characters, the common block of Unicode holds the likelier ones.
        floor = 0.002 if "\u4e00" <= character <= "\u9fff" else 0.001
        for sound, weight in weights.items():
            likelihood = weight / sum(weights.values())
            syllable, tone = split_tone(sound)
            yield Reading(syllable, tone, character, (frequency + floor) * likelihood, likelihood)

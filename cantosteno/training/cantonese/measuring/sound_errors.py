"""Measures the Cantonese corrector. No labelled errors exist for it, so these are synthetic."""

import random
from collections.abc import Iterator, Sequence

from cantosteno.correctors.edits import Corrector
from cantosteno.correctors.scripts import are_variants
from cantosteno.correctors.sound_alikes import SoundAlikes
from cantosteno.decoders.shortlist import shortlist
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.readings import Readings
from cantosteno.text import fold_variants, han_only

ERROR_RATE = 0.05
_HOMOPHONES = 0.5  # The paper's Table 5 has as many homophones as sound-alikes.


def with_sound_errors(lines: Sequence[str], readings: Readings, power: float) -> Iterator[str]:
    """Put in wrong characters that sound alike, each drawn by its frequency to this power."""
    choices, alikes = random.Random(0), SoundAlikes(readings)

    def slip(character: str, syllable: str) -> str:
        if syllable not in readings or choices.random() >= ERROR_RATE:
            return character
        if choices.random() >= _HOMOPHONES:
            syllable = choices.choice(sorted(alikes.near(syllable)))
        others = [
            r for r in shortlist(readings, syllable) if not are_variants(r.character, character)
        ]
        weights = [reading.frequency**power for reading in others]
        return choices.choices(others, weights)[0].character if others else character

    for line in lines:
        yield "".join(map(slip, line, map(toneless, pronounce(line))))


def correction_report(corrector: Corrector, lines: Sequence[str]) -> dict[str, float]:
    def corrected(texts: Sequence[str]) -> list[str]:
        return [correction.text for correction in corrector.correct(texts)]

    def errors(texts: Sequence[str]) -> int:
        return sum(map(str.__ne__, fold_variants("".join(texts)), fold_variants("".join(lines))))

    rows, readings = {}, Readings.shipped()
    for label, power in (
        ("any sound-alike", 0.0),
        ("commoner ones favoured", 0.5),
        ("by frequency", 1.0),
    ):
        faulty = list(with_sound_errors(lines, readings, power))
        removed = 1 - errors(corrected(faulty)) / max(1, errors(faulty))
        rows[f"synthetic errors removed, net: {label}"] = removed
    characters = max(1, len(han_only("".join(lines))))
    return rows | {"clean characters changed": errors(corrected(lines)) / characters}

"""Brings loosely spelt training text to the house style, where only context can tell."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from cantosteno.decoders.search import Beam, BeamSearch, Slot
from cantosteno.lexicon.ngrams import NgramScorer
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.symbols import to_symbols

_DEMONSTRATIVE = re.compile("呢(?=[個啲度件次位條份種樣段張間邊架]|方面)")


def as_spoken(lines: Iterable[str]) -> Iterator[str]:
    """Change 呢個 to 依個 in one line in eight, since many say it but few write it."""
    for number, line in enumerate(lines):
        yield line if number % 8 else _DEMONSTRATIVE.sub("依", line)


def respell_by_context(
    lines: Iterable[str], style: HouseStyle, careful: NgramScorer, reluctance: float
) -> Iterator[str]:
    """Let a model of carefully spelt text choose between 左 and 咗, 係 and 喺, and so on."""
    spellings = "|".join(map(re.escape, style.by_context))
    doubtful = re.compile(f"((?<![A-Za-z])(?:{spellings})(?![A-Za-z]))")
    for line in lines:
        pieces = doubtful.split(line)  # Certain text and doubtful spellings alternate.
        options = [
            [piece, style.by_context[piece]] if index % 2 else [piece]
            for index, piece in enumerate(pieces)
        ]
        search = BeamSearch(careful, careful.start(), Beam())
        for option in options:
            search.push(Slot([*map(to_symbols, option)], [0.0, -reluctance][: len(option)]))
        yield "".join(option[choice] for option, choice in zip(options, search.best(), strict=True))


def respell_by_sound(
    text: str, sounds: Sequence[str], style: HouseStyle, readings: Mapping[str, Mapping[str, float]]
) -> str:
    """Use a transcriber's own Jyutping: 來 marked lai4 is 嚟, and marked loi4 is not."""

    def spelling(character: str, given: str, usual: str) -> str:
        house = style.by_context.get(character)
        return house if house and given != usual and given in readings[house] else character

    return "".join(map(spelling, text, sounds, pronounce(text)))

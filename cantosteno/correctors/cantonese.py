"""The stenography paper's post-processor (section 5), for Cantonese from recognisers and typists.

The bigram measure finds suspects, sound-alikes are their candidates, and the Viterbi search
decides. It needs no torch.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import nlargest

from cantosteno.correctors.names.recogniser import NameRecogniser
from cantosteno.correctors.respelling import Proposal, Respeller
from cantosteno.correctors.scripts import Script, to_simplified, to_traditional
from cantosteno.correctors.sound_alikes import SoundAlikes
from cantosteno.correctors.suspects import Suspects
from cantosteno.decoders.model import Model
from cantosteno.decoders.search import Beam, BeamSearch, Slot
from cantosteno.lexicon.symbols import to_symbols
from cantosteno.text import is_han

_BEAM = Beam(size=12, depth=5.0)
_LONGEST_RUN = 6  # symbols in one slot, so that paths merge before long text is scored


class CantoneseCorrector(Respeller):
    least_confidence = 0.5
    least_name_odds = -2.0  # It would change five times as many names as BERT would.

    def __init__(self, confusions: Counter[tuple[str, str]] | None = None) -> None:
        self._model = Model(fast=True)
        self._suspects = Suspects(
            self._model.bigrams, SoundAlikes(self._model.readings, confusions)
        )

    @cached_property
    def names(self) -> NameRecogniser:
        return NameRecogniser(self._model)

    def propose(
        self, lines: list[str], scripts: list[Script], fixed: list[set[int]]
    ) -> Iterator[Iterable[Proposal]]:
        for line, script, untouchable in zip(lines, scripts, fixed, strict=True):
            if script == "traditional":
                yield self._decode(line, untouchable)
            else:
                found = self._decode(to_traditional(line, script), untouchable)
                yield [
                    (place, [(to_simplified(c), p) for c, p in ranked]) for place, ranked in found
                ]

    def _decode(self, written: str, fixed: set[int]) -> list[Proposal]:
        line = self._model.style.respell(written)  # The model knows only the house spellings.
        search = BeamSearch(self._model.ngrams, self._model.ngrams.start(), _BEAM)
        open_slots, done = [], 0

        def push_unchanged(end: int) -> None:
            symbols = to_symbols(line[done:end])
            for start in range(0, len(symbols), _LONGEST_RUN):
                search.push(Slot([symbols[start : start + _LONGEST_RUN]], [0.0]))

        for place, character in enumerate(line):
            if place in fixed or character != written[place] or not is_han(character):
                continue
            before, after = line[max(0, place - 1) : place], line[place + 1 : place + 2]
            if candidates := self._suspects.candidates(before, character, after):
                push_unchanged(place)
                slot = Slot([character, *candidates], [0.0, *candidates.values()])
                open_slots.append((place, len(search), slot))
                search.push(slot)
                done = place + 1
        push_unchanged(len(line))

        margins, proposals = search.margins(), []
        for place, number, slot in open_slots:
            odds = {slot.symbols[choice]: 10**-margin for choice, margin in margins[number].items()}
            ranked = [
                (c, odds[c] / sum(odds.values()))
                for c in nlargest(len(odds), odds, odds.__getitem__)
            ]
            if ranked[0][0] != line[place]:
                proposals.append((place, ranked))
        return proposals

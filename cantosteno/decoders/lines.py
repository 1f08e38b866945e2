"""Decodes lines of Jyutping tokens, as `cantosteno decode` reads them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cantosteno.decoders.decoder import Decoder
from cantosteno.decoders.domain import Domain
from cantosteno.decoders.flags.flagger import Assessment, Flagger
from cantosteno.decoders.model import Model
from cantosteno.decoders.papers.study import PapersInUse, Study
from cantosteno.lexicon.jyutping import split_tone
from cantosteno.lexicon.meanings import Unit
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.symbols import BREAK
from cantosteno.lexicon.theory import Theory
from cantosteno.text import ACCENTS, WORD_PART, half_width

_BLOCK = 160  # A longer line is decoded in overlapping blocks, so memory stays flat.
_OVERLAP = 12
_TWO_WORDS_MEET = re.compile(f"{WORD_PART}(?![{ACCENTS}]){WORD_PART}")


class DecodedLine(NamedTuple):
    pieces: list[str]  # one for each token
    assessments: list[Assessment]  # likewise, if they were asked for

    @property
    def text(self) -> str:
        """The pieces joined, with a space between Latin words or numbers."""
        joined, previous = [], ""
        for piece in self.pieces:
            spaced = _TWO_WORDS_MEET.fullmatch(previous + piece[0])
            joined.append(f" {piece}" if spaced else piece)
            previous = piece[-1]
        return "".join(joined)


class LineDecoder:
    """Lines are consecutive speech: each is the context of the next."""

    def __init__(
        self,
        model: Model,
        theory: Theory,
        *,
        domain: Domain | None = None,
        special_codes: bool = True,
        lazy_sounds: bool = True,
        names: Sequence[str] = (),
        papers: Study | None = None,
        style: HouseStyle | None = None,
        assess: bool = False,
    ) -> None:
        self._readings = model.readings
        self._codes = {code.text: code for code in theory.coded_units}
        codes = theory.coded_units if special_codes else ()
        self._decoder = Decoder(model, domain, codes, style=style, lazy_sounds=lazy_sounds)
        if papers:
            PapersInUse(self._decoder.glossary).use_at_once(papers)
        self._decoder.glossary.teach_names(names)  # The later lesson stands, and a person gave it.
        self._flagger = Flagger(self._decoder, theory.syllables_like) if assess else None
        self._sounds: dict[str, Unit] = {}

    def decode(self, line: str) -> DecodedLine:
        tokens = line.split()
        if line.isupper() and self._is_all_jyutping(line):
            tokens = line.lower().split()
        units = [self._sounds.get(token) or self._unit(token) for token in tokens]
        decoded = DecodedLine([], [])
        while (start := len(decoded.pieces)) < len(units):
            texts = self._decoder.update(units[start : start + _BLOCK + _OVERLAP])
            count = len(texts) if start + len(texts) == len(units) else _BLOCK
            decoded.pieces.extend(texts[:count])
            if self._flagger:
                decoded.assessments.extend(self._flagger.assess()[:count])
                for unit, seen in zip(units[start:], decoded.assessments[start:], strict=False):
                    if unit.sounds:
                        self._flagger.note_settled(bool(seen.flags))
            before = self._decoder.context[-1].symbols[-1:] if self._decoder.context else ""
            self._decoder.glossary.text.add((before or BREAK) + "".join(self._decoder.path[:count]))
            self._decoder.settle(count)
        return decoded

    def _unit(self, token: str) -> Unit:
        sound = half_width(token)
        syllable, tone = split_tone(sound.lower())
        # Capitals mean English (Hong Kong) or a label (A1), unless a tone follows a whole syllable.
        if syllable not in self._readings or not (sound.islower() or (tone and len(syllable) > 1)):
            if code := self._codes.get(token):
                self._decoder.lattice.notice(code)
            return code or Unit(text=token)
        # No character is listed with some changed tones; the syllable still says what it can.
        self._sounds[token] = Unit(
            (syllable + tone if self._readings.of(syllable + tone) else syllable,)
        )
        return self._sounds[token]

    def _is_all_jyutping(self, line: str) -> bool:
        words = [token for token in half_width(line).lower().split() if token.islower()]
        return len(words) > 1 and all(word in self._readings for word in words)

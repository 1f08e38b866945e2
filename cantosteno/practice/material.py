"""The characters, words, sentences and dictations that practice is made of."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from cantosteno.assets import asset
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.readings import Reading, Readings
from cantosteno.text import read_lines

SWEAR_WORDS = frozenset("屌𨳒撚𡳞𨶙閪屄鳩𨳊㞗柒𨳍𡴶")
# Particles and the like, whose sound a learner could not be sure of on seeing them alone.
_UNCLEAR_ALONE = frozenset("咔㗎咋喇吓嚹哋廿吧哦呵喲")
_USUAL_READING = 0.85  # A character that is read another way more often would mislead.


class Sample(NamedTuple):
    text: str
    sounds: tuple[str, ...]  # toneless, one for each character, and empty for a sign
    speaker: str = ""  # Only a sentence has one.


class Samples(list[Sample]):
    """In order of preference. It must not change once it has been searched."""

    def having(self, clues: Iterable[str]) -> list[Sample]:
        """Those with any of these characters, sounds or speakers."""
        places = set[int]().union(*(self._places.get(clue, ()) for clue in clues))
        return [self[place] for place in sorted(places)]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, sample in enumerate(self):
            for clue in {*sample.text, *sample.sounds, sample.speaker}:
                places[clue].append(place)
        return places


class DictationPassage(Struct):
    chinese_title: str
    english_title: str
    text: str


class LessonMaterial:
    def __init__(self) -> None:
        self.readings = Readings.shipped()
        rows = (line.split("\t") for line in read_lines(asset("practice/samples.tsv.xz")))
        samples = [Sample(text, tuple(sounds.split(" ")), by) for text, sounds, by in rows]
        self.words = Samples(each for each in samples if not each.speaker and len(each.text) > 1)
        self.sentences = Samples(each for each in samples if each.speaker)
        self.sentences.sort(key=lambda each: len(each.text))
        self._ranked: dict[str, list[str]] = {}
        uses = Counter(character for each in samples for character in set(each.text))
        self._familiar = {each for each, count in uses.items() if count > 1} - _UNCLEAR_ALONE

    def characters(self, sound: str) -> list[str]:
        """Those that a speaker would read with this sound, the best known first."""

        def obscurity(reading: Reading) -> tuple[bool, float]:
            is_familiar = reading.character in self._familiar and reading.likelihood > 0.5
            return not is_familiar, -reading.frequency * reading.likelihood**2

        if sound not in self._ranked:
            ranked = (each.character for each in sorted(self.readings.of(sound), key=obscurity))
            self._ranked[sound] = [each for each in ranked if each not in SWEAR_WORDS]
        return self._ranked[sound]

    def familiar_characters(self, sound: str) -> list[str]:
        """Only those that the dialogue uses, and that are seldom read another way."""
        usual = (each for each in self.readings.of(sound) if each.likelihood >= _USUAL_READING)
        return [each.character for each in usual if each.character in self._familiar]

    def is_well_known(self, sound: str) -> bool:
        return not self._familiar.isdisjoint(self.characters(sound)[:1])

    def frequency(self, sound: str, character: str = "") -> float:
        readings = self.readings.of(sound)
        return sum(each.frequency for each in readings if character in ("", each.character))

    @cached_property
    def phrases(self) -> Samples:
        """With the digits, letters and signs that the sentences lack."""
        lines = read_lines(asset("practice/phrases.txt"))
        return Samples(Sample(line, tuple(map(toneless, pronounce(line)))) for line in lines)


def dictation_passages() -> list[DictationPassage]:
    """In the file, a blank line ends a passage, and its first line is its two titles."""
    passages = []
    for block in asset("practice/dictations.txt").read_text("utf-8").strip().split("\n\n"):
        titles, _, text = block.partition("\n")
        chinese, _, english = titles.partition(" | ")
        passages.append(DictationPassage(chinese, english, text))
    return passages

"""Puts a theory's chords in an order of lessons, so that each needs only the earlier ones."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from cantosteno.lexicon.layout import hands
from cantosteno.practice.chords import ChordGuide, ChordKind, DescribedChord, PartKind, SoundPart
from cantosteno.practice.material import LessonMaterial
from cantosteno.practice.spelling import SPELLING_TOPICS
from cantosteno.steno import Stroke

ROUND = 30  # chords, in a drill
_FIRST_VOWELS = 2  # Initials alone spell no word.
_FIRST_SIGNS = "。，？"
_PARTS_A_LESSON: dict[PartKind, int] = {
    "initial": 5,
    "vowel": 4,
    "final": 6,
    "ending": 4,
    "whole": 6,
}
_CHORDS_A_LESSON = 10

Item = TypeVar("Item")


class TeachingPoint(NamedTuple):
    """One new thing, and the chords that practise it."""

    shown: DescribedChord
    chords: tuple[Stroke, ...]


class LessonPlan(NamedTuple):
    stage: str
    topic: str
    points: Sequence[TeachingPoint] = ()
    drill: Sequence[Stroke] = ()  # chords that follow a rule, gone through a round at a time
    number: int = 1  # among the lessons on its topic

    @property
    def name(self) -> str:
        return f"{self.topic}-{self.number}"

    @property
    def rounds(self) -> int:
        return max(1, -(-len(self.drill) // ROUND))

    @property
    def chords(self) -> set[Stroke]:
        return {*self.drill, *(chord for point in self.points for chord in point.chords)}


class Taught(NamedTuple):
    """What a learner knows."""

    chords: set[Stroke]
    has_pairs: bool
    exceptions_to_come: set[str]  # syllables that borrow a chord which is already known

    @classmethod
    def by(cls, done: Container[str], plans: Sequence[LessonPlan]) -> "Taught":
        later = (point.shown for plan in plans if plan.name not in done for point in plan.points)
        return cls(
            set[Stroke]().union(*(plan.chords for plan in plans if plan.name in done)),
            any(plan.topic == "pairs" and plan.name in done for plan in plans),
            {shown.sounds for shown in later if shown.kind == "whole"},
        )


def plan_course(guide: ChordGuide, material: LessonMaterial) -> list[LessonPlan]:
    plans, counts = [], Counter[str]()
    for plan in _Planner(guide, material).lessons():
        counts[plan.topic] += 1
        plans.append(plan._replace(number=counts[plan.topic]))
    return plans


class _Planner:
    """Each chord is taken from `_left` by the lesson that teaches it."""

    def __init__(self, guide: ChordGuide, material: LessonMaterial) -> None:
        self._guide, self._material, self._theory = guide, material, guide.theory
        self._left = defaultdict[ChordKind, list[DescribedChord]](list)
        for described in map(guide.describe, self._theory.entries):
            self._left[described.kind].append(described)
        real = filter(material.characters, self._theory.syllable_chords)
        self._syllables = [
            syllable
            for syllable in sorted(real, key=material.frequency, reverse=True)
            if self._theory.syllable_chords[syllable] in self._theory.entries
            and syllable not in self._theory.file.only_in_pairs
        ]

    def lessons(self) -> Iterator[LessonPlan]:
        yield from (LessonPlan("jyutping", topic) for topic in SPELLING_TOPICS)
        yield LessonPlan("sounds", "keys")
        yield from self._sounds()
        first_signs = [each for each in self._left["sign"] if each.text in set(_FIRST_SIGNS)]
        yield from self._by_heart("sounds", "punctuation", first_signs)
        yield from self._syllable_drills()
        yield from self._by_heart("codes", "codes", self._left["code"])
        yield from self._by_heart("briefs", "briefs", self._left["brief"])
        numbers = sorted(self._left["number"], key=lambda each: (len(each.text), each.text))
        by_heart = [each for each in numbers if len(set(each.text)) == 1]
        yield from self._by_heart("numbers", "digits", by_heart, 12)
        self._left["number"].sort(key=lambda each: len(each.text))
        yield from self._drill("numbers", "numbers", "number")
        yield from self._by_heart("numbers", "signs", self._left["sign"])
        yield from self._by_heart("numbers", "letters", self._left["letter"], 13)
        yield from self._by_heart("speakers", "speakers", self._left["speaker"], 5)
        yield from self._by_heart("speakers", "turns", self._left["turn"])
        if signs := [*map(self._guide.added_sign, self._theory.added_signs)]:
            yield LessonPlan("speakers", "added-signs", [TeachingPoint(s, ()) for s in signs])
        yield from self._drill("speakers", "numbered-speakers", "numbered speaker")
        yield from self._by_heart("hearing", "tones", self._left["tone"])
        yield from self._by_heart("hearing", "commands", self._left["command"], 8)
        yield from self._by_heart("hearing", "hearing", self._left["hearing"], 8)
        yield from self._by_heart("hearing", "remarks", self._left["remark"])
        yield from self._drill("hearing", "other-syllables", "syllable")

    def _sounds(self) -> Iterator[LessonPlan]:
        """A part that no syllable can yet show waits for a lesson in which one can."""
        known, waiting = set[SoundPart](), list[SoundPart]()
        groups = list(self._groups_of_parts())
        for place, (kind, group) in enumerate(groups, 1):
            offered = [*waiting, *group]
            usable = {*known, *offered}
            syllables = [s for s in self._syllables if usable.issuperset(self._guide.parts_of[s])]
            points, waiting = [], []
            for part in offered:
                with_it = [s for s in syllables if part in self._guide.parts_of[s]]
                is_usual = part.kind != "vowel" or any(self._is_heard(s) for s in with_it)
                chords = tuple(dict.fromkeys(self._theory.syllable_chords[s] for s in with_it))
                if (chords and is_usual) or place == len(groups):
                    points.append(TeachingPoint(self._guide.part(part), chords))
                    known.add(part)
                else:
                    waiting.append(part)
            if points:
                yield LessonPlan("sounds", f"{kind}s", points)

    def _is_heard(self, syllable: str) -> bool:
        """The short a has no such syllable until it has an ending."""
        return bool(self._material.familiar_characters(syllable))

    def _groups_of_parts(self) -> Iterator[tuple[PartKind, Sequence[SoundPart]]]:
        """Within a kind, the parts with the fewest keys come first."""
        parts = sorted(self._guide.sound_parts, key=lambda part: len(part.chord.keys))
        open_syllables = Counter(
            each[1]
            for each in map(self._guide.parts_of.__getitem__, self._syllables)
            if len(each) == 2 and each[0].kind == "initial"
        )
        easiest = sorted(open_syllables, key=lambda v: (len(v.chord.keys), -open_syllables[v]))
        first = easiest[:_FIRST_VOWELS]
        for kind, size in _PARTS_A_LESSON.items():
            of_kind = [p for p in parts if p.kind == kind and p not in easiest[:_FIRST_VOWELS]]
            for group in _in_groups(of_kind, size):
                yield kind, [*group, *first]
                first = []

    def _syllable_drills(self) -> Iterator[LessonPlan]:
        real = list(dict.fromkeys(self._theory.syllable_chords[s] for s in self._syllables))
        yield from self._drill_of("sounds", "syllables", real)
        if self._theory.file.hand:
            rank = {chord: place for place, chord in enumerate(real)}
            chords = map(self._guide.chord_of, self._left["syllable"])
            right = [chord for chord in chords if hands(chord)[1] in rank]
            right.sort(key=lambda chord: rank[hands(chord)[1]])
            yield from self._drill_of("sounds", "right-hand", right)
            yield LessonPlan("sounds", "pairs")

    def _by_heart(
        self, stage: str, topic: str, chords: list[DescribedChord], size: int = _CHORDS_A_LESSON
    ) -> Iterator[LessonPlan]:
        strokes = [*map(self._guide.chord_of, chords)]
        self._take(strokes)
        for group in _in_groups(strokes, size):
            points = [TeachingPoint(replace(self._guide.explain(c), also=()), (c,)) for c in group]
            yield LessonPlan(stage, topic, points)

    def _drill(self, stage: str, topic: str, kind: ChordKind) -> Iterator[LessonPlan]:
        return self._drill_of(stage, topic, [*map(self._guide.chord_of, self._left[kind])])

    def _drill_of(self, stage: str, topic: str, chords: list[Stroke]) -> Iterator[LessonPlan]:
        self._take(chords)
        if chords:
            yield LessonPlan(stage, topic, drill=chords)

    def _take(self, chords: list[Stroke]) -> None:
        taken = {self._guide.plain(chord, "nothing").keys for chord in chords}
        for kind, left in self._left.items():
            self._left[kind] = [each for each in left if each.keys not in taken]


def _in_groups(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """As few groups as will do, as even as they can be."""
    count, size = -(-len(items) // most), len(items)
    return [items[size * n // count : size * (n + 1) // count] for n in range(count)]

"""The lessons in Jyutping itself, for someone who speaks Cantonese and has never spelt it."""

import re
from random import Random
from typing import NamedTuple

from msgspec import Struct

from cantosteno.practice.material import LessonMaterial

_PARTS = re.compile("(ng|gw|kw|[bpmfdtnlgkhwzcsj]|)(aa|oe|eo|yu|[aeiou])(ng|[iumnptk]|)")
_INITIAL, _VOWEL, _ENDING = range(3)
_LEAST_QUESTIONS, _MOST_CHOICES = 14, 4
_COMMONEST = 4  # A question is about one of this many characters.
# Letters that learners mix up. They are the first to be offered as wrong answers.
_ALIKE = ["b p m", "d t", "n l ng", "g k gw kw", "z c s j", "h f w", "aa a", "oe eo", "u yu o"]


class SpeltCharacter(Struct, frozen=True):
    character: str
    syllable: str
    letters: str = ""  # those that it is an example of


class SpellingQuestion(Struct):
    answer: SpeltCharacter
    choices: list[SpeltCharacter]


class _Topic(NamedTuple):
    part: int
    examples: str  # each as letters:character:syllable


_TOPICS = {
    "jyutping-initials": _Topic(
        _INITIAL,
        "b:巴:baa p:怕:paa m:媽:maa f:花:faa d:打:daa t:他:taa n:拿:naa l:啦:laa g:家:gaa "
        "k:卡:kaa ng:牙:ngaa h:蝦:haa gw:瓜:gwaa kw:誇:kwaa w:蛙:waa z:渣:zaa c:叉:caa s:沙:saa "
        "j:也:jaa",
    ),
    "jyutping-vowels": _Topic(
        _VOWEL, "aa:沙:saa e:些:se i:詩:si o:梳:so u:夫:fu oe:靴:hoe yu:書:syu"
    ),
    "jyutping-endings": _Topic(
        _ENDING,
        "i:街:gaai u:交:gaau m:三:saam n:山:saan ng:坑:haang p:鴨:aap t:八:baat k:百:baak",
    ),
    "jyutping-short": _Topic(
        _VOWEL, "aa:山:saan a:新:san aa:街:gaai a:雞:gai oe:香:hoeng eo:信:seon eo:去:heoi"
    ),
}
SPELLING_TOPICS = list(_TOPICS)


def spelling_examples(topic: str) -> list[SpeltCharacter]:
    examples = (each.split(":") for each in _TOPICS[topic].examples.split())
    return [SpeltCharacter(character, sound, letters) for letters, character, sound in examples]


def spelling_questions(
    topic: str, material: LessonMaterial, chance: Random
) -> list[SpellingQuestion]:
    """Each asks for a character's spelling, among syllables that differ in the topic's part."""
    part, examples = _TOPICS[topic].part, spelling_examples(topic)
    taught = _syllables_taught(topic, material)
    shown = {example.syllable: example.character for example in examples}

    def spelt(syllable: str) -> SpeltCharacter:
        character = shown.get(syllable) or material.characters(syllable)[0]
        return SpeltCharacter(character, syllable, taught[syllable][part])

    def is_alike(rival: str, syllable: str) -> bool:
        return _are_alike(taught[rival][part], taught[syllable][part])

    def aptness(each: SpeltCharacter) -> tuple[bool, float]:
        """A question teaches most where the letters that learners mix up are both possible."""
        has_twin = any(is_alike(rival, each.syllable) for rival in rivals_of[each.syllable])
        return has_twin, material.frequency(each.syllable, each.character)

    rivals_of = {syllable: _rivals(syllable, part, taught) for syllable in taught}
    questions, asked = [], set[str]()
    for example in examples * -(-_LEAST_QUESTIONS // len(examples)):
        fitting = [
            SpeltCharacter(character, syllable, example.letters)
            for syllable, parts in taught.items()
            if parts[part] == example.letters
            for character in material.familiar_characters(syllable)[:_COMMONEST]
            if character not in {*asked, example.character} and rivals_of[syllable]
        ]
        fitting.sort(key=aptness, reverse=True)
        answer = chance.choice(fitting[:_COMMONEST] or [example])
        if answer.character in asked:
            continue
        asked.add(answer.character)
        rivals = chance.sample(rivals_of[answer.syllable], len(rivals_of[answer.syllable]))
        rivals.sort(key=lambda rival: not is_alike(rival, answer.syllable))
        choices = [answer, *map(spelt, rivals[: _MOST_CHOICES - 1])]
        questions.append(SpellingQuestion(answer, chance.sample(choices, len(choices))))
    return chance.sample(questions, len(questions))


def _syllables_taught(topic: str, material: LessonMaterial) -> dict[str, tuple[str, ...]]:
    """Those that this topic and the earlier ones can spell, each with its three parts."""
    known, shown = [{""}, {"aa"}, {""}], set[str]()
    for earlier in SPELLING_TOPICS[: SPELLING_TOPICS.index(topic) + 1]:
        for example in spelling_examples(earlier):
            known[_TOPICS[earlier].part].add(example.letters)
            shown.add(example.syllable)
    splits = filter(None, map(_PARTS.fullmatch, material.readings.syllables))
    return {
        split[0]: split.groups()
        for split in splits
        if all(letters in each for letters, each in zip(split.groups(), known, strict=True))
        and (split[0] in shown or material.familiar_characters(split[0]))
    }


def _rivals(syllable: str, part: int, taught: dict[str, tuple[str, ...]]) -> list[str]:
    def rest(parts: tuple[str, ...]) -> tuple[str, ...]:
        return parts[:part] + parts[part + 1 :]

    own = rest(taught[syllable])
    return [
        other
        for other, parts in taught.items()
        if other != syllable and parts[part] and rest(parts) == own
    ]


def _are_alike(one: str, other: str) -> bool:
    return any({one, other} <= set(group.split()) for group in _ALIKE)

"""Puts names into right sentences, and counts those that a corrector changes."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf
from pathlib import Path
from typing import NamedTuple

from cantosteno.correctors.respelling import Respeller
from cantosteno.correctors.scripts import to_simplified
from cantosteno.errors import CantostenoError
from cantosteno.text import HAN, read_lines
from cantosteno.training.names.invented import Inventions, Inventor

COLUMNS = ["changed", "with no recogniser"]

_SENTENCE = re.compile(r"[^。！？\s]{8,}[。！？]?")
_FOR_A_PERSON = re.compile("(?<![其])[佢他她](?![哋地們们人])")
_FOR_A_PLACE = re.compile(
    f"(?<=[喺在去到往返回])(?:香港|內地|内地|中國|中国|美國|美国|[台臺]灣|台湾|學校|学校|屋企|立法會|[呢嗰]度|[這那这][裡裏里])(?=[{HAN}，。])"
)
_EACH_SIDE = 20  # characters of a sentence that are kept


class NamedSentence(NamedTuple):
    text: str
    name: slice


def read_lists(files: Iterable[Path], encoding: str) -> dict[str, list[str]]:
    lists = {file.name: " ".join(read_lines(file, encoding)).split() for file in files}
    if empty := [name for name, names in lists.items() if not names]:
        raise CantostenoError(f"{empty[0]} has no names")
    return lists


def named_sentences(
    lines: Iterable[str],
    count: int,
    people: Mapping[str, Sequence[str]],
    places: Mapping[str, Sequence[str]],
) -> Iterator[tuple[str, list[NamedSentence]]]:
    """For each kind of name, and each list of real ones. A third are in simplified characters."""
    dice = random.Random(0)
    sentences = [sentence for line in lines for sentence in _SENTENCE.findall(line)]
    inventions = Inventions(dice)

    def from_list(names: Sequence[str]) -> Inventor:
        return lambda: ("", dice.choice(names), "")

    for stand_in, kinds, lists, needed in (
        (_FOR_A_PERSON, inventions.people(), people, "a pronoun such as 他 or 佢"),
        (_FOR_A_PLACE, inventions.places(), places, "a phrase such as 在香港 or 喺呢度"),
    ):
        if not (slots := [*filter(None, map(stand_in.search, sentences))]):
            raise CantostenoError(f"no sentence has {needed}, for a name to take the place of")
        for kind, invent in (kinds | {label: from_list(n) for label, n in lists.items()}).items():
            made = []
            for number, slot in enumerate(dice.choices(slots, k=count)):
                lead, name, title = invent()
                before = slot.string[: slot.start()][-_EACH_SIDE:] + lead
                text = before + name + title + slot.string[slot.end() :][:_EACH_SIDE]
                text = text if number % 3 else to_simplified(text)
                made.append(NamedSentence(text, slice(len(before), len(before) + len(name))))
            yield kind, made


def names_report(
    corrector: Respeller, kinds: Iterable[tuple[str, list[NamedSentence]]]
) -> dict[str, list[float]]:
    """Each sentence is corrected by itself, so that no other can show what its name is."""
    rows = {}
    for kind, sentences in kinds:
        changed = [each for each in sentences if _is_changed(corrector, each, inf)]
        still = [
            each for each in changed if _is_changed(corrector, each, corrector.least_name_odds)
        ]
        rows[kind] = [len(still) / len(sentences), len(changed) / len(sentences)]
    return rows | {"all": [sum(column) / len(rows) for column in zip(*rows.values(), strict=True)]}


def _is_changed(corrector: Respeller, sentence: NamedSentence, least_name_odds: float) -> bool:
    usual, corrector.least_name_odds = corrector.least_name_odds, least_name_odds
    [correction] = corrector.correct([sentence.text])
    corrector.least_name_odds = usual
    return correction.text[sentence.name] != sentence.text[sentence.name]

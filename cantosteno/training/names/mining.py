"""Collects real names: Hong Kong's streets and buildings, and the subjects of an encyclopedia."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from cantosteno.correctors.names.evidence import LONGEST_NAME
from cantosteno.correctors.names.lists import NameLists, Part
from cantosteno.correctors.scripts import comparable
from cantosteno.decoders.names import surname_of, surname_shares
from cantosteno.lexicon.words import is_common_word
from cantosteno.text import HAN, read_lines

_OPENING = re.compile(f"([{HAN}]{{2,{LONGEST_NAME}}}?)(?:（[^）]*）)?[，係喺](.{{,45}})")
_PERSON = re.compile(
    "[球演議官成動藝]員|歌手|人物|[作學畫治樂業]家|藝人|商人|導演|主持|人士|詩人|祖籍|模特|將領|教授"
)
_NOT_A_PERSON = re.compile("日本|組合|樂隊|一[種個間套隻首]|公司|電視劇|電影，|節目，")
_PLACE = re.compile(".{,25}?(?:[村縣鎮市鄉島山區城街灣河湖州路]|地方|街道|屋邨|屋苑)[，。]")
_FAR_AWAY = re.compile("(?!.*(?:中國|中華|香港|澳門|[臺台]灣|廣[東州西]|新界|九龍|日本|韓|越南))")
_SURNAME = re.compile(f"([{HAN}]{{1,2}})係.{{,12}}姓")
_DOTTED = re.compile(f"([{HAN}]{{1,6}}?(?:[·‧．][{HAN}]{{1,6}}?)+)[（，係]")
_NUMBERED = re.compile("第?[一二三四五六七八九十]+[期座號街巷段]$")
_FEWEST_ENDINGS = 6  # of two characters
_PER_SHARE = 2000  # The common surnames count as this many people more.


class RealNames(NamedTuple):
    people: list[tuple[str, str]]  # surname and given name
    surnames: list[str]
    foreign: list[str]  # of people and of places
    places: list[str]


def mine(cantonese: Path) -> RealNames:
    lines = ["", *read_lines(cantonese / "train/wikipedia_yue.txt.xz")]
    openings = [line for before, line in pairwise(lines) if line and not before]
    surnames = {found[1] for found in map(_SURNAME.match, openings) if found} | {*surname_shares()}
    foreign = {
        part
        for found in map(_DOTTED.match, openings)
        if found
        for part in re.split(r"\W", found[1])
    }
    people, places = set(), set(_addresses(cantonese / "lexicon"))
    for name, said in (found.groups() for found in map(_OPENING.match, openings) if found):
        surname = name[:2] if name[2:] and name[:2] in surnames else surname_of(name) or name[0]
        if _PERSON.search(said):
            is_chinese = len(name) - len(surname) <= 2 and not _NOT_A_PERSON.search(said)
            if is_chinese and name[0] != "阿" and (surname in surnames or "香港" in said):
                people.add((surname, name[len(surname) :]))
        elif _PLACE.match(said):
            (foreign if _FAR_AWAY.match(said) else places).add(name)
    return RealNames(sorted(people), sorted(surnames), sorted(foreign), sorted(places))


def lists_of(names: RealNames) -> NameLists:
    surnames = Counter([*names.surnames, *(surname for surname, _ in names.people)])
    surnames.update({each: round(_PER_SHARE * share) for each, share in surname_shares().items()})
    long = [place for place in names.places if len(place) > 2]
    pairs = Counter(place[-2:] for place in long)
    endings = Counter(place[-1] for place in long)
    endings.update({pair: count for pair, count in pairs.items() if count >= _FEWEST_ENDINGS})
    stems = {stem_of(place, endings) for place in names.places}
    parts: dict[Part, Iterable[str]] = {
        "surname": surnames.elements(),
        "given": "".join(given for _, given in names.people),
        "foreign": "".join(names.foreign),
        "stem": "".join(stems),
        "ending": endings.elements(),
    }
    # 黃泥涌道 shows that 黃泥涌 is a place too.
    places = {*names.places, *(stem for stem in stems if len(stem) > 2)}
    return NameLists(
        frozenset(comparable(place) for place in places if not is_common_word(place)),
        {part: Counter(map(comparable, each)) for part, each in parts.items()},
    )


def stem_of(place: str, endings: Counter[str]) -> str:
    return place[:-2] if len(place) > 3 and place[-2:] in endings else place[:-1]


def _addresses(lexicon: Path) -> Iterator[str]:
    for file in "hk_streets.txt", "hk_buildings.txt":
        for name in re.findall(f"[{HAN}]+", "\n".join(read_lines(lexicon / file))):
            if 2 <= len(name := _NUMBERED.sub("", name)) <= LONGEST_NAME:
                yield name

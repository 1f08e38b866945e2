"""Finds the people who are named in written Chinese.

A stretch is a name if some person, so spelt, explains it better than the language model does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log10
from statistics import fmean

from cantosteno.decoders.model import Model
from cantosteno.decoders.names import TITLES, given_name_characters, surname_shares
from cantosteno.lexicon.symbols import to_symbols
from cantosteno.lexicon.words import is_common_word, is_word
from cantosteno.text import HAN, han_only

_BEFORE = """被告人 被告 證人 事主 死者 傷者 受害人 投訴人 申請人 原告人 答辯人 上訴人 疑犯 男子
女子 警員 警長 督察 本人 名叫 名為 叫做 姓名 大律師 律師 法官 裁判官 醫生 議員 朋友 同事 妻子 丈夫
兒子 女兒 經理 董事 東主 主席 主任 秘書 司機 職員 教授"""
_INTRODUCED = re.compile(f"(?:{'|'.join(_BEFORE.split())})[ :0-9]*(?=[{HAN}]{{2}})")
_DESCRIBED = re.compile(rf"{'|'.join(TITLES)}| ?\([男女A-Z0-9]|,[男女],|供稱")
_IN_NO_NAME = frozenset(
    "的了是在於及和與或被把將向對從由到而就也都不沒並但曾已稱指說問答其該這那他她我你們續則遂再又亦老"
)
# These stand where a name would, as in 證人陳述書.
_NOT_NAMES = ("陳述", "關連", "關聯", "孫兒", "孫女")
_TITLE_STARTS = tuple(title[:2] for title in TITLES)
_SAMPLES = 6  # of each candidate's places

# Base-10 logarithms.
_RARE_SURNAME, _RARE_GIVEN = -5.0, -4.8
_ONE_GIVEN = -3.0  # Few given names have a single character.
_COMMON_WORD = -2.5  # In 黃當時 and 戴介紹, a surname stands alone.
_FOR_A_CUE, _FOR_RECURRING = 2.0, 3.0
_NEEDED = -3.2  # Papers name people far more often than they say 他.


def find_people(text: str, model: Model) -> Counter[str]:
    surnames, given = surname_shares(), given_name_characters(model.bigrams)
    introduced = {cue.end() for cue in _INTRODUCED.finditer(text)}
    described = {cue.start() for cue in _DESCRIBED.finditer(text)}
    starts = {found.start() for found in re.finditer(f"(?={'|'.join(surnames)})", text)}
    places = defaultdict[str, list[int]](list)
    for start in sorted(starts | introduced | {end - 3 for end in described if end >= 3}):
        for name in _candidates(text[start : start + 4], surnames):
            places[name].append(start)

    def odds(name: str) -> float:
        size = 2 if name[:2] in surnames else 1
        spelt = log10(surnames[name[:size]]) if name[:size] in surnames else _RARE_SURNAME
        spelt += sum(max(log10(given.get(c, 1e-9)), _RARE_GIVEN) for c in name[size:])
        spelt += _ONE_GIVEN * (len(name) == size + 1) + _COMMON_WORD * any(
            map(is_common_word, (name[:2], name[-2:]))
        )
        spans = [(start, start + len(name)) for start in places[name]]
        cues = min(2, sum((start in introduced) + (end in described) for start, end in spans))
        variety = min(
            len({text[s - 1 : s] for s, _ in spans}), len({text[e : e + 1] for _, e in spans})
        )
        sample = spans[:: -(-len(spans) // _SAMPLES)]
        fit = fmean(_stands_for_someone(text, *span, model) for span in sample)
        return spelt + fit + _FOR_A_CUE * cues + _FOR_RECURRING * log10(min(variety, 10))

    likely = {name: score for name in places if (score := odds(name)) > _NEEDED}
    # Where two overlap, as 陳大 and 陳大文 do, the likelier takes the place.
    found, taken = Counter[str](), set[int]()
    for name in sorted(likely, key=lambda name: -likely[name]):
        for start in places[name]:
            if taken.isdisjoint(span := range(start, start + len(name))):
                taken.update(span)
                found[name] += 1
    # A rare surname was only looked at beside a cue, so its other places are not yet counted.
    names = sorted((n for n in found if 2 * found[n] > len(places[n])), key=len, reverse=True)
    return Counter(re.findall("|".join(names) or "(?!)", text))


def _candidates(onward: str, surnames: dict[str, float]) -> Iterator[str]:
    size = 2 if onward[:2] in surnames else 1
    is_married = size == 1 and onward[0] in surnames and surnames.get(onward[1:2], 0) > 0.005
    for name in {onward[:end] for end in range(size + 1, size + 3 + is_married)}:
        given = name[size:]
        is_a_word = is_word(name) or (is_word(name[:2]) and name[:size] not in surnames)
        is_a_word |= name.startswith(_NOT_NAMES)
        is_a_word |= name[0] in _IN_NO_NAME and name[0] not in surnames
        is_titled = given.startswith(_TITLE_STARTS)
        if given and name == han_only(name) and _IN_NO_NAME.isdisjoint(given):
            yield from [] if is_a_word or is_titled else [name]


def _stands_for_someone(text: str, start: int, end: int, model: Model) -> float:
    """The log odds for 他 or a surname in this place, against the characters that are there."""
    before, after = to_symbols(text[max(0, start - 4) : start]), to_symbols(text[end : end + 2])
    state = model.ngrams.advance(model.ngrams.start(), before)
    *someone, written = model.ngrams.score(
        [state], [each + after for each in ("他", "陳", text[start:end])]
    )
    return max(someone) - written

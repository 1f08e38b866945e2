"""Endings that grammar decides: a particle's form, 하다 parted from its noun, and those of chat.

Each could also be the end of a right word, such as 가을 or 친구, so the lexicon has to agree.
"""

import re
from collections.abc import Iterator

from cantosteno.correctors.edits import SuggestedEdit
from cantosteno.correctors.korean.hangul import FINALS, ending_in
from cantosteno.correctors.korean.lexicon import Lexicon
from cantosteno.correctors.korean.particles import agreeing
from cantosteno.correctors.korean.spelling.familiar import CONFIDENCE, narrowed

# 이, 가, 과 and 로 are left out, since they also make nouns: 분양가, 수사과, 세종로.
_MAY_DISAGREE = re.compile(
    "(?:[을를은는와]|으로)(?![가-힣])"
    f"(?<=[a-z0-9`].|{ending_in(' ')}[을은]|{ending_in(FINALS[1:])}[를는와]|으로)"
)
_COPULA = re.compile(f"이(?:[였엿]|예(?=[요여]))(?<={ending_in(FINALS[1:])}..)")
_CHAT = re.compile(
    "(?:[구두당]|[여용욤염](?<=[어아해네세나워져려봐와돼에예지데군까래게].))(?=요?(?![가-힣]))"
)
_PARTED = re.compile(" (?=[합됩]니[다까]|[하되][는면여어지기며거도려세]|[해돼][야서도]|[했됐])")
# A noun stands apart after a word that describes it (좋은 생각 하세요), and so does an adverb.
_STANDS_APART = re.compile(
    f"(?:{ending_in('ㄴㄹ')}(?<![을를면만])|의|(?<![가-힣]).) [가-힣]+$|(?:대신|계속|잘못)$"
)
_STANDARD = dict(zip("구두당여용욤염였엿예", "고도다요요요요었었에", strict=True))

# Numbers and English words whose last sound is certain, each with a syllable that ends alike.
_FOREIGN_ENDS = {
    "일": r"(?<![\w.-])[\d.,]*[178]|[a-z](?:l|[^aeiou]le|ile|ule)",
    "삼": r"(?<![\w.-])[\d.,]*[036]|[a-z](?:[mn]|[aeiou]ng)",
    "이": r"(?<![\w.-])[\d.,]*[2459]|[a-z](?:[aiouysxfhz]|[eo]r|[tscduvgr]e|[csnprflx]t|[nlr]d)",
}
_SAID_LIKE = [(like, re.compile(f"(?:{end})`?$")) for like, end in _FOREIGN_ENDS.items()]
_STEM = re.compile("[가-힣]*$")
_REACH = 12  # characters


def wrong_endings(line: str, lexicon: Lexicon) -> Iterator[SuggestedEdit]:
    for pattern, right_of in [
        (_MAY_DISAGREE, _particle),
        (_COPULA, _copula),
        (_CHAT, _unplayful),
        (_PARTED, _gap_before_a_verb),
    ]:
        for ending in pattern.finditer(line):
            before = line[max(0, ending.start() - _REACH) : ending.start()]
            if (right := right_of(before, ending[0], lexicon)) != ending[0]:
                yield narrowed(SuggestedEdit(*ending.span(), ending[0], right, [], CONFIDENCE))


def _particle(before: str, particle: str, lexicon: Lexicon) -> str:
    if not (noun := _last_word(before)):
        return next(
            (agreeing(like, particle) for like, end in _SAID_LIKE if end.search(before)), particle
        )
    right = agreeing(noun, particle)
    is_sure = len(noun) > 1 and lexicon.is_noun(noun) and lexicon.edited(noun + right)
    return right if is_sure and not _is_a_word(noun + particle, lexicon) else particle


def _copula(before: str, ending: str, lexicon: Lexicon) -> str:
    """이였다 is right only where 이 belongs to the noun: 고양이였다."""
    noun = _last_word(before)
    if any(lexicon.is_noun(noun[start:] + "이") for start in range(max(1, len(noun) - 1))):
        return ending
    return "이" + _STANDARD[ending[1]] if lexicon.facts(noun).is_known else ending


def _unplayful(before: str, ending: str, lexicon: Lexicon) -> str:
    stem, right = _last_word(before), _STANDARD[ending]
    is_sure = len(stem) > 1 and lexicon.edited(stem + right) > 1
    return right if is_sure and not _is_a_word(stem + ending, lexicon) else ending


def _gap_before_a_verb(before: str, gap: str, lexicon: Lexicon) -> str:
    noun = _last_word(before)
    makes_a_verb = len(noun) > 1 and lexicon.is_noun(noun) and lexicon.edited(noun + "합니다")
    return "" if makes_a_verb and not _STANDS_APART.search(before) else gap


def _is_a_word(word: str, lexicon: Lexicon) -> bool:
    return bool(lexicon.edited(word)) or lexicon.is_noun(word)


def _last_word(text: str) -> str:
    found = _STEM.search(text)
    return found[0] if found else ""

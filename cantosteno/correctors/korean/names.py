"""Recognises names of people and places by their shape and their company, with no list of them.

A word is read as a name with its particles, and that reading competes with the corrected word.
Both are base-10 log probabilities of the same typed letters.
"""

import re
from functools import lru_cache
from math import inf, log10
from pathlib import Path
from typing import NamedTuple

from cantosteno.correctors.korean.hangul import is_syllable
from cantosteno.correctors.korean.language import open_ngrams, word_score
from cantosteno.correctors.korean.particles import CHANGING, PARTICLES, agreeing
from cantosteno.lexicon.ngrams import NgramScorer
from cantosteno.text import read_lines

GIVEN, FOREIGN, PLACES, SURNAMES = "given-names", "foreign-names", "places", "surnames.tsv"
TWO_SYLLABLES = "남궁 황보 제갈 선우 서문 독고 사공 동방".split()
LONGEST_NAME = 9

_TITLES = """씨 군 양 님 옹 여사 선생 교수 박사 변호사 검사 판사 변호인 형사 경위 경사 경장 경감
순경 기자 의원 장관 대표 회장 사장 이사 전무 상무 부장 차장 과장 팀장 실장 대리 주임 사원 원장 소장
국장 계장 반장 감독 작가 선수 코치 목사 신부 스님 교사 간호사 학생 어린이 할머니 할아버지 피고인
증인"""
_ROLES = """피해자 피고인 피의자 피고 원고 증인 참고인 고소인 고발인 목격자 신청인 용의자 가해자
채권자 채무자 변호인 변호사 검사 판사 대리인 망인 망 소외 공소외 배우 가수 작가 감독 선수 친구 동생
아들 딸 아내 남편 동료 이름은 성명은 본명은"""
TITLE = f"(?:{'|'.join(_TITLES.split())})님?"
ROLE = f"(?:{'|'.join(_ROLES.split())})인?"
_TAIL = re.compile(f"(?P<title>{TITLE})?(?(title)|(?:이?네|이)?){PARTICLES}")
_TITLE_NEXT = re.compile(rf" {TITLE}{PARTICLES}(?![가-힣])| ?\((?:\d|[남여가]|[一-鿿])")
# A surname alone, or a short name, before 씨 is sure, whatever its letters.
_BEFORE_SSI = re.compile(
    f"(?![날글솜맵말맘불]씨)(?P<name>[가-힣](?=씨)|[가-힣]{{1,3}}(?= )) ?씨{PARTICLES}(?![가-힣])"
)
_ROLE_BEFORE = re.compile(f"(?<![가-힣]){ROLE} $")
_REGION_BEFORE = re.compile("[가-힣]{2}[도시군구읍면] $")
_KIND_OF_PLACE = re.compile("(?:[동리읍면군시구로길역산천강골촌항도]|마을|대로|고개|사거리)$")

# How likely a word is to be a name of each kind, before its letters are seen.
_FULL_NAME, _GIVEN_NAME, _FOREIGN_NAME, _PLACE, _NEW_PLACE = -2.0, -2.8, -2.5, -2.5, -4.0
_NO_SURNAME, _SURE = -5.0, 0.0
_WITH_A_TITLE, _AFTER_A_ROLE, _AFTER_A_REGION = 4.0, 2.0, 1.5
_BARE, _PARTICLE, _MORE_PARTICLES, _WRONG_FORM = -0.6, -0.9, -0.8, -3.0


class NameReading(NamedTuple):
    score: float
    length: int  # of the name with its particles, or up to a title that is joined to it


class NameRecogniser:
    def __init__(self, folder: Path, model: NgramScorer) -> None:
        self._model = model
        self._given, self._foreign, self._places = (
            open_ngrams(folder, name).score_sentence for name in (GIVEN, FOREIGN, PLACES)
        )
        rows = (row.split("\t") for row in read_lines(folder / SURNAMES))
        self._surnames = {surname: log10(float(share)) for surname, share in rows}
        self._shapes = lru_cache(20_000)(self._shapes_of)

    def as_a_surname(self, syllable: str) -> float:
        return self._surnames.get(syllable, _NO_SURNAME)

    def lead(self, before: str, word: str, corrected: str, after: str) -> NameReading:
        """With the score by which the word as a name is ahead of its correction."""
        score, length = self._reading(before, word, after)
        if length:
            score -= word_score(self._model, before, corrected, after)
        return NameReading(score, length)

    def _reading(self, before: str, word: str, after: str) -> NameReading:
        """The likeliest way in which this word is a name."""
        best = NameReading(-inf, 0)
        if not all(map(is_syllable, word)):
            return best
        has_role, has_region = _ROLE_BEFORE.search(before), _REGION_BEFORE.search(before)
        found = _BEFORE_SSI.match(word + after)
        if found and (len(name := found["name"]) == 1 or name[0] in self._surnames):
            return NameReading(_SURE, len(name))
        for length in range(2, min(len(word), LONGEST_NAME) + 1):
            name, rest = word[:length], word[length:]
            if not (tail := _TAIL.fullmatch(rest)):
                continue
            person, place = self._shapes(name)
            person += _AFTER_A_ROLE * bool(has_role)
            if tail["title"] or (not rest and _TITLE_NEXT.match(after)):
                person += _WITH_A_TITLE
            score = max(person, place + _AFTER_A_REGION * bool(has_region))
            score += _PARTICLE + _MORE_PARTICLES * (len(rest) - 1) if rest else _BARE
            if CHANGING.fullmatch(rest) and agreeing(name, rest) != rest:
                score += _WRONG_FORM
            best = max(best, NameReading(score, length if tail["title"] else len(word)))
        return best

    def _shapes_of(self, name: str) -> tuple[float, float]:
        """As a person's name, and as a place's."""
        given, foreign = self._given, self._foreign
        people = [_GIVEN_NAME + given(name), _FOREIGN_NAME + foreign(name)]
        people += [
            _FULL_NAME + self._surnames[name[:length]] + given(name[length:])
            for length in (1, 2)
            if name[:length] in self._surnames and name[length:]
        ]
        place = _PLACE + self._places(name)
        if (kind := _KIND_OF_PLACE.search(name)) and (stem := name[: kind.start()])[1:]:
            place = max(place, _NEW_PLACE + max(given(stem), foreign(stem), self._places(stem)))
        return max(people), place

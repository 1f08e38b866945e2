"""What counts as a number in Korean text, and how a number and its unit are spaced."""

import re
from collections.abc import Callable, Iterable, Iterator

from cantosteno.correctors.edits import SuggestedEdit, applied
from cantosteno.correctors.korean.particles import PARTICLES

_UNITS = """원 달러 엔 유로 위안 퍼센트 프로 명 분 사람 인 개 마리 번 번째 회 차 차례 대 권 장 병 잔
채 척 벌 켤레 그루 송이 가지 곳 군데 건 통 살 세 년 개월 달 주 주일 월 일 시 시간 초 박 층 호 번지
조 항 점 등 위 배 편 도 평 미터 킬로미터 센티미터 밀리미터 킬로 킬로그램 그램 톤 리터 학년 주년 년대
년생 인분 쪽 페이지 발 표"""
_UNIT = f"(?:{'|'.join(sorted(_UNITS.split(), key=len, reverse=True))})"
_REST = f"(?:간|짜리|어치|동안|정도|가량|이상|이하|여|경|전|후|당|반)?{PARTICLES}(?![가-힣])"
_ROUGHLY = "(?:[께경쯤]|가량)?"  # 27일께 is not 27일에.
_THEN_UNIT = f"(?: ?{_UNIT}(?={_REST}){_ROUGHLY})"

_DIGIT = "[일이삼사오육칠팔구]"
_GROUP = f"(?=[일이삼사오육칠팔구십백천])(?:{_DIGIT}?천)?(?:{_DIGIT}?백)?(?:{_DIGIT}?십)?{_DIGIT}?"
_SINO = f"(?:{_GROUP}조)?(?:(?:{_GROUP})?억)?(?:(?:{_GROUP})?만)?(?:{_GROUP})?"
_TENS = "(?:열|스물|서른|마흔|쉰|예순|일흔|여든|아흔)"
_ONES = "(?:하나|둘|셋|넷|다섯|여섯|일곱|여덟|아홉)"
_BEFORE_A_UNIT = "(?:한두|두세|서너|한|두|세|네|석|넉)"

_OPENING = "[일이삼사오육칠팔구십백천만억수몇열스서마쉰예여아하둘셋넷다한두세네석넉제영첫]"
_SURE_NUMERAL = (
    f"{_TENS}(?:{_ONES}|{_BEFORE_A_UNIT})|{_ONES}|스무|첫째|(?![열쉰]){_TENS}"
    f"|(?=[삼칠팔육십백]|.[십백천만억]|[오구사](?![가-힣]))제?[수몇]?{_SINO}(?<=[가-힣])"
)
# A numeral that is also a common syllable, such as 이 or 한, counts only before a unit. Few units
# count where they touch it, since 사건 and 이번 are words.
_DOUBTFUL_NUMERAL = (
    f"(?:[열쉰영첫]|{_BEFORE_A_UNIT}|제?[일이사오구천만억])"
    "(?= |[명개살시달년월층]|마리|(?<=[천만억])원|(?<=[한두세네])[번잔권병]|(?<=제.)[조항회차])"
)
_NUMBERS = [
    re.compile(rf"(?<!\d)(?P<numeral>\d+(?:[.,]\d+)*[십백천만억조]*){_THEN_UNIT}?"),
    re.compile(
        f"(?<![가-힣])(?={_OPENING})(?P<numeral>(?P<sure>{_SURE_NUMERAL})|{_DOUBTFUL_NUMERAL})"
        f"(?:{_THEN_UNIT}|(?(sure)(?={_REST})|(?!)))"
    ),
]
_DIGITS_AND_UNIT = re.compile(rf"[0-9]( ?){_UNIT}(?={_REST})")
_HANGUL_AND_UNIT = re.compile(
    f"(?:[십백천만억](?<=[0-9일이삼사오육칠팔구십백천].)|[두세네](?<![가-힣].)|다섯|여섯|일곱|여덟|아홉)"
    f"( ?)(?:원|달러|명|개|마리|살|권|잔|병|시간|년)(?={_REST})"
)
# The number of a case (2023고단1234), of a vehicle (34나5678), and of an article or exhibit (제1).
_IDENTIFIER = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d(?![년원명개])[가-힣]{1,3}\d+|\d{2,3}(?![만억조])[가-힣]\d{4}(?![\d원년]))"
    r"|(?<![가-힣])제\d"
)
_CONFIDENCE = 0.95
_NUMERAL = "[0-9일이삼사오육칠팔구십백천만억조열물른흔쉰순든한두세네하나둘셋넷다여섯곱덟아홉수몇]"
_BETWEEN_NUMERALS = re.compile(f"{_NUMERAL}(?<![만억조])\\s*{_NUMERAL}")
_REACH = 24  # characters


def identifiers(line: str) -> Iterator[range]:
    return (range(*found.span()) for found in _IDENTIFIER.finditer(line))


def alters_a_number(line: str, edits: list[SuggestedEdit]) -> list[bool]:
    """Whether each would make, change or remove a numeral or its unit, or join or split a numeral.

    A large number may be spaced after 만, 억 and 조, as the spelling rules have it.
    """
    together, shift, verdicts = applied(line, edits), 0, []
    for edit in edits:
        start, end = edit.start, edit.end
        moves_a_space = not (edit.original + edit.replacement).strip()
        new_start, shift = start + shift, shift + len(edit.replacement) - len(edit.original)
        if moves_a_space and not _BETWEEN_NUMERALS.match(line, start - 1):
            verdicts.append(False)
            continue
        # It is tried with the other edits too, since they may make the edges of a word.
        head, tail = _around(line, start, end)
        new_head, new_tail = _around(together, new_start, end + shift)
        verdicts.append(
            any(
                _touches(*sides, middle, with_unit=not moves_a_space)
                for middle in (edit.original, edit.replacement)
                for sides in {(head, tail), (new_head, new_tail)}
            )
        )
    return verdicts


def _around(line: str, start: int, end: int) -> tuple[str, str]:
    return line[max(0, start - _REACH) : start], line[end : end + _REACH]


def _touches(head: str, tail: str, middle: str, with_unit: bool) -> bool:
    """Whether the middle overlaps a number or, if it is empty, lies inside one."""
    return any(
        number.start() < len(head + middle)
        and len(head) < number.end(0 if with_unit else "numeral")
        for pattern in _NUMBERS
        for number in pattern.finditer(head + middle + tail)
    )


def evenly_spaced_units(
    line: str, added_spaces: Callable[[], Iterable[int]]
) -> list[SuggestedEdit]:
    """Edits that space every number from its unit in one way.

    Digits may touch their unit or not, so they follow the most of what was typed, and a tie gives
    no space. A numeral in Hangul must stand apart, so if one does then all do.
    """
    edits = []
    if gaps := [found.span(1) for found in _DIGITS_AND_UNIT.finditer(line)]:
        typed = len({start for start, end in gaps if start < end}.difference(added_spaces()))
        edits += _filled(line, gaps, " " * (2 * typed > len(gaps)))
    gaps = [found.span(1) for found in _HANGUL_AND_UNIT.finditer(line)]
    if any(start < end for start, end in gaps):
        edits += _filled(line, gaps, " ")
    return sorted(edits, key=lambda edit: edit.start)


def _filled(line: str, gaps: list[tuple[int, int]], space: str) -> list[SuggestedEdit]:
    edits = (SuggestedEdit(*gap, line[slice(*gap)], space, [], _CONFIDENCE) for gap in gaps)
    return [edit for edit in edits if edit.original != space]

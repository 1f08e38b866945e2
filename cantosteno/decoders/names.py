"""Spots personal names in decoded text. Context cannot spell a name that it has not met."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, takewhile

from cantosteno.assets import asset
from cantosteno.decoders.bigrams import WORD, Bigrams
from cantosteno.text import HAN

TITLES = "先生 小姐 女士 太太 醫生 大律師 律師 警長 警員 督察 議員 法官 教授".split()  # noqa: SIM905
_TITLE = re.compile("|".join(TITLES))
_INTRODUCTION = re.compile("(叫做?|名係|我係|本人|證人係?|被告人?|事主|死者|傷者|警員|傳召|傳)$")
_FAMILY_NAME_ALONE = re.compile("(?<![百同貴])姓$")
# Surnames that hardly start any other word.
_SURELY_A_SURNAME = re.compile(
    "陳(?![述列舊皮詞年設情])|鍾(?![意情])|歐陽|司徒"
    "|[李梁劉吳鄭楊郭鄧馮蔡盧譚潘徐趙廖袁彭蕭呂姚孫鄺曹邱沈岑魏尹蔣阮邵詹汪倪崔龔鄒薛俞冼甄禤聶翟]"
)
_EVERYDAY = frozenset("係嘅咗唔喺佢我你哋呢嗰啲個就都有冇去嚟話講咁呀㗎啦喇到得同一先小")
_STRANGERS = 0.3  # a bigram measure below which two characters make no word


@cache
def _surnames() -> re.Pattern[str]:
    rows = asset("surnames.tsv").read_text("utf-8").splitlines()
    surnames = sorted((row.split("\t")[0] for row in rows), key=len, reverse=True)
    return re.compile(f"({'|'.join(surnames)})(?=([{HAN}]{{0,2}}))")


def find_names(text: str, bigrams: Bigrams) -> Iterator[range]:
    """Where a surname is plain, is introduced, has a title, or leads what makes no word."""
    for match in _surnames().finditer(text):
        start, end, given = match.start(), match.end(), match[2]
        before = text[max(0, start - 3) : start]
        introduced = _INTRODUCTION.search(before)
        if _FAMILY_NAME_ALONE.search(before):
            yield range(start, end)
        elif not introduced and before and bigrams.measure(before[-1], text[start]) > WORD:
            continue
        elif titled := [n for n in range(len(given) + 1) if _TITLE.match(text, end + n)]:
            if _EVERYDAY.isdisjoint(given[: titled[0]]):
                yield range(start, end + titled[0])
        elif _SURELY_A_SURNAME.match(text, start):
            yield range(start, end + len([*takewhile(lambda c: c not in _EVERYDAY, given)]))
        elif len(given) == 2 and _EVERYDAY.isdisjoint(given):
            joined = bigrams.measure(text[end - 1], given[0])
            if joined < (WORD if introduced else _STRANGERS) and (
                introduced or _is_no_word(text[end : end + 3], bigrams)
            ):
                yield range(start, end + 2)


def surname_of(name: str) -> str:
    """Empty where the name does not start with a common surname, or has nothing after it."""
    match = _surnames().match(name)
    return match[1] if match and match[2] else ""


def could_be_name(text: str) -> bool:
    """A surname and a given name of one or two characters."""
    given = text.removeprefix(surname_of(text))
    return given != text and len(given) <= 2 and _EVERYDAY.isdisjoint(given)


def _is_no_word(characters: str, bigrams: Bigrams) -> bool:
    return all(bigrams.measure(a, b) < WORD for a, b in pairwise(characters))

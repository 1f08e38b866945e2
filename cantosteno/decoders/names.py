"""Spots personal names. Context cannot spell a name that it has not met, so each needs checking.

A new name may decode as anything (鄭偉強 as 正偉強), so the test is on the sounds: are they
likelier as some surname and given name, standing here, than as the text that was chosen?
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from math import inf, log10
from typing import NamedTuple

from cantosteno.assets import asset
from cantosteno.decoders.bigrams import WORD, Bigrams
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.name_forms import split_title
from cantosteno.lexicon.ngrams import NgramScorer
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.words import is_word

TITLES = tuple(
    "先生 小姐 女士 太太 醫生 大律師 律師 大狀 警長 警員 督察 議員 法官 教授 姑娘 師傅 經理".split()
)
_EVERYDAY = frozenset("係嘅咗唔喺佢我你哋呢嗰啲個就都有冇去嚟話講咁呀㗎啦喇到得同一先小")
# These start hardly any other word, so what follows them shows what given names are made of.
_PLAIN_SURNAMES = "李梁劉吳鄭楊郭鄧馮蔡盧譚潘徐趙廖袁彭蕭呂姚孫鄺曹邱沈岑魏尹蔣阮邵詹汪"
_LOOK_AHEAD, _LOOK_BACK = 2, 4  # Five-grams see four characters back.
NAME_LENGTH = 3  # of the names that are spotted by their sounds
_SPELLINGS = 3

# Base-10 log odds.
_FOR_A_PRONOUN = -1.5  # of a name, where 佢 could stand
_FOR_A_NEW_NAME = 5.0  # needed against the text, since any one name is far rarer than 佢
_FOR_THE_COMMONEST = 1.0  # of any surname, where 陳 could stand
_FOR_A_TITLED_NAME = 1.0  # needed to rule out an ordinary word before a title
_SPELT_AS_A_SURNAME = 2.0  # Then it may well be a name that the model knows, of someone else.


class _Part(NamedTuple):
    """One syllable as a part of a name."""

    score: float = -inf
    spellings: str = ""  # the likeliest first


class NameSpotter:
    def __init__(self, ngrams: NgramScorer, bigrams: Bigrams, readings: Readings) -> None:
        self._ngrams, self._bigrams = ngrams, bigrams
        surnames = {
            (toneless(_surnames()[surname]), surname): share
            for surname, share in surname_shares().items()
            if len(surname) == 1
        }
        after = given_name_characters(bigrams)
        given = {
            (syllable, r.character): after[r.character] * r.likelihood
            for syllable in readings.syllables
            for r in readings.of(syllable)
            if r.character in after
        }
        self._as_surname, self._as_given = _parts(surnames), _parts(given)
        # A place is asked about after every stroke while it is in some hearing's tail.
        self._spell = lru_cache(2048)(self._spell_afresh)

    def find(
        self, syllables: Sequence[str], text: str, first: int = 0
    ) -> Iterator[tuple[int, str]]:
        """The places in names that start from `first` on, and how a name would spell each."""
        for start, syllable in enumerate(syllables[first:], first):
            if syllable in self._as_surname:
                end = start + NAME_LENGTH
                before = text[max(0, start - _LOOK_BACK) : start]
                sounds, onward = tuple(syllables[start:end]), text[start : end + _LOOK_AHEAD]
                yield from enumerate(self._spell(before, sounds, onward), start)

    def is_name(self, text: str, start: int, length: int) -> bool:
        """Whether these characters, as a person has spelt them, read best as a whole name.

        A surname alone does not show it, since most are also words: 架車阻住 holds no 車阻住.
        """
        name, before = text[start : start + length], text[:start]
        if not could_be_name(name):
            return False
        if len(surname_of(name)) > 1:
            return True
        if is_word(name[:2]):
            return False
        if name[0] in f"陳{_PLAIN_SURNAMES}":
            return True
        is_bound = before and self._bigrams.measure(before[-1], name[0]) > WORD
        odds = self.name_odds(before, name, text[start + length :])
        return not is_bound and odds > _FOR_A_NEW_NAME

    def name_odds(self, before: str, text: str, after: str) -> float:
        """The log odds that some person is named here, and that `text` is not what was said."""
        following = after[:_LOOK_AHEAD]
        stand_in = "陳" if following.startswith(TITLES) else "佢"
        return self._ngrams.odds_between(before, stand_in, text, following)

    def word_before_title(self, before: str, rivals: Iterable[str], after: str) -> str:
        """The rival of a surname that could best be what was said, as 帶 could be for 戴太太."""
        if not after.startswith(TITLES):
            return ""
        words = (rival for rival in rivals if rival not in _surnames())
        odds, word = min(((self.name_odds(before, w, after), w) for w in words), default=(inf, ""))
        return word if odds < _FOR_A_TITLED_NAME else ""

    def _spell_afresh(self, before: str, syllables: tuple[str, ...], text: str) -> tuple[str, ...]:
        """The likeliest spellings of each part of a name that starts `text`, if one does."""
        parts = [self._as_surname[syllables[0]]]
        if text.startswith(TITLES, 1) or before.endswith("姓"):
            is_name = text[0] in parts[0].spellings or self._beats(before, parts, text)
        else:
            parts += [self._as_given.get(syllable, _Part()) for syllable in syllables[1:]]
            is_name = len(parts) == NAME_LENGTH and self._beats(before, parts, text)
        return tuple(part.spellings[:_SPELLINGS] for part in parts) if is_name else ()

    def _beats(self, before: str, parts: list[_Part], text: str) -> bool:
        """Whether these parts fit better than the start of `text`, with 佢 or 陳 standing in."""
        if (as_parts := sum([part.score for part in parts])) == -inf:
            return False
        state = self._ngrams.advance(self._ngrams.start(), before)
        chosen = text[: len(parts) + _LOOK_AHEAD]
        pronoun, commonest, as_chosen = self._ngrams.score([state], ["佢", "陳", chosen])
        score = max(pronoun + _FOR_A_PRONOUN, commonest + _FOR_THE_COMMONEST)
        score += as_parts
        score += _SPELT_AS_A_SURNAME * (text[0] in parts[0].spellings)
        score += _SPELT_AS_A_SURNAME * (text[0] in f"陳{_PLAIN_SURNAMES}")
        if score < as_chosen:  # What follows can only lower it.
            return False
        following = text[len(parts) : len(parts) + _LOOK_AHEAD]
        state = self._ngrams.advance(state, "陳" if following.startswith(TITLES) else "佢")
        return score + self._ngrams.score([state], [following])[0] > as_chosen


def surname_of(name: str) -> str:
    """Empty where the name does not start with a common surname, or has nothing after it."""
    return next((s for s in (name[:2], name[:1]) if s in _surnames() and s != name), "")


def split_name(name: str) -> tuple[str, str]:
    """The surname and the given name of someone who is known to be a person.

    Both are empty for a long name, which is a foreigner's. 阿明 has no surname, and 陳太 no other.
    """
    if name[0] in "阿亞":
        return "", name[1:] if len(name) <= 3 else ""
    untitled = split_title(name)[0]
    if len(untitled) == 1 or untitled in _surnames():
        return untitled, ""
    name = untitled if len(name) - len(untitled) > 1 else name  # 李國生 is a whole name.
    if len(name) > 4 or (len(name) == 4 and not surname_of(name)):
        return "", ""
    surname = surname_of(name) or name[:1]
    return surname, name[len(surname) :][-2:]


def short_forms(surname: str, given: str) -> Iterator[str]:
    """The other ways in which someone may be named in two characters."""
    if len(surname) == 1:
        yield from (f"姓{surname}", f"{surname}生", f"{surname}太", f"{surname}仔", f"阿{surname}")
    for character in given:
        yield from (f"阿{character}", *(character + ending for ending in "仔哥姐叔"))


def could_be_name(text: str) -> bool:
    """A surname and a given name of one or two characters."""
    given = text.removeprefix(surname_of(text))
    return given != text and len(given) <= 2 and _EVERYDAY.isdisjoint(given)


def surname_shares() -> dict[str, float]:
    """About how many people have each, going by its rank."""
    weights = {surname: 1 / rank for rank, surname in enumerate(_surnames(), 2)}
    return _as_shares(weights)


@cache
def surnames_said(syllable: str) -> tuple[str, ...]:
    return tuple(name for name, sound in _surnames().items() if toneless(sound) == syllable)


def given_name_characters(bigrams: Bigrams) -> dict[str, float]:
    """Each one's share of the characters in given names."""
    after: Counter[str] = Counter()
    for surname in _PLAIN_SURNAMES:
        after.update(bigrams.followers(surname))
    return _as_shares({c: count for c, count in after.items() if c not in _EVERYDAY})


def _as_shares(weights: Mapping[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}


@cache
def _surnames() -> dict[str, str]:
    """With their sounds, the commonest first."""
    rows = asset("surnames.tsv").read_text("utf-8").splitlines()
    return dict(row.split("\t") for row in rows)


def _parts(weights: Mapping[tuple[str, str], float]) -> dict[str, _Part]:
    """From the weight of each syllable and character."""
    by_syllable: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for syllable, character in sorted(weights, key=weights.__getitem__, reverse=True):
        by_syllable[syllable][character] = weights[syllable, character]
    total = sum(weights.values())
    return {
        syllable: _Part(log10(sum(characters.values()) / total), "".join(characters))
        for syllable, characters in by_syllable.items()
    }

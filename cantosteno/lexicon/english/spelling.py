"""How a suffix joins an English word. Rules offer spellings, and a British word list decides."""

import lzma
import re
from bisect import bisect_left
from functools import cache
from typing import Literal, NamedTuple

from cantosteno.assets import asset

WORD_LIST = "dictionaries/english-words.txt.xz"

_C = "[b-df-hj-np-tv-z]"
_SHORT_END = rf"(?:{_C}|qu|^)[aeiou][bdfgklmnprstvz]"
_ONE_SYLLABLE = re.compile(rf"(?:{_C}*qu|{_C}+)[aeiou][bdgmnprt]")
_BRITISH_L = re.compile(rf"(?<!paral){_C}[aeiou]l\^(?:ed|ing|ers?)$")  # travelled
_NATIVE_SUFFIX = re.compile("e[dnr]|ers|est|ing(?:s|ly)?|ish|abl[ey]|age|y|ies?")
# A court gives a judgment, although the list prefers judgement.
_FIXED = {"judgement": "judgment", "judgements": "judgments"}


class _Rule(NamedTuple):
    """`pattern` is over "word^suffix", and the ^ is dropped afterwards.

    A `regular` rule also holds for words that the list lacks. Among listed spellings, the commonest
    wins, unless one is `sure` or a `last resort`.
    """

    pattern: str
    spelling: str
    standing: Literal["regular", "sure", "listed", "last resort"] = "listed"


_RULES = [
    _Rule(r"ie\^(?=ing)", "y", "regular"),  # dying
    _Rule(r"(?<=[^i]e)\^(?=ing)", "", "sure"),  # singeing, ageing
    _Rule(rf"(?<={_C})y\^s$", "ies", "regular"),
    _Rule(rf"(?<={_C})y\^(?=y|ie[dsr]|i[sz][aeimt]|ic(?:s|al|ally)?$)", "", "regular"),  # carries
    _Rule(r"(s|x|z|ch|sh)\^s$", r"\1es", "regular"),
    _Rule(rf"(?<=.{_C})y\^(?=[aeou]|(?:ly|ness|ful|fully|less|ment|hood)s?$)", "i", "regular"),
    _Rule(r"(?<=ic)\^ly$", "ally", "regular"),  # basically
    _Rule(r"(?<=[ai]b)le\^(?=ly$)", "", "regular"),  # reasonably
    _Rule(r"(?<=[ai]b)le\^(?=it(?:y|ies)$)", "il", "regular"),  # liability
    _Rule(r"(?<![aeo])e\^(?=e)|e\^(?=e(?:[dnrs]|rs|st)$)|i\^(?=if)", "", "regular"),
    _Rule(r"(?<=a)\^e(?=ns?$)", "", "regular"),  # Russian
    # The e stays where it keeps a c or a g soft, as in noticeable.
    _Rule(r"(?<=.[^aeoy])e\^(?=[iy])|(?<=.[^aeiocgy])e\^(?=[aou])", "", "regular"),
    _Rule(r"(?<=..)e\^(?=[aeiouy]|(?:ly|ment|ful|th)s?$)", ""),  # practicable, truly, argument
    _Rule(rf"({_SHORT_END})\^(?=[aeiouy])", r"\1^^"),  # rebellion
    _Rule(rf"({_SHORT_END}|[iu][ae]l)\^(?=(?:ed|ings?|est|ers?)$)", r"\1^^", "sure"),  # dialled
    _Rule(r"(?<=[aeiou])([sz])\^s$", r"\1\1es"),  # quizzes
    _Rule(rf"(?<={_C})y\^(?=[a-z])", "i"),  # burial, worrisome
    _Rule(rf"(?<={_C})y\^(?=[aeiou])(?!ing|ish)", ""),  # analogous, historian
    _Rule(r"(?<=[aeiou])c\^(?=[eiy])", "ck"),  # trafficking
    _Rule(r"(?<=o)\^s$", "es"),  # heroes
    _Rule(r"(?<=..)is\^s$", "es"),  # analyses
    _Rule(r"ay\^ed$", "aid"),  # paid
    _Rule(r"ay\^(?=ly$)", "ai"),  # daily
    _Rule(r"le\^(?=ly$)|(?<=l)l\^(?=l|ful|ment)", ""),  # simply, fully, instalment
    _Rule(r"our\^(?=[aeiou])", "or"),  # humorous
    _Rule(r"te?\^(?=c(?:y|ies)$)", ""),  # privacy, frequency
    _Rule(rf"(?<={_C})[eo]r\^(?=ance|ess|ous|y$|r)(?:r(?=y))?", "r"),  # entrance, actress
    _Rule(r"([aiou])\^\1(?=.)", r"\1"),  # radiology
    _Rule(r"([dt])e\^(?=en$)", r"\1\1"),  # ridden
    _Rule(r"e?\^a(?=b(?:le|ly|ility)$)", "i", "last resort"),  # defensible
    _Rule(r"e?\^a?(?=ry$)", "o", "last resort"),  # advisory
    _Rule(r"e?\^(?=t(?:ory|ive|ion))", "a", "last resort"),  # accusatory
    _Rule(r"ic\^(?=ic)|al\^(?=olog)", "", "last resort"),  # historical
    _Rule(r"fe?\^s$", "ves", "last resort"),  # wives
]
_COMPILED = [(re.compile(rule.pattern), rule) for rule in _RULES]
_HANDICAPS = {"sure": -100, "last resort": 100}


def with_suffix(word: str, suffix: str) -> str:
    """Both are letters, and the suffix is in lower case. The result is in lower case."""
    stem = word.lower()
    plain = stem + suffix
    if len(word) < 2 or not suffix:
        return plain
    offers = [
        (_spelt(spelling), rule.standing)
        for pattern, rule in _COMPILED
        for spelling, is_changed in [pattern.subn(rule.spelling, f"{stem}^{suffix}", 1)]
        if is_changed
    ]
    offers.append((plain, "regular"))
    ranked = [
        (level + _HANDICAPS.get(standing, 0), place, spelling)
        for place, (spelling, standing) in enumerate(offers)
        if (level := word_list().level_of(spelling))
    ]
    if ranked:
        return _FIXED.get(best := min(ranked)[-1], best)
    if suffix == "s" and word[0].isupper() and stem.endswith("y"):
        return plain  # A name keeps its spelling, as in the Kennedys.
    if suffix[0] in "aeiouy" and _doubles(stem, suffix):
        return stem + stem[-1] + suffix
    return next(spelling for spelling, standing in offers if standing == "regular")


def _spelt(marked: str) -> str:
    """^^ stands for the letter before it, doubled."""
    return re.sub(r"(.)\^\^", r"\1\1", marked).replace("^", "")


def _doubles(stem: str, suffix: str) -> bool:
    """For a word that is not listed. A long one doubles its last letter if its other forms do."""
    if _ONE_SYLLABLE.fullmatch(stem) or _BRITISH_L.search(f"{stem}^{suffix}"):
        return True
    is_short = re.search(f"{_SHORT_END}$", stem) and _NATIVE_SUFFIX.fullmatch(suffix)
    return bool(is_short and word_list().level_of(f"{stem}{stem[-1]}ing"))


class _WordList:
    """Sorted lines of a word, a space and its SCOWL level. They are searched as they lie."""

    def __init__(self) -> None:
        self._lines = lzma.decompress(asset(WORD_LIST).read_bytes())

    def level_of(self, word: str) -> int:
        """From 10 for the commonest words, or 0 for one that is not listed."""
        wanted = f"{word} ".encode()
        line = self._line_at(bisect_left(range(len(self._lines)), wanted, key=self._line_at))
        return int(line[len(wanted) :]) if line.startswith(wanted) else 0

    def _line_at(self, offset: int) -> bytes:
        start = self._lines.rfind(b"\n", 0, offset) + 1
        return self._lines[start : self._lines.find(b"\n", offset)]


@cache
def word_list() -> _WordList:
    return _WordList()

"""Proposes an outline for each English name or term of a case.

The outline is a word's first syllable, as English steno writes it, with the star and -DZ. Where
that is taken, a later word's is tried, and then a second stroke is added.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import count

from cantosteno.lexicon.layout import STANDARD_LAYOUT
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import DIGIT_KEYS, Stroke
from cantosteno.text import without_accents

_STARTS = """b=PW c=K d=TK f=TP g=TKPW h=H j=SKWR k=K l=HR m=PH n=TPH p=P q=KW r=R s=S t=T v=SR
    w=W x=KP y=KWR z=STKPW chr=KR ph=TP kn=TPH wr=R ng=TPH ts=KH sz=S"""
_VOWELS = """a=A e=E i=EU o=O u=U y=EU ai=AEU ay=AEU ei=AEU ey=AEU ee=AOE ea=AOE ie=AOE oa=OE oe=OE
    oo=AO ou=OU ow=OU au=AU aw=AU oi=OEU oy=OEU eu=AOU ew=AOU ue=AOU ui=AOU"""
_ENDS = """b=-B c=-BG f=-F g=-G j=-PBLG k=-BG l=-L m=-PL n=-PB p=-P q=-BG r=-R s=-S t=-T v=-F
    x=-BGS ch=-FP sh=-RB ph=-F gh= dg=-PBLG"""
_SYLLABLE = re.compile(
    r"(?P<start>(?:qu|y(?=[aeiou])|[^aeiouy])*)(?P<vowel>[aeiouy]+(?:w(?![aeiou]))?)"
    r"(?P<end>[^aeiouy]*?)(?=(?P<next>[^aeiouy]?)[aeiouy]|$)"
)
# These start too many names to tell one from another.
_UNTELLING = frozenset("mr mrs ms miss madam dr sir the of and v r re hksar".split())
_FIRST_MARK, _LATER_MARK = frozenset({"*", "-D", "-Z"}), frozenset({"-D", "-Z"})


def propose(
    names: Iterable[str], earlier: Mapping[str, str], theory: Theory, speakers: Set[str]
) -> dict[str, str]:
    """An outline in the standard keys for each name that has Latin letters.

    A name keeps its `earlier` outline, since the reporter may have learnt it.
    """

    def is_free(stroke: Stroke) -> bool:
        chord = theory.layout.chord(stroke)
        is_used = chord in theory.entries or theory.layout.format(chord) in speakers
        # A misstruck seal must stay raw steno, so that readers wait.
        return not (is_used or theory.restrictions_near(chord))

    def can_be_written(outline: str) -> bool:
        strokes = [*map(STANDARD_LAYOUT.parse, outline.split("/"))]
        first = theory.layout.chord(strokes[0])
        ends_a_sentence = theory.without_sign(first) and theory.meaning(first)
        return not ends_a_sentence and all(map(is_free, strokes))

    english = [name for name in dict.fromkeys(names) if _words_of(name)]
    outlines = {n: earlier[n] for n in english if n in earlier and can_be_written(earlier[n])}
    taken = {*earlier.values()}
    for name in english:
        if name not in outlines:
            choices = ("/".join(map(str, strokes)) for strokes in _choices(_words_of(name)))
            outlines[name] = next(o for o in choices if o not in taken and can_be_written(o))
            taken.add(outlines[name])
    return {name: outlines[name] for name in english}


def _words_of(name: str) -> list[str]:
    words = re.findall("[a-z]+", re.sub("['’]", "", without_accents(name).lower()))
    return [word for word in words if word not in _UNTELLING] or words


def _choices(words: list[str]) -> Iterator[list[Stroke]]:
    """The best first, and without end."""
    by_word = [_syllables(word) for word in words[:4]]
    firsts = [Stroke(syllables[0] | _FIRST_MARK) for syllables in by_word]
    yield from ([first] for first in firsts)
    for later in [keys for syllables in by_word for keys in syllables][1:]:
        yield [firsts[0], Stroke(later | _LATER_MARK)]
    keys = {digit: key for key, digit in DIGIT_KEYS.items()}
    for number in count(2):
        digits = [Stroke(_FIRST_MARK | {"#", keys[digit]}) for digit in str(number)]
        yield [firsts[0], *digits]
        yield [Stroke(_FIRST_MARK | {"#"}), *digits]  # for when the theory has the first stroke


def _syllables(word: str) -> list[frozenset[str]]:
    """The keys of each, by its spelling. A word with no vowel, such as HSBC, is one syllable."""
    syllables = [
        _keys(found["start"], _STARTS)
        | _keys(found["vowel"], _VOWELS, most=1)
        | _keys(found["end"] or found["next"] or "", _ENDS)
        for found in _SYLLABLE.finditer(re.sub("c(?=[eiy])", "s", word))
    ]
    return syllables or [_keys(word[0], _STARTS) | _keys(word[1:], _ENDS, most=1)]


def _keys(letters: str, table: str, most: int = 3) -> frozenset[str]:
    chords = dict(pair.split("=") for pair in table.split())
    spellings = re.findall("|".join(sorted(chords, key=len, reverse=True)), letters)[:most]
    return frozenset(k for s in spellings if chords[s] for k in Stroke.parse(chords[s]).keys)

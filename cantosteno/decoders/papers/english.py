"""Finds the names and terms that a case's papers have in Latin letters."""

import re
from collections.abc import Iterator
from typing import Literal

FindingKind = Literal["name", "place", "company", "term"]

_ENDINGS: dict[FindingKind, frozenset[str]] = {
    "company": frozenset("ltd limited company co bank inc group holdings corporation".split()),
    "place": frozenset(
        """road street avenue lane estate building house tower centre plaza garden gardens mansion
        mansions hotel hospital station bay park village chuen tsuen kok tsui island""".split()
    ),
}
_RANKS = """mr mrs ms miss madam dr detective senior chief inspector sergeant constable
superintendent judge justice magistrate"""
# Any paper may have these with a capital, so they are no part of a person's name.
_USUAL = frozenset(
    """the a an i on in at no of and to by for he she it we they this that yours under contrary
    january february march april june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday hong kong kowloon new territories hk
    special administrative region district high court criminal case charge sheet statement
    particulars offence offences summary facts ordinance cap section defendant witness exhibit
    public prosecutor prosecution department police restricted confidential page flat room block
    floor name date""".split()
    + _RANKS.split()
)
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]"
_CAPITALS = "".join(c for c in map(chr, range(0x1F00)) if c.isupper() and re.match(_LETTER, c))
_CAPITALISED = rf"[{_CAPITALS}]{_LETTER}*(?:['’-]{_LETTER}+)*"
_PARTICLES = ("bin", "binti", "de", "dela", "van")
_JOINT = rf" (?:(?:&|of|{'|'.join(_PARTICLES)}) )?|(?<=Co|CO)\.?,? (?=L(?i:td|imited))"
_LATIN = re.compile(
    rf"(?<!{_LETTER}|\d){_CAPITALISED}(?:(?:{_JOINT}){_CAPITALISED})*(?!{_LETTER}|\d)"
)
_TITLE = re.compile(rf"(?:\b(?=[A-Z])(?i:{'|'.join(_RANKS.split())})\b\.? ?)+")
_MIXED = re.compile(r"(?<![A-Za-z])[A-Z][a-z]*[仔哥姐叔粉場]|阿[A-Z][a-z]*")


def find_in_letters(text: str) -> Iterator[tuple[FindingKind, str]]:
    """A capital that only starts a sentence or a heading shows nothing."""
    ordinary = set(re.findall(r"(?<![\w-])[a-z]+\b", text)).difference(_PARTICLES) | _USUAL
    yield from (("term", phrase) for phrase in _MIXED.findall(text))
    for found in _LATIN.finditer(text := _TITLE.sub("\t", _MIXED.sub("。", text))):
        before, words = text[max(0, found.start() - 2) : found.start()], found[0].split()
        is_titled, opens = before.endswith("\t"), bool(re.search(r"^$|\n$|[.?!:)] $", before))
        while words and (words[0].islower() or (opens and words[0].lower() in ordinary)):
            del words[0]
        phrase, plain = " ".join(words), [word.lower() for word in words]
        if len(phrase) < 2 or _USUAL.issuperset(word for word in plain if len(word) > 1):
            continue
        if kind := next((k for k, ends in _ENDINGS.items() if plain[-1] in ends), None):
            yield from [(kind, phrase)] if len(words) > 1 else []
        elif is_titled or (1 < len(words) <= 4 and ordinary.isdisjoint(plain)):
            yield "name", phrase
        elif not ordinary.issuperset(plain) and (len(words) > 1 or phrase.isupper() or not opens):
            yield "term", phrase

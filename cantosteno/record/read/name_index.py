"""Finds the forms of many orders in a text at once, and settles which of them wins an overlap."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count, groupby
from typing import NamedTuple

from cantosteno.lexicon.name_characters import sounds_of
from cantosteno.lexicon.name_forms import Form
from cantosteno.record.read.name_context import CONTEXT, Context
from cantosteno.record.read.name_form_patterns import patterns_of
from cantosteno.record.read.name_judging import Fit, Judge, NameMatch
from cantosteno.record.read.name_patterns import (
    UNREAD,
    Pattern,
    PatternPlace,
    Walk,
    is_inside_word,
    is_plain,
    past_pause,
)

_MOST_PAIRS = 200_000
_ANY = "丂"  # stands for every plain character, since no name has it


class _Entry(NamedTuple):
    order: int
    pattern: Pattern
    reach: int


class _Starts(dict[str, list[_Entry]]):
    """The patterns that may start at each folded character, worked out when it is first met."""

    def __init__(self) -> None:
        self.by_key: defaultdict[str, list[_Entry]] = defaultdict(list)
        self.with_wildcard: dict[str, list[_Entry]] = {}  # as their second place

    def __missing__(self, character: str) -> list[_Entry]:
        entries = [*self.by_key.get(character, ())]
        for sound in sorted(sounds_of(character).every):
            entries += self.by_key.get(f"/{sound}", ())
        entries = [*dict.fromkeys(entries)]
        self.with_wildcard[character] = [e for e in entries if _second(e).takes == "any character"]
        return self.setdefault(character, entries)

    def by_second(self, pair: str) -> list[_Entry]:
        """Those without a wildcard that a quick look at a plain second character leaves."""
        first, second = pair[0], pair[1]
        sounds = sounds_of(second).every
        return [
            entry
            for entry in self[first]
            if (place := _second(entry)).takes != "any character"
            and (
                second == first
                or not sounds.isdisjoint(place.sounds)
                or second in "".join(place.spellings + entry.pattern.places[0].spellings)
                or len(entry.pattern.places) == 1
            )
        ]


class NameIndex:
    """Given each order's forms. A match names an order by its place among them."""

    def __init__(self, orders: Iterable[tuple[Form, ...]]) -> None:
        self._starts = _Starts()
        self._by_pair: dict[str, tuple[_Entry, ...]] = {}
        self.reach = 0  # Text further than this from a character cannot affect it.
        for order, forms in enumerate(orders):
            keyed, reach = _keyed_entries(order, forms)
            self.reach = max(self.reach, reach + CONTEXT)
            for key, entries in keyed.items():
                self._starts.by_key[key] += entries

    def matches(self, text: str, listed: Sequence[str] = ()) -> Iterator[NameMatch]:
        """All of them, overlapping ones too."""
        judge, folded = Judge(context := Context(text, listed)), context.folded
        for start, (order, pattern, reach) in self._candidates(folded):
            spans = Walk(pattern, folded, start, reach).spans
            if spans and (match := judge.match(order, pattern, start, spans)):
                yield match

    def unfinished_from(self, text: str) -> int | None:
        """Where an ending starts that more text could turn into a match."""
        judge, folded, offsets = Judge(context := Context(text)), context.folded, []
        for start, (_, pattern, reach) in self._candidates(folded):
            walk = Walk(pattern, folded, start, reach)
            if judge.may_become_name(pattern, walk.spans) if walk.spans else walk.is_open:
                # 阿 or Ms gives nothing away, so only what follows it waits.
                offsets.append(_past_title(folded, start) if pattern.before else start)
        return min((offset for offset in offsets if offset < len(text)), default=None)

    def _candidates(self, folded: str) -> Iterator[tuple[int, _Entry]]:
        """The patterns that the first two characters at each offset do not rule out."""
        for start in compress(count(), map(self._starts.__getitem__, folded)):
            if folded[start] <= "z" and is_inside_word(folded, start):
                continue
            pair = folded[start : start + 2]
            if not pair[-1].isalnum() and pair[-1] != UNREAD:
                second = past_pause(folded, start + 1)
                if UNREAD not in folded[start:second]:
                    pair = f"{pair[0]} {folded[second : second + 1]}"
            if (entries := self._by_pair.get(pair)) is None:
                entries = self._learn(pair)
            if self._starts.with_wildcard[pair[0]] and is_plain(pair[1:]):
                # Where the second character may be anything, the third is the one that decides.
                outer = f"{pair[0]}{_ANY}{folded[start + 2 : start + 3]:1}"
                if (more := self._by_pair.get(outer)) is None:
                    more = self._learn(outer)
                entries += more
            for entry in entries:
                yield start, entry

    def _learn(self, pair: str) -> tuple[_Entry, ...]:
        if len(self._by_pair) >= _MOST_PAIRS:
            self._by_pair.clear()
        possible = self._starts[pair[0]]
        if pair[1:2] == _ANY and len(pair) == 3:
            possible = self._starts.with_wildcard[pair[0]]
        elif is_plain(pair[1:]):
            possible = self._starts.by_second(pair)
        walks = ((e, Walk(e.pattern, pair, 0, e.reach)) for e in possible)
        entries = self._by_pair[pair] = tuple(e for e, walk in walks if walk.is_open or walk.spans)
        return entries


def without_overlaps(matches: Iterable[NameMatch], text: str) -> list[NameMatch]:
    """In the order of the text. Orders that fit the same span equally well share one match."""
    kept: list[NameMatch] = []
    cluster: list[NameMatch] = []
    end = 0
    for match in sorted(matches, key=lambda match: match.start):
        if match.start >= end:
            kept += _settled(cluster, text)
            cluster = []
        cluster.append(match)
        end = max(end, match.end)
    return kept + _settled(cluster, text)


def _settled(cluster: list[NameMatch], text: str) -> list[NameMatch]:
    if len(cluster) < 2:
        return cluster
    names = {(match.start, match.end) for match in cluster if match.fit <= Fit.NAME_BY_SOUND}

    def precedence(match: NameMatch) -> tuple[int, int, int]:
        return match.fit, match.start, -match.end

    def is_in_longer_name(match: NameMatch) -> bool:
        others = names - {(match.start, match.end)}
        return any(start <= match.start and match.end <= end for start, end in others)

    taken: set[int] = set()
    kept, losers = [], []
    ranked = sorted((match for match in cluster if not is_in_longer_name(match)), key=precedence)
    for _, group in groupby(ranked, precedence):
        equals = [*group]
        forms = {order: form for each in reversed(equals) for order, form in each.forms.items()}
        match = equals[0]._replace(forms={order: forms[order] for order in sorted(forms)})
        if taken.isdisjoint(offsets := range(match.start, match.end)):
            taken.update(offsets)
            kept.append(match)
        elif match.fit <= Fit.FORM:
            losers.append(match)
    for match in losers:  # What is left of one could still give a name away.
        for is_taken, run in groupby(range(match.start, match.end), taken.__contains__):
            if not is_taken and (rest := [at for at in run if text[at].isalnum()]):
                kept.append(match._replace(start=rest[0], end=rest[-1] + 1))
        taken.update(range(match.start, match.end))
    return sorted(kept, key=lambda match: match.start)


def _second(entry: _Entry) -> PatternPlace:
    places = entry.pattern.places
    return places[min(1, len(places) - 1)]


def _past_title(folded: str, start: int) -> int:
    end = start + 1
    while is_inside_word(folded, end):
        end += 1
    return past_pause(folded, end)


@lru_cache(4096)
def _keyed_entries(order: int, forms: tuple[Form, ...]) -> tuple[dict[str, list[_Entry]], int]:
    """By the first letter, character or /sound of each pattern, and the longest reach."""
    keyed: defaultdict[str, list[_Entry]] = defaultdict(list)
    patterns = _patterns(forms)
    for pattern, reach in patterns:
        first = pattern.places[0]
        keys = {spelling[0] for spelling in first.spellings} | {f"/{s}" for s in first.sounds}
        for key in [UNREAD] if first.takes == "unread" else keys:
            keyed[key].append(_Entry(order, pattern, reach))
    return keyed, max((reach for _, reach in patterns), default=0)


@lru_cache(4096)
def _patterns(forms: tuple[Form, ...]) -> list[tuple[Pattern, int]]:
    """Kept apart from the entries, since lifting an order renumbers all the later ones."""
    return [(pattern, pattern.reach) for form in forms for pattern in patterns_of(form)]

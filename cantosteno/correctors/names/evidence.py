"""The evidence that a character which a corrector would change is part of a name.

Every short span around it might be the name. A span is described by how it is spelt, by how
well some well-known name would fit in its place, and by what words the change would make.
"""

import re
from functools import cache
from math import log10
from typing import NamedTuple, get_args

import numpy as np

from cantosteno.correctors.names.lists import NameLists, Part
from cantosteno.correctors.scripts import comparable, to_traditional
from cantosteno.correctors.weights import Float32s
from cantosteno.decoders.model import Model
from cantosteno.lexicon.naming.titles import USUAL_TITLES
from cantosteno.lexicon.symbols import to_symbols
from cantosteno.lexicon.words import is_common_word, is_word
from cantosteno.text import is_han

LONGEST_NAME = 7
REACH = LONGEST_NAME + 3  # characters that are read on each side
DOTS = tuple("·‧•・．")  # between the parts of a foreign name
_AHEAD = 2  # characters after a span that must fit too
_PEOPLE = ("佢", "他", "陳", "李", "陳先生", "李小龍")
_STAND_INS = (*_PEOPLE, "香港", "旺角", "彌敦道")
_UNLISTED = 0.03  # the share of a part's characters that are spelt like any other text
_ANYWHERE, _SURNAME, _GIVEN, _FOREIGN, _STEM, _ENDING = range(6)  # in a character's description

_TITLES = tuple(comparable(title) for title in USUAL_TITLES if len(title) > 1)
_CUES_BEFORE = (
    re.compile("(?:叫做?|名[为是系]?|称)[「『“:：]?$"),
    re.compile("姓$"),
    re.compile("[喺在去到往住于自从由经回返近至]$"),
    re.compile("[人者主员长官师生友事子女妻夫犯]$"),
    re.compile("[省市县区镇乡]$"),
    re.compile(f"[{''.join(DOTS)}]$"),
)
_CUES_AFTER = (
    re.compile("|".join(_TITLES)),
    re.compile("[生太姐姨婶婆伯叔哥仔]|[Ss]ir"),
    re.compile("[说话讲称指问答]|表示|供称"),
    re.compile(r"[\d一二三四五六七八九十]+[号座楼期巷]|附近|一带"),
    re.compile("|".join(DOTS)),
)


class Doubt(NamedTuple):
    """A stretch of a line as it was written and as it would be, and the changed place."""

    written: str
    mended: str
    place: int

    @staticmethod
    def around(written: str, mended: str, place: int) -> "Doubt":
        near = slice(max(0, place - REACH), place + REACH + 1)
        return Doubt(written[near], mended[near], place - near.start)

    def spans(self) -> list[range]:
        start = end = self.place
        while start and is_han(self.written[start - 1]):
            start -= 1
        while end < len(self.written) and (end == self.place or is_han(self.written[end])):
            end += 1
        return [
            range(first, stop)
            for first in range(start, self.place + 1)
            for stop in range(self.place + 1, min(end, first + LONGEST_NAME) + 1)
        ]


class _Reading(NamedTuple):
    """One of a doubt's two texts."""

    plain: str  # for looking up in the lists
    symbols: list[str]  # for the language model, by character
    scores: list[float]  # the language model's, for each character
    words: list[tuple[int, int, bool]]  # each one's start and end, and whether it is common


class Evidence:
    def __init__(self, model: Model, lists: NameLists) -> None:
        self._ngrams, self._style, self._lists = model.ngrams, model.style, lists
        self._totals = {part: sum(counts.values()) for part, counts in lists.counts.items()}
        self._after_stand_ins = [self._ngrams.advance(self._ngrams.start(), s) for s in _STAND_INS]
        self._character = cache(self._describe_character)
        self._symbol = cache(to_symbols)

    def of(self, doubt: Doubt, spans: list[range]) -> Float32s:
        """A row for each span."""
        written, mended, place = self._read(doubt.written), self._read(doubt.mended), doubt.place
        starts, ends = np.array([(span.start, span.stop) for span in spans]).T
        lengths, ahead = ends - starts, np.minimum(ends + _AHEAD, len(doubt.written))
        opening = np.array([self._opening(mended, at) for at in range(starts[0], place + 1)])
        closing = np.array([self._closing(mended, at) for at in range(place + 1, ends.max() + 1)])
        opening, closing = opening[starts - starts[0]], closing[ends - place - 1]
        fits = opening[:, : len(_STAND_INS)] + closing[:, : len(_STAND_INS)]
        as_person, as_place = fits[:, : len(_PEOPLE)].max(1), fits[:, len(_PEOPLE) :].max(1)
        totals = np.cumsum([0.0, *mended.scores])
        as_mended = totals[ahead] - totals[starts]

        whole = [sum(mended.scores) - sum(written.scores)]
        columns = [opening, closing, lengths[:, None] == np.arange(1, LONGEST_NAME + 1)]
        columns += [starts == place, ends == place + 1, as_mended]
        for reading in written, mended:
            parts = np.array([*map(self._character, reading.plain)])
            sums = np.vstack([0 * parts[0], parts.cumsum(0)])
            inside, first, last = sums[ends] - sums[starts], parts[starts], parts[ends - 1]
            listed = np.array([self._listed(reading.plain[s.start : s.stop]) for s in spans])
            spelt = [
                as_person + first[:, _SURNAME] + inside[:, _GIVEN] - first[:, _GIVEN],
                as_person + inside[:, _FOREIGN],
                as_place + inside[:, _STEM] - last[:, _STEM] + last[:, _ENDING],
            ]
            gains = parts[:, [_GIVEN, _FOREIGN, _STEM]] - parts[:, [_ANYWHERE]]
            least = [gains[s.start : s.stop].min(0) for s in spans]
            columns += [first, last, inside / lengths[:, None], np.array(least), listed]
            columns += [each - as_mended for each in spelt]
            columns.append(np.array([_words_at(reading, span, place) for span in spans]))
            whole += parts[place].tolist()
            whole += [*reading.scores, 0.0, 0.0][place : place + 3]
        columns.append(np.tile(whole, (len(spans), 1)))
        return np.column_stack(columns).astype(np.float32)

    def _read(self, text: str) -> _Reading:
        known = self._style.respell(to_traditional(text))
        symbols, scores, state = [*map(self._symbol, known)], [], self._ngrams.start()
        for symbol in symbols:
            scores += self._ngrams.score([state], [symbol])
            state = self._ngrams.advance(state, symbol)
        words = [
            (start, end, is_common_word(known[start:end]))
            for start in range(len(text))
            for end in range(start + 2, min(len(text), start + 4) + 1)
            if is_word(known[start:end])
        ]
        return _Reading(comparable(text), symbols, scores, words)

    def _opening(self, reading: _Reading, start: int) -> list[float]:
        """How well a name would start here."""
        before = "".join(reading.symbols[max(0, start - 4) : start])
        state = self._ngrams.advance(self._ngrams.start(), before)
        # Only the first character counts, or a stand-in that is long would seem unlikely.
        fits = self._ngrams.score([state], [each[0] for each in _STAND_INS])
        cues = (bool(cue.search(reading.plain, 0, start)) for cue in _CUES_BEFORE)
        return [*fits, *cues, not is_han(before[-1:])]

    def _closing(self, reading: _Reading, end: int) -> list[float]:
        """How well a name would end here."""
        after = "".join(reading.symbols[end : end + _AHEAD])
        fits = self._ngrams.score(self._after_stand_ins, [after])
        cues = (bool(cue.match(reading.plain, end)) for cue in _CUES_AFTER)
        return [*fits, *cues, self._ngrams.score_alone(after), not is_han(after[:1])]

    def _describe_character(self, character: str) -> list[float]:
        """Its log probability in any text, and then in each part of a name."""
        usual = max(self._ngrams.score_alone(self._symbol(to_traditional(character))), -7.0)
        floor = _UNLISTED * 10**usual + 1e-7
        return [usual, *(log10(self._share(part, character) + floor) for part in get_args(Part))]

    def _listed(self, name: str) -> list[float]:
        places, is_long = self._lists.places, len(name) > 2
        return [
            name in places,
            name[:-1] in places,
            log10(1e-5 + is_long * self._share("ending", name[-2:])),
            is_long and name[:2] in self._lists.counts["surname"],
            log10(1e-5 + self._share("surname", name[1:2])),  # A wife may use both surnames.
            name[0] in "阿亚",
            name[0] in "小老大",
            name[-1] in "仔哥姐叔伯姨婶婆妹",
        ]

    def _share(self, part: Part, text: str) -> float:
        return self._lists.counts[part].get(text, 0) / self._totals[part]


def _words_at(reading: _Reading, span: range, place: int) -> list[bool]:
    """How the dictionary's words lie over the span. Each answer is given for common words too."""
    found = [False] * 14
    for start, end, is_common in reading.words:
        if end > span.start and start < span.stop:
            is_changed, is_over = start <= place < end, start < span.start or end > span.stop
            answers = (
                is_changed,
                is_changed and end - start > 2,
                is_changed and is_over,
                start < span.start,
                end > span.stop,
                start == span.start and end == span.stop,
                not is_changed and not is_over,
            )
            for number, answer in enumerate(answers):
                if answer:
                    found[number] = True
                    found[number + 7] |= is_common
    return found

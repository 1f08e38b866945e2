"""The default spacing: the network's odds, weighed with the language model, words and names."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from cantosteno.correctors.edits import SuggestedEdit
from cantosteno.correctors.korean.language import CONTEXT, SPACE, framed, looks_careful
from cantosteno.correctors.korean.lexicon import Lexicon
from cantosteno.correctors.korean.names import LONGEST_NAME, ROLE, TITLE, NameRecogniser
from cantosteno.correctors.korean.particles import PARTICLES
from cantosteno.correctors.korean.spacing import GapChange, Spacing
from cantosteno.correctors.korean.spelling.familiar import without_familiar_mistakes
from cantosteno.lexicon.ngrams import NgramScorer

# Article 47 of the spelling rules lets an auxiliary verb be joined or not, so the writer decides.
EITHER_WAY = re.compile(
    "[아어여해워와봐줘려겨켜쳐져혀펴러라돼써내꿔춰눠빠퍼]"
    "(?=[주줘줬줄준줍봐봤본볼봅놓둔둘둬뒀낸낼냈]|드[리려릴립렸린]"
    "|보[고는니면세았기지자려다아게시겠도라셨십신실길죠]|버[리려렸린릴립]"
    "|두[고는었세면기어]|내[고는었기지다며려]|있)"
    "|[볼할을](?=만[하한해합했함]|뻔[하한했])|.(?=(?:듯|척)[하한해합했])"
)

_LEAST_ODDS, _SURE_ODDS = -2.5, 7.0  # Outside these, the language model is not asked.
_MODEL_WEIGHT, _MOST_FROM_MODEL = 1.2, 4.0
_JOINING = 1.0  # the log odds at which a typed space is removed
_AGAINST_CARE, _AGAINST_A_CHOICE = 4.5, 9.0  # the log odds needed in a careful line
_AGAINST_A_RULE = 2.0
# A dependent noun, a verb after an ending, and any word after a particle must stand apart.
_APART_BY_RULE = re.compile(
    ". (?:[것거건게걸수때데뿐듯줄중후간등개번명있없않]|가지|만큼|대로|동안|정도|이상|경우)"
    "|[은는을를에와과의고게야지면며로도] "
)
# Here the space tells two meanings apart, or two verbs from a compound of them.
_A_CHOICE = re.compile(
    "[못잘][하해했한할함합]|잘못|[아어여려겨져워러][가간갔오온와왔]|[아어려겨러](?:나[가간갔오온와왔]|들|드[는네]|다[니닌녀녔])"
)
# 잘못했다 admits a wrong, and 잘 못했다 only a lack of skill.
_MEANS_OTHERWISE = re.compile("잘못[하해했한할함합]")
_PARTICLE = "(?:(?:[은는을를]|에서?|으로|보다|처럼|부터|까지|에게|쯤)[은는도의]?|입니다)"
# A particle never stands alone, nor does the 하다 that makes a verb of a foreign word.
_BOUND = re.compile(
    f"(?!보다|은){_PARTICLE}(?![가-힣])|(?<=[A-Za-z])(?:[합됩입]니|[하되][는고여어면지기며])"
)
_UNKNOWN_PIECE = 2.0  # The network would cut a word that it has never met into pieces.
_CUT = 1.0  # the cost of each missing space, against reading the word as a name
_NAME_MARGIN, _NAME_MARGIN_UNSPACED = 1.5, -3.0
_MOST_PIECES = 4
_WORD = re.compile("[가-힣]+")
_REACH = 12  # letters, in looking for a word's edges
_SUFFIX = re.compile(f"{PARTICLES}$|[하해했한할함합되돼됐된될됨됩]|시[키켜켰킨킬킵]")
_BESIDE_A_NAME = re.compile(f"{TITLE}|{ROLE}")
_PHRASE = re.compile("[가-힣]{3,}[은는이가을를]")  # A name does not go on past its particle.
_ROLE = re.compile(ROLE)
_TITLE = re.compile(TITLE)
_SSI = re.compile(f"씨{PARTICLES}")


class WeighedSpacing:
    def __init__(
        self, network: Spacing, model: NgramScorer, lexicon: Lexicon, names: NameRecogniser
    ) -> None:
        self._network, self._model, self._lexicon, self._names = network, model, lexicon, names

    def edits(self, lines: Sequence[str]) -> list[list[SuggestedEdit]]:
        found = zip(lines, self._network.changes(lines, _LEAST_ODDS), strict=True)
        return [self._edits(line, changes) if changes else [] for line, changes in found]

    def _edits(self, line: str, changes: list[GapChange]) -> list[SuggestedEdit]:
        changes = [c for c in self._weighed(line, changes) if c.odds > _JOINING * (c.end > c.start)]
        if (spaces := line.strip().count(" ")) and looks_careful(line):
            faults = [c for c in changes if not self._is_a_term(*_words_beside(line, c))]
            if len(faults) <= min(2, spaces):
                changes = [c for c in faults if c.odds >= self._needed_against_care(line, c)]
        in_names = set(self._gaps_in_names(line, changes))
        return [
            change.as_edit(line)
            for change in changes
            if not (change.start in in_names or self._joins_two_words(line, change))
        ]

    def _weighed(self, line: str, changes: list[GapChange]) -> Iterator[GapChange]:
        """Each is weighed with the others as the network would have them."""
        symbols, is_spaced = [*framed(line)], " " in line.strip()
        for start, end, odds in changes:
            if odds > 0:
                symbols[start : end + 1] = [
                    symbols[start] + SPACE * (start == end),
                    *[""] * (end - start),
                ]
        for start, end, odds in changes:
            sides = line[start - 1] + line[end : end + 3]
            if is_spaced and _MEANS_OTHERWISE.match(sides):
                continue
            if start == end and _BOUND.match(line, start):
                continue
            is_optional = is_spaced and EITHER_WAY.match(sides)
            if not is_optional and (odds < _SURE_ODDS or is_spaced):
                left = "".join(symbols[max(0, start - 10) : start]) + symbols[start][0]
                right = "".join(symbols[end + 1 : end + 11])
                if odds < _SURE_ODDS:
                    before, after = left[-CONTEXT:], right[:CONTEXT]
                    apart, joined = map(
                        self._model.score_piece, (before + SPACE + after, before + after)
                    )
                    lead = max(-_MOST_FROM_MODEL, min(_MOST_FROM_MODEL, apart - joined))
                    odds += _MODEL_WEIGHT * (lead if start == end else -lead)
                if is_spaced and start == end and odds > 0 and self._cuts_a_new_word(left, right):
                    odds -= _UNKNOWN_PIECE
            yield GapChange(start, end, odds)

    def _needed_against_care(self, line: str, change: GapChange) -> float:
        """Articles 49 and 50 of the spelling rules let a name or a term be one word or several."""
        first, second = _words_beside(line, change)
        if change.start < change.end and re.fullmatch(_PARTICLE, second):
            return _JOINING
        if _A_CHOICE.match(first[-1:] + second):
            return _AGAINST_A_CHOICE
        if change.start < change.end:
            return _AGAINST_CARE if not _SUFFIX.match(second) else _AGAINST_A_RULE
        is_ruled = _APART_BY_RULE.match(f"{first[-1:]} {second}") or not (first and second)
        return (
            _AGAINST_A_RULE
            if is_ruled and not self._lexicon.edited(first + second)
            else _AGAINST_CARE
        )

    def _is_a_term(self, first: str, second: str) -> bool:
        """Whether two nouns make one that the dictionary has."""
        left, right, whole = (
            self._lexicon.facts(w).noun_length for w in (first, second, first + second)
        )
        return left == len(first) > 1 and right > 1 and whole > left + 1

    def _joins_two_words(self, line: str, change: GapChange) -> bool:
        """A particle or a verb's ending may join a name, but another name or word may not."""
        if change.start == change.end:
            return False
        first, second = _words_beside(line, change)
        if _SSI.fullmatch(second):
            return True
        if _SUFFIX.match(second) or self._lexicon.edited(first + second):
            return False
        if len(first) == len(second) == 1:  # Most pairs of syllables make some rare noun: 위 각.
            return True
        if self._lexicon.facts(first + second).is_known:
            return False
        return any(self._names.lead("", w, w, " ").score > -_NAME_MARGIN for w in (first, second))

    def _cuts_a_new_word(self, left: str, right: str) -> bool:
        first, second = _WORD.match(left[::-1]), _WORD.match(right)
        if not (first and second):
            return False
        facts = self._lexicon.facts
        return not (facts(first[0][::-1]).is_known and facts(second[0]).is_known)

    def _gaps_in_names(self, line: str, changes: list[GapChange]) -> Iterator[int]:
        if not changes:
            return
        words = [*_WORD.finditer(line)]
        margin = _NAME_MARGIN if " " in line.strip() else _NAME_MARGIN_UNSPACED
        owners = {
            place: n
            for n, word in enumerate(words)
            for place in range(word.start() + 1, word.end())
        }
        cuts = (change.start for change in changes if change.start in owners)
        for owner, places in groupby(cuts, owners.__getitem__):
            word = words[owner]
            edges = [word.start(), *places, word.end()]
            for first, last in _runs_to_try(line, edges):
                start, end = edges[first], edges[last]
                before, after = line[max(0, start - 8) : start], line[end : end + 10]
                before, after = before + " " * (first > 0), " " * (end < word.end()) + after
                pieces = " ".join(line[a:b] for a, b in pairwise(edges[first : last + 1]))
                pieces = without_familiar_mistakes(pieces)
                lead, length = self._names.lead(before, line[start:end], pieces, after)
                if lead + _CUT * (last - first - 1) > -margin:
                    yield from range(start + 1, start + length)


def _words_beside(line: str, change: GapChange) -> tuple[str, str]:
    first = _WORD.match(line[max(0, change.start - _REACH) : change.start][::-1])
    second = _WORD.match(line, change.end, change.end + _REACH)
    return first[0][::-1] if first else "", second[0] if second else ""


def _runs_to_try(line: str, edges: list[int]) -> Iterator[tuple[int, int]]:
    """Of the pieces of a word: all of them, and those after a role or before a title."""
    count, roles = len(edges) - 1, set[int]()
    if count > 2 and _BESIDE_A_NAME.search(line, edges[0], edges[-1]):
        roles = {n for n, piece in enumerate(pairwise(edges)) if _ROLE.fullmatch(line, *piece)}
        for first in set(range(count)) - roles:
            for last in range(first + 2, min(count, first + _MOST_PIECES) + 1):
                if last - 1 in roles or _PHRASE.fullmatch(line, edges[last - 2], edges[last - 1]):
                    break
                if first - 1 in roles or _TITLE.match(line, edges[last], edges[-1]):
                    yield first, last
    if edges[-1] - edges[0] <= LONGEST_NAME + 3 and 0 not in roles:
        yield 0, count

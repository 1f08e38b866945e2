"""Keeps the counts of a hearing's own text in step with that text, for the whole trial."""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

from cantosteno.decoders.sources.case_text import CountedText
from cantosteno.hearing.tail import LONGEST_SENTENCE, ends_a_sentence, fixed_unit
from cantosteno.lexicon.meanings import Sealing
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.symbols import BREAK, to_symbols
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ID_STEP, Token

_PASSAGE = 128 * ID_STEP  # the ids that are read together
_READ_ON_OPENING = 24  # passages
_MOST_FORGOTTEN = 64  # To forget more, it is quicker to forget all and read the rest again.


class OwnText:
    """A sentence counts once it has ended, or the second look at it would be swayed by itself.

    `secrecy_of` gives None for a token that may teach nothing.
    """

    def __init__(
        self,
        transcript: Transcript,
        texts: Mapping[Sealing, CountedText],
        style: HouseStyle,
        secrecy_of: Callable[[Token], Sealing | None],
    ) -> None:
        self._transcript, self._texts = transcript, texts
        self._style, self._secrecy_of = style, secrecy_of
        self._through = self._settled = transcript.settled_through  # ids
        self._unread: dict[int, None] = {}  # passages' numbers; the last is read first
        self._start_again()
        self.read(_READ_ON_OPENING)

    @property
    def is_behind(self) -> bool:
        return bool(self._unread)

    def note(self, touched: Iterable[int]) -> None:
        """These tokens have changed, and others may have settled."""
        last_of = {i // _PASSAGE: i for i in sorted(touched) if i <= self._through}
        self._queue(sorted({*last_of, *map(self._passage_after, last_of.values())}))
        transcript, read = self._transcript, self._through
        if transcript.settled_through > self._settled:
            newly = transcript.tokens.between(self._settled + 1, transcript.settled_through + 1)
            for before, token in pairwise([*transcript.before(self._settled + 1, 1), *newly]):
                if ends_a_sentence(token) or self._secrecy_of(before) != self._secrecy_of(token):
                    self._through = token.id
            self._settled = transcript.settled_through
            self._through = max(self._through, self._settled - LONGEST_SENTENCE * ID_STEP)
        if self._through > read:
            self._queue(range(read // _PASSAGE, self._through // _PASSAGE + 1))

    def forget(self, first: int, last: int) -> None:
        """At once, since who may read these tokens has changed."""
        numbers = range(first // _PASSAGE, self._passage_after(min(last, self._through)) + 1)
        if len(numbers) > _MOST_FORGOTTEN:
            self._start_again()
            return
        for number in numbers:
            for text in self._texts.values():
                text.put(number, "")
        self._queue(numbers)

    def read(self, most: int = 1) -> None:
        """Every stroke waits for this, so it takes one passage unless it is told otherwise."""
        for _ in range(min(most, len(self._unread))):
            number, _ = self._unread.popitem()
            start, end = number * _PASSAGE, min((number + 1) * _PASSAGE, self._through + 1)
            tokens = self._transcript.tokens.between(start, end) if start < end else ()
            said, before = self._said(tokens), self._said(self._transcript.before(start, 1))
            for secrecy, text in self._texts.items():
                if any(each == secrecy for each, _ in said):
                    lead = self._symbols(before, secrecy)[-1:] or BREAK
                    text.put(number, lead + self._symbols(said, secrecy))
                else:
                    text.put(number, "")

    def _passage_after(self, token_id: int) -> int:
        """That of the next token, which counts as a pair with this one."""
        following = self._transcript.starting_at(token_id + 1, 1)
        return (following[0].id if following else token_id) // _PASSAGE

    def _said(self, tokens: Iterable[Token]) -> list[tuple[Sealing | None, str]]:
        return [(self._secrecy_of(token), fixed_unit(token).text) for token in tokens]

    def _symbols(self, said: Iterable[tuple[Sealing | None, str]], secrecy: Sealing) -> str:
        text = "".join([words if each == secrecy else BREAK for each, words in said])
        return to_symbols(self._style.respell_characters(text))

    def _queue(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self._unread.pop(number, None)
            self._unread[number] = None

    def _start_again(self) -> None:
        for text in self._texts.values():
            text.clear()
        self._unread = dict.fromkeys(range(self._through // _PASSAGE + 1))

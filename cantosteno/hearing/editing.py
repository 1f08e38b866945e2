"""What an editor can do to the text. Each function fills a draft, or says why it cannot."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing import globals as rules
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.typing_over import type_over
from cantosteno.record.events import ENDLESS, Edited, Rule, Token
from cantosteno.record.transcript import Transcript

LONGEST_SELECTION = 2000  # tokens
_LONGEST_RESCUE = 100_000  # A whole day may have been written off the record by mistake.

Edit = Callable[[Draft, Transcript], None]


class Selection(NamedTuple):
    """Some text, as a person saw it when the hearing had `seen` events."""

    first: int
    last: int
    seen: int = ENDLESS
    sees_off_record: bool = False

    def tokens(self, transcript: Transcript, limit: int = LONGEST_SELECTION) -> list[Token]:
        whole = transcript.tokens.between(self.first, self.last + 1)
        visible = (token for token in whole if self.sees_off_record or not token.off_record)
        tokens = list(islice(visible, limit + 1))
        if len(tokens) > limit:
            raise CantostenoError(f"an edit can cover {limit:,} characters at most")
        if not tokens or (tokens[0].id, tokens[-1].id) != (self.first, self.last):
            raise ConflictError("that text is not in the transcript; it may have been undone")
        if any(transcript.last_chosen(token) > self.seen for token in tokens):
            raise ConflictError("someone else has changed that text since you saw it")
        return tokens


def typing(selection: Selection, text: str) -> Edit:
    def edit(draft: Draft, transcript: Transcript) -> None:
        tokens = _changeable(selection.tokens(transcript))
        hidden_from = transcript.restrictions.hidden_from
        # Typing can move words from one end of a selection to the other.
        if len({(token.off_record, hidden_from(token.id)) for token in tokens}) > 1:
            raise CantostenoError("an edit cannot cross the edge of a seal or of the record")
        type_over(draft, tokens, text)

    return edit


def paragraphing(selection: Selection, speaker: str | None) -> Edit:
    """Start a paragraph at the first token, or with None, join it to the one before."""

    def edit(draft: Draft, transcript: Transcript) -> None:
        token = selection.tokens(transcript)[0]
        before = takewhile(
            lambda t: not (t.text or t.speaker), transcript.tokens.backwards(token.id)
        )
        empty = [t for t in before if t.speaker is not None and t.off_record == token.off_record]
        for each in _changeable([token, *empty] if speaker is None else [token], gaps_too=True):
            draft.put(
                replace(each, speaker=speaker, style=each.style if speaker == "" else "speech")
            )

    return edit


def clearing_as_no_name(selection: Selection) -> Edit:
    """It only sounds like an anonymised name, so everyone may read it."""

    def edit(draft: Draft, transcript: Transcript) -> None:
        for token in selection.tokens(transcript):
            draft.put(replace(token, not_a_name=True))

    return edit


def putting_on_the_record(selection: Selection) -> Edit:
    def edit(draft: Draft, transcript: Transcript) -> None:
        for token in selection.tokens(transcript, limit=_LONGEST_RESCUE):
            if token.off_record:
                draft.put(replace(token, off_record=False))

    return edit


def applying(rule: Rule, places: Iterable[Selection]) -> Edit:
    def edit(draft: Draft, transcript: Transcript) -> None:
        for place in places:
            tokens = place.tokens(transcript)
            if not rules.fits(rule, tokens):
                raise ConflictError("the text has changed since the global's preview")
            rules.apply(rule, draft, tokens)

    return edit


def undoing(earlier: Edited) -> Edit:
    """Whatever has been changed again since then is left as it is."""

    def edit(draft: Draft, transcript: Transcript) -> None:
        was = {token.id: token for token in earlier.was}
        results = (*earlier.change.added, *earlier.change.replaced)
        standing = [token for token in results if transcript.tokens.get(token.id) == token]
        if not (standing or earlier.rule):
            raise ConflictError("that edit's text has been changed again, so it cannot be undone")
        for token in standing:
            draft.put(was.get(token.id) or replace(token, text=""))

    return edit


def _changeable(tokens: Sequence[Token], gaps_too: bool = False) -> Sequence[Token]:
    if not gaps_too and any(token.kind == "gap" for token in tokens):
        raise CantostenoError("a gap in the record cannot be typed over")
    if any(token.style == "day" for token in tokens):
        raise CantostenoError("a day's heading cannot be changed")
    return tokens

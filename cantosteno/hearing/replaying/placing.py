"""What may guide replayed text, and what is left where text has gone."""

from itertools import takewhile

from cantosteno.hearing.draft import Draft
from cantosteno.hearing.tail import Privacy
from cantosteno.record.state.transcript import Transcript, is_written
from cantosteno.record.tokens import Token

_CONTEXT = 8  # tokens


def context_before(transcript: Transcript, token: Token) -> list[Token]:
    """Of text that is more private than the token, it keeps only whether there is any."""
    draft = Draft(transcript)
    before = [t for t in transcript.before(token.id, _CONTEXT) if is_written(t) or t.joins]
    may_use = Privacy(transcript.restrictions.hidden_from(token.id), token.off_record).may_use
    usable = [*takewhile(lambda each: may_use(Privacy.of(draft, each)), reversed(before))]
    if usable or not before:
        return usable[::-1]
    last = before[-1]
    is_opener = last.speaker is not None and not last.text
    return [Token(0, 0, "" if is_opener else ".", speaker=last.speaker and "")]


def emptied(token: Token) -> Token:
    """What keeps its id once its text has gone. It names no stroke, so none is replayed."""
    return Token(token.id, token.time, "", spelt_by=token.spelt_by, off_record=token.off_record)

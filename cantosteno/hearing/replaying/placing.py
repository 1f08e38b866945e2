"""Where replayed text goes in the transcript, and what may guide it."""

from itertools import takewhile

from cantosteno.errors import CantostenoError
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.tail import Privacy
from cantosteno.hearing.typing_over import WIDEST_STEP, room_after
from cantosteno.record.events import Token
from cantosteno.record.state.transcript import Transcript, is_written

_CONTEXT = 8  # tokens


def context_before(transcript: Transcript, token: Token) -> list[Token]:
    """Of text that is more private than the token, it keeps only what decides a space."""
    draft = Draft(transcript)
    before = [t for t in transcript.before(token.id, _CONTEXT) if is_written(t) or t.joins]
    may_use = Privacy(transcript.restrictions.hidden_from(token.id), token.off_record).may_use
    usable = [*takewhile(lambda each: may_use(Privacy.of(draft, each)), reversed(before))]
    if usable or not before:
        return usable[::-1]
    last = before[-1]
    text = last.text and ("." if last.text.isascii() else "。")
    return [Token(0, 0, text, speaker=last.speaker and "", joins=last.joins)]


def ids_after(draft: Draft, token: Token, count: int) -> range:
    """For new text that follows the token, with room left for edits among and around it."""
    later = draft.between(token.id + 1, room_after(draft, token, to_next_token=False).stop - 1)
    deleted = takewhile(lambda each: not (is_written(each) or each.strokes), later)
    room = max((room_after(draft, each) for each in (token, *deleted)), key=len)
    if len(room) < count:
        raise CantostenoError("there is no room for that much text there", code="no-room")
    step = max(1, min(WIDEST_STEP, len(room) // (3 * count or 1)))
    return room[(len(room) - step * count) // 2 :: step][:count]


def emptied(token: Token) -> Token:
    """What keeps its id once its text has gone. It names no stroke, so none is replayed."""
    return Token(token.id, token.time, "", spelt_by=token.spelt_by, off_record=token.off_record)

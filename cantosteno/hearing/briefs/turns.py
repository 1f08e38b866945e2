"""The sign that a stroke puts at the end of one speaker's words before it starts the next's."""

import re
from itertools import islice, takewhile

from msgspec.structs import replace

from cantosteno.hearing.checks import crosses_an_edge
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.typesetting import text_before
from cantosteno.lexicon.english.modes import is_english
from cantosteno.lexicon.meanings import CLOSING_SIGNS, PAUSING_SIGNS
from cantosteno.record.tokens import Token

_ENDED = (*CLOSING_SIGNS, *CLOSING_SIGNS.values())
_BROKEN_OFF = ("—", "…")
_CLOSING_QUOTES = '」』”"'
_LAST_REMARKS = re.compile(r"(（[^（）]*）)+\Z")
_LOOK_BACK = 24  # tokens, enough to see past a remark


def end_sentence(draft: Draft, blank: Token, sign: str) -> None:
    """It adds nothing unless a sentence is open, since a reporter may write the stroke by habit."""
    newest = islice(text_before(draft), _LOOK_BACK)
    said = [t for t in takewhile(lambda t: t.speaker is None, newest) if t.text or t.sounds][::-1]
    if not (said and _takes_a_sign(draft, last := said[-1]) and _is_open(said, sign)):
        return
    if last.text in PAUSING_SIGNS and _is_the_writers_own(draft, last, blank):
        draft.retract(last.id)  # The reporter had expected the speaker to go on.
    in_english = is_english(draft.transcript.mode) and last.text.isascii()
    draft.put(replace(blank, text=CLOSING_SIGNS[sign] if in_english else sign))


def _takes_a_sign(draft: Draft, last: Token) -> bool:
    opener = draft.transcript.opener_of(last.id)
    return (
        last.kind != "gap"
        and (not opener or opener.style in ("speech", "note"))
        and last.off_record == draft.is_off_record
        and last.id > draft.transcript.certified_through
    )


def _is_open(said: list[Token], sign: str) -> bool:
    """A question keeps its mark after a quoted statement, or when it is broken off."""
    text = _LAST_REMARKS.sub("", "".join(token.text or token.sounds[0] for token in said))
    needless_after = (*_ENDED, *_BROKEN_OFF) if sign == "。" else (sign, CLOSING_SIGNS[sign])
    is_ended = text.endswith(_ENDED) or text.rstrip(_CLOSING_QUOTES).endswith(needless_after)
    return bool(text) and not is_ended


def _is_the_writers_own(draft: Draft, last: Token, blank: Token) -> bool:
    """Nobody has edited or sealed it, and the stroke is not a late one."""
    is_touched = last.id in draft.transcript.edits or crosses_an_edge(draft, [last, blank])
    return not (is_touched or last.flags) and last.time <= blank.time

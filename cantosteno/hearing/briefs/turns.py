"""The sign that a stroke puts at the end of one speaker's words before it starts the next's."""

from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.english.modes import is_english
from cantosteno.lexicon.meanings import CLOSING_SIGNS

_ENDED = (*CLOSING_SIGNS, *CLOSING_SIGNS.values())
_LOOK_BACK = 8  # tokens, some of which may be empty


def closing_sign(draft: Draft, sign: str) -> str:
    """Nothing, unless a sentence is open. A reporter may write the stroke by habit anywhere."""
    transcript = draft.transcript
    newest = reversed(draft.newest(_LOOK_BACK))
    last = next((t for t in newest if t.text or t.sounds or t.speaker is not None), None)
    if not last or last.speaker is not None or last.kind == "gap" or last.text.endswith(_ENDED):
        return ""
    opener = transcript.opener_of(last.id)
    is_heading = opener and opener.style not in ("speech", "note")
    is_beyond_reach = (
        last.off_record != draft.is_off_record or last.id <= transcript.certified_through
    )
    if is_heading or is_beyond_reach:
        return ""
    return CLOSING_SIGNS[sign] if is_english(transcript.mode) and last.text.isascii() else sign

"""Completes a heading from the case's lists, once the reporter has finished it.

A witness's or an exhibit's heading that holds only a listed number gets the rest of that entry,
and an empty one gets the first entry not yet called. A stage's heading gets its examiner.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from cantosteno.hearing.calling import entries
from cantosteno.hearing.calling.entries import Listed
from cantosteno.hearing.checks import crosses_an_edge
from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.meanings import Heading, Meaning, Speaker, SwitchState, Write
from cantosteno.record.case.checking import plain_number
from cantosteno.record.case.lists import Appearance, ListedWitness
from cantosteno.record.state.restrictions import strictest
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ENDLESS, Token
from cantosteno.text import Flag

_LONGEST_NUMBER = 20  # tokens


def complete_heading(draft: Draft, blank: Token, meaning: Meaning) -> Token:
    """Call before the stroke's or the button's own work. Returns `blank`, past any words added."""
    transcript = draft.transcript
    if not _ends_a_heading(meaning) or draft.when.is_past or draft.is_off_record:
        return blank
    opener = transcript.opener_of(ENDLESS)
    if not opener or opener.style not in ("witness", "exhibit", "stage"):
        return blank
    written = transcript.starting_at(opener.id + 1, _LONGEST_NUMBER + 1)
    tokens = [opener, *written]
    # The name of a witness who was called under a seal must not be written outside it.
    is_restricted = opener.off_record or transcript.restrictions.hidden_from(opener.id)
    if (
        len(written) > _LONGEST_NUMBER
        or opener.id <= transcript.certified_through
        or any(token.kind != "text" or token.id in transcript.edits for token in tokens)
        or any(token.flags for token in (*written, blank))
        or tokens[-1].time > blank.time  # The stroke is late, and its writer had not seen this.
        or crosses_an_edge(draft, [*(tokens if is_restricted else written), blank])
    ):
        return blank
    if not any(token.text.strip() for token in written) and _may_reveal_a_call(draft, opener):
        return blank
    if words := _words(transcript, opener, "".join(token.text for token in written)):
        for token in written:
            draft.retract(token.id)
        is_guess = not written and _may_have_lost_count(transcript, opener)
        for index, character in enumerate(words):
            flags: tuple[Flag, ...] = ("doubt",) if is_guess and not index else ()
            draft.put(replace(blank, id=draft.next_id, text=character, flags=flags))
    return replace(blank, id=draft.next_id)


def _ends_a_heading(meaning: Meaning) -> bool:
    """So does a whole remark in brackets, such as （宣誓）. A lone bracket may be a number's."""
    if isinstance(meaning, Write):
        text = meaning.units[0].text
        return text.startswith("（") and text.endswith("）")
    return isinstance(meaning, Speaker | Heading | SwitchState)


def _words(transcript: Transcript, opener: Token, written: str) -> str:
    if opener.style == "stage":
        examiner = _examiner(transcript, opener, plain_number(written))
        return entries.examined_by(examiner) if examiner else ""
    listed, starts = _list_for(transcript, opener)
    if written.strip() or not listed:
        entry = entries.numbered(listed, written)
    else:
        entry = entries.first_not_called(listed, _headings_at(transcript, starts))
    return entries.words_for(entry) if entry else ""


def _may_reveal_a_call(draft: Draft, opener: Token) -> bool:
    """Whether a passage that is more hidden than this heading could hold one that the guess needs.

    It goes by where paragraphs start, which everyone can see, and never by what is sealed.
    """
    transcript, restrictions = draft.transcript, draft.transcript.restrictions
    kind, since = opener.style, 0
    if kind == "stage":
        kind, since = "witness", max(transcript.marks["witness"][-1:], default=0)
    hidden = [
        (seal.first, seal.last)
        for seal in restrictions.seals_over(since, ENDLESS)
        if strictest(draft.sealing, seal.hidden_from) != draft.sealing
    ]
    if draft.hold.last < ENDLESS:  # A decision may seal that passage, and leave this one open.
        hidden.append((draft.hold.first, draft.hold.last))
    paragraphs = transcript.marks["paragraph"]
    for first, last in hidden:
        starts = paragraphs[bisect_left(paragraphs, first) : bisect_right(paragraphs, last)]
        within = transcript.opener_of(first)
        if (within and within.style == kind) or not all(
            transcript.tokens[start].off_record for start in starts
        ):
            return True
    return False


def _may_have_lost_count(transcript: Transcript, opener: Token) -> bool:
    """The next in the list may have been called already: in a gap, or by the heading before."""
    if opener.style == "stage" or opener.flags:
        return bool(opener.flags)
    listed, starts = _list_for(transcript, opener)
    before = _headings_at(transcript, starts[: bisect_left(starts, opener.id)][-1:])
    return len(entries.named_in(listed, before)) < len(before)


def _list_for(transcript: Transcript, opener: Token) -> tuple[Sequence[Listed], Sequence[int]]:
    """With the ids of the headings of this kind."""
    if opener.style == "witness":
        return transcript.settings.witnesses, transcript.marks["witness"]
    return transcript.settings.exhibits, transcript.marks["exhibit"]


def _examiner(transcript: Transcript, stage: Token, written: str) -> Appearance | None:
    """A number is a place in the list of appearances."""
    settings = transcript.settings
    if written or not settings.appearances:
        return {str(n): each for n, each in enumerate(settings.appearances, 1)}.get(written)
    latest, landmarks = transcript.marks["witness"][-1:], transcript.marks["landmark"]
    since = landmarks[bisect_right(landmarks, max(latest, default=ENDLESS)) :]
    if any(transcript.tokens[start].style == "excused" for start in since):
        return None
    called = _headings_at(transcript, latest)
    for witness in entries.named_in(settings.witnesses, called):
        assert isinstance(witness, ListedWitness)
        present = [each for each in settings.appearances if each.is_on(transcript.day_of(stage.id))]
        return entries.usual_examiner(present, witness, stage.text)
    return None


def _headings_at(transcript: Transcript, starts: Iterable[int]) -> list[str]:
    between, end_of = transcript.tokens.between, transcript.end_of_paragraph
    headings = (between(start, end_of(start)) for start in starts)
    return ["".join(token.text for token in each if not token.off_record) for each in headings]

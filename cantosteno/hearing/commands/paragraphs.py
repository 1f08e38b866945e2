"""Putting in what the reporter missed: a heading, a note, or whole paragraphs."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.base import Context
from cantosteno.hearing.commands.editing import OnSelection
from cantosteno.hearing.draft import Draft, Part
from cantosteno.hearing.inserting.room import last_edge, placed_after, placed_before
from cantosteno.hearing.inserting.typing_over import typed_over
from cantosteno.record.events import Edited, Event
from cantosteno.record.state.restrictions import STRICTNESS
from cantosteno.record.state.transcript import Transcript, is_written
from cantosteno.record.tokens import Token, with_insertions

EditableStyle = Literal["speech", "note", "stage", "witness", "excused", "exhibit"]
LONGEST_INSERTION = 5000  # characters


class Paragraph(Struct, frozen=True):
    text: str
    speaker: str = ""  # Empty when the same speaker goes on, and for a heading.
    style: EditableStyle = "speech"


class SetHeading(OnSelection, frozen=True):
    """Make the selection a heading or a note of its own, or with "speech", no longer one."""

    style: EditableStyle
    text: str | None = None  # None keeps its words.

    def carry_out(self, draft: Draft, context: Context) -> Event:
        transcript, tokens = draft.transcript, self.tokens(draft, context.role)
        first_word = next((token for token in tokens if token.text), tokens[-1])
        if any(token.speaker is not None for token in tokens if token.id > first_word.id):
            raise CantostenoError(
                "a heading's words must be in one paragraph", code="heading-spans"
            )
        opener, start = _opener_of(transcript, first_word), _start_of(transcript, first_word)
        if self.style == opener.style == "speech":
            raise CantostenoError("there is no heading there", code="no-heading")

        words = [token for token in tokens if token.id >= first_word.id]
        is_reworded = self.text not in (None, "".join(token.text for token in words))
        words = typed_over(draft, words, self.text or "") if is_reworded else words
        for token in words:
            draft.put(token)
        draft.put(replace(draft.get(start.id) or start, speaker="", style=self.style))

        following = _following(transcript, words[-1])
        label = start.speaker or ""  # The heading has taken its place, so it goes to the rest.
        # A heading at the live end may be only half written.
        if following.speaker is None if following else opener.style == "speech":
            resumption = Token(0, start.time, "", off_record=start.off_record, style=opener.style)
            draft.put(placed_after(draft, words[-1], [replace(resumption, speaker=label)])[0])
        elif label and (heir := _next_unlabelled(transcript, words[-1])):
            return Edited(how="heading", starts=_pass_on(draft, start, heir))
        return Edited(how="heading")


class InsertParagraphs(OnSelection, frozen=True):
    """They go after the selection, or before it. The text that follows keeps its speaker."""

    paragraphs: tuple[Paragraph, ...]
    before: bool = False

    def carry_out(self, draft: Draft, context: Context) -> Event:
        self._check_paragraphs()
        transcript, tokens = draft.transcript, self.tokens(draft, context.role)
        word = tokens[0] if self.before else tokens[-1]
        beside = _start_of(transcript, word) if self.before else word
        previous = replace(
            _place_for(transcript, beside, self.before), off_record=beside.off_record
        )
        following = _following(transcript, previous)
        _keep_out_of_hidden_gaps(transcript, previous, following)

        blank = Token(0, beside.time, "", spelt_by="person", off_record=beside.off_record)
        new = list[Token]()
        for each in self.paragraphs:
            new.append(replace(blank, speaker=each.speaker, style=each.style))
            new += (replace(blank, text=character) for character in each.text)
        speaker, starts = self._interrupted(transcript, previous), tuple[int, ...]()
        if not following or following.speaker is None:
            style, label = _opener_of(transcript, following or beside).style, ""
            if speaker and style == "speech":
                label, speaker = _label_for(transcript, speaker, word), None
            new.append(replace(blank, speaker=label, style=style))
        if speaker and (heir := _next_unlabelled(transcript, previous)):
            starts = _pass_on(draft, speaker, heir)
        # With this in the change, the check holds the new text to its side of every edge, and
        # refuses a second editor who fills the same hole without having seen the first one's work.
        draft.put(draft.get(beside.id) or beside)
        if self.before and last_edge(transcript, previous.id, beside, word) > previous.id:
            placed = placed_before(draft, beside, word, new)
        else:
            placed = placed_after(draft, previous, new)
        for token in placed:
            draft.put(token)
        return Edited(how="inserted", starts=starts)

    def _check_paragraphs(self) -> None:
        if not self.paragraphs or not all(each.text.strip() for each in self.paragraphs):
            raise CantostenoError("every paragraph needs some words", code="empty-paragraph")
        if any(each.speaker and each.style != "speech" for each in self.paragraphs):
            raise CantostenoError("a heading has no speaker", code="heading-with-speaker")
        if sum(len(each.text) for each in self.paragraphs) > LONGEST_INSERTION:
            raise CantostenoError(
                f"an insertion can have {LONGEST_INSERTION:,} characters at most",
                code="edit-too-long",
                most=LONGEST_INSERTION,
            )

    def _interrupted(self, transcript: Transcript, previous: Token) -> Token | None:
        """The label of who was speaking there, unless the new paragraphs end with that speaker."""
        last = next((each.speaker for each in reversed(self.paragraphs) if each.speaker), "")
        opener = transcript.opener_of(previous.id) if last else None
        while opener and not (opener.speaker and opener.off_record <= previous.off_record):
            opener = None if opener.style == "day" else transcript.opener_of(opener.id - 1)
        return opener if opener and opener.speaker != last else None


def _next_unlabelled(transcript: Transcript, previous: Token) -> Token | None:
    """The opener of the next speech after this token's paragraph, if it has no label."""
    opener = None
    for token in transcript.tokens.between(previous.id + 1):
        if token.off_record > previous.off_record:
            continue
        if token.speaker or token.style == "day" or token.off_record < previous.off_record:
            return None
        if token.speaker is not None:
            opener = token if token.style == "speech" else None
        if opener and token.text:
            break
    return opener


def _pass_on(draft: Draft, labelled: Token, heir: Token) -> tuple[int, ...]:
    """Repeat a label. It is a part of its own, and may lie beyond an edge. Returns its start."""
    label = _label_for(draft.transcript, labelled, heir)
    draft.put(replace(heir, speaker=label), Part(heir.id))
    return (heir.id,)


def _label_for(transcript: Transcript, labelled: Token, place: Token) -> str:
    if _is_more_hidden(transcript, labelled.id, place.id):
        raise CantostenoError(
            "the speaker of the words after that place is named under a seal",
            code="speaker-sealed",
        )
    return labelled.speaker or ""


def _opener_of(transcript: Transcript, token: Token) -> Token:
    """Text that no token has opened is speech with no speaker."""
    opener = transcript.opener_of(token.id)
    return opener if opener and opener.off_record == token.off_record else Token(0, 0, "")


def _start_of(transcript: Transcript, token: Token) -> Token:
    """The token that opens its paragraph if no word lies between them, or else itself."""
    opener = _opener_of(transcript, token)
    between = transcript.tokens.between(opener.id, token.id)
    return token if not opener.id or any(each.text for each in between) else opener


def _place_for(transcript: Transcript, beside: Token, before: bool) -> Token:
    """The token that new paragraphs will follow."""
    previous = [Token(0, 0, ""), *transcript.before(beside.id, 1)][-1] if before else beside
    # A day's heading ends with an empty paragraph, and nothing may come between the two.
    return transcript.starting_at(previous.id + 1, 1)[0] if previous.style == "day" else previous


def _following(transcript: Transcript, token: Token) -> Token | None:
    later = filter(is_written, transcript.tokens.between(token.id + 1))
    return next((each for each in later if each.off_record <= token.off_record), None)


def _is_more_hidden(transcript: Transcript, one: int, other: int) -> bool:
    """Now, or once a hold over both has ended."""
    measures = transcript.restrictions.secrecy_of, transcript.restrictions.hidden_from
    return any(STRICTNESS.index(each(one)) > STRICTNESS.index(each(other)) for each in measures)


def _keep_out_of_hidden_gaps(
    transcript: Transcript, previous: Token, following: Token | None
) -> None:
    """The stroke for a seal may be among those that were lost, and so may the words after it."""
    for gap in (token for token in (previous, following) if token and token.kind == "gap"):
        if _is_more_hidden(transcript, with_insertions(gap.id) + 1, previous.id):
            raise CantostenoError(
                "the text after this gap is sealed or waiting, and what was lost may be secret: "
                "go on, or seal the gap as well, before filling it",
                code="gap-maybe-secret",
            )

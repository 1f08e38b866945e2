"""Directing the course of a hearing, and certifying it."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from cantosteno.errors import CantostenoError
from cantosteno.hearing import proceedings
from cantosteno.hearing.calling.headings import complete_heading
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.meanings import State, SwitchState
from cantosteno.record.case.templates import BUILT_IN_TEMPLATES
from cantosteno.record.events import NO_CHANGE, Certified, Directed, Erratum, Event
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.pages.wording import wording
from cantosteno.record.roles import WRITERS
from cantosteno.record.tokens import Token

_HEADINGS = {
    "witness": "證人標題",
    "stage": "階段標題",
    "exhibit": "證物標題",
    "excused": "證人退席附註",
    "note": "附註",
}


class Direct(Command, frozen=True):
    """Go off the record, recess, close, or sit again, on a new day if need be."""

    ROLES = WRITERS

    state: State
    new_day: bool = False

    def carry_out(self, draft: Draft, context: Context) -> Event:
        blank = Token(draft.next_id, context.time, "")
        blank = complete_heading(draft, blank, SwitchState(self.state))
        proceedings.switch_state(draft, context.history, blank, self.state, self.new_day)
        if draft.change() != NO_CHANGE:
            context.settle(draft)
        return Directed()


class Certify(Command, frozen=True):
    """Freeze the lines so far, and record the errata since the last certificate."""

    ROLES = WRITERS

    certifier: str
    accepted: int = 0  # how many unresolved places the certifier has been shown

    def carry_out(self, draft: Draft, context: Context) -> Event:
        transcript, layout = draft.transcript, context.layout()
        assert layout.transcript.event_count == transcript.event_count
        if transcript.state not in ("recess", "closed"):
            raise CantostenoError(
                "recess or close the hearing before certifying it", code="still-sitting"
            )
        if transcript.has_testimony_from(draft.hold.first):
            raise CantostenoError(
                "counsel and the public are waiting for a decision on part of the text: "
                "say to go on, or seal it, before certifying",
                code="hold-undecided",
            )
        if transcript.marks["untimed"]:
            raise CantostenoError(
                "some strokes came with no time and wait off the record: "
                "put them on the record, or leave them off, before certifying",
                code="untimed-undecided",
            )
        lines = layout.numbered[bisect_right(layout.numbered, transcript.certified_through) :]
        remaining = len(transcript.marks["unresolved"])
        # A revision from format 1 has no certificate page, and so cannot be signed.
        lacks_page = any(not each.templates for each in transcript.certificates[-1:])
        if not (lines or transcript.corrected or transcript.is_cover_changed or lacks_page):
            raise CantostenoError("there is nothing new to certify", code="nothing-to-certify")
        if remaining > self.accepted:
            raise CantostenoError(
                f"{remaining:,} places are unresolved: put them right, or accept them",
                code="unresolved",
                count=remaining,
            )
        context.settle(draft)
        revision, errata = len(transcript.certificates) + 1, tuple(_errata(layout))
        through = transcript.written_through
        return Certified(
            revision, self.certifier, through, tuple(lines), remaining, errata, BUILT_IN_TEMPLATES
        )


def _errata(layout: PageLayout) -> Iterator[Erratum]:
    transcript, frozen = layout.transcript, layout.frozen
    yield from (Erratum(0, was, now) for was, now in transcript.cover_changes())
    by_line: dict[int, list[int]] = {}
    for token_id in sorted(transcript.corrected):
        by_line.setdefault(max(0, bisect_right(frozen, token_id) - 1), []).append(token_id)
    for index, corrected in by_line.items():
        end = frozen[index + 1] if index + 1 < len(frozen) else transcript.certified_through + 1
        new = {t.id: t for t in transcript.tokens.between(frozen[index] if index else 0, end)}
        old = new | {token_id: transcript.corrected[token_id] for token_id in corrected}
        yield Erratum(frozen[index], _quoted(old, new), _quoted(new, old))


def _quoted(line: Mapping[int, Token | None], other: Mapping[int, Token | None]) -> str:
    """A heading that the other line lacks is named, since their words may be the same."""
    tokens = []
    for token in filter(None, map(line.get, sorted(line))):
        counterpart = other.get(token.id)
        if token.style in _HEADINGS and not (counterpart and counterpart.style == token.style):
            tokens.append(replace(token, text=f"[{_HEADINGS[token.style]}]", kind="text"))
            tokens.append(replace(token, speaker=None))
        else:
            tokens.append(token)
    return wording(token for token in tokens if not token.off_record)

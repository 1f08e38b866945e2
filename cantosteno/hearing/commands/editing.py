"""What an editor can do to a passage."""

from itertools import islice, pairwise, takewhile
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing import holds
from cantosteno.hearing.checks import Author
from cantosteno.hearing.commands.base import Command, Context, range_following
from cantosteno.hearing.draft import Draft, Part
from cantosteno.hearing.inserting.typing_over import typed_over
from cantosteno.lexicon.dictionaries.operators import escaped, pieces_of
from cantosteno.lexicon.meanings import Reserved
from cantosteno.record.events import Defined, Edited, Event
from cantosteno.record.roles import EDITORS, RIGHTS, WRITERS, Role
from cantosteno.record.tokens import ENDLESS, NewIds, Token

LONGEST_SELECTION = 2000  # tokens
_LONGEST_RESCUE = 100_000  # A whole day may have been written off the record by mistake.


class Selection(Struct, frozen=True):
    """Some text, as a person saw it when the hearing had `seen` events."""

    first: int
    last: int
    seen: int = ENDLESS


class OnSelection(Command, frozen=True):
    ROLES = EDITORS

    selection: Selection

    def following(self, ids: NewIds) -> Self:
        return replace(self, selection=range_following(self.selection, ids))

    def author(self, role: Role) -> Author:
        return Author(role, self.selection.seen)

    def tokens(self, draft: Draft, role: Role, limit: int = LONGEST_SELECTION) -> list[Token]:
        first, last = self.selection.first, self.selection.last
        whole = draft.transcript.tokens.between(first, last + 1)
        visible = (token for token in whole if RIGHTS[role].off_record or not token.off_record)
        tokens = list(islice(visible, limit + 1))
        if len(tokens) > limit:
            raise CantostenoError(
                f"an edit can cover {limit:,} characters at most", code="edit-too-long", most=limit
            )
        if not tokens or (tokens[0].id, tokens[-1].id) != (first, last):
            raise ConflictError(
                "that text is not in the transcript; it may have been undone", code="text-gone"
            )
        return tokens


class TypeOver(OnSelection, frozen=True):
    """The same text confirms it and clears its flags, and no text deletes it."""

    text: str
    later_paragraphs: tuple[str, ...] | None = None  # Given these, `text` is only for the first.

    def carry_out(self, draft: Draft, context: Context) -> Event:
        texts = self.text, *(self.later_paragraphs or ())
        if sum(map(len, texts)) > LONGEST_SELECTION:
            raise CantostenoError(
                f"an edit can cover {LONGEST_SELECTION:,} characters at most",
                code="edit-too-long",
                most=LONGEST_SELECTION,
            )
        tokens = self.tokens(draft, context.role)
        pieces = [tokens] if self.later_paragraphs is None else _by_paragraph(tokens)
        if len(pieces) != len(texts):
            raise ConflictError(
                "the paragraphs there are not those that were typed over", code="text-changed"
            )
        pairs = list(zip(pieces, texts, strict=True))
        changed = [pair for pair in pairs if pair[1] != "".join(token.text for token in pair[0])]
        for piece, text in changed or pairs:
            for token in typed_over(draft, piece, text):
                draft.put(token)
        return Edited(how="typed" if changed else "confirmed")


def _by_paragraph(tokens: list[Token]) -> list[list[Token]]:
    starts = [at for at, token in enumerate(tokens) if not at or token.speaker is not None]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


class SetParagraph(OnSelection, frozen=True):
    """Start a paragraph at the first token, or with None, join it to the one before."""

    speaker: str | None

    def carry_out(self, draft: Draft, context: Context) -> Event:
        token, speaker = self.tokens(draft, context.role)[0], self.speaker
        earlier = draft.transcript.tokens.backwards(token.id)
        before = takewhile(lambda each: not each.text, earlier)
        empty = [each for each in before if each.off_record == token.off_record]
        # A speaker's stroke opens its paragraph with a token that has no text.
        openers = [each for each in (token, *empty) if each.speaker is not None]
        if speaker is None and not openers:
            raise ConflictError("no paragraph starts there", code="no-paragraph")
        if speaker == "" and openers:  # A split there would only erase the paragraph's speaker.
            raise CantostenoError("a paragraph starts there already", code="paragraph-already")
        labelled = next((at + 1 for at, each in enumerate(openers) if each.speaker), len(openers))
        for each in openers[:labelled] if speaker is None else openers[:1] or [token]:
            draft.put(replace(each, speaker=speaker, style="speech"))
        return Edited(how="joined" if speaker is None else "speaker" if openers else "split")


class ClearAsNoName(OnSelection, frozen=True):
    """It only sounds like an anonymised name, so everyone may read it."""

    def carry_out(self, draft: Draft, context: Context) -> Event:
        for token in self.tokens(draft, context.role):
            draft.put(replace(token, not_a_name=True))
        return Edited(how="not-a-name")


class PutOnRecord(OnSelection, frozen=True):
    """Testimony was written off the record by mistake, or at a time that is not known."""

    ROLES = WRITERS

    def carry_out(self, draft: Draft, context: Context) -> Event:
        hidden = [t for t in self.tokens(draft, context.role, _LONGEST_RESCUE) if t.off_record]
        if not hidden:
            raise ConflictError(
                "all of that text is on the record already", code="on-record-already"
            )
        for token in hidden:
            flags = tuple(flag for flag in token.flags if flag != "untimed")
            draft.put(replace(token, off_record=False, flags=flags))
        return Edited(how="on-the-record")


class CheckGap(OnSelection, frozen=True):
    """The reporter has made sure that nothing is missing at the gaps in the selection."""

    ROLES = WRITERS

    def author(self, role: Role) -> Author:
        return Author(role, self.selection.seen, may_clear_gaps=True)

    def carry_out(self, draft: Draft, context: Context) -> Event:
        if not (gaps := [t for t in self.tokens(draft, context.role) if t.kind == "gap"]):
            raise ConflictError("there is no gap there", code="no-gap")
        for gap in gaps:
            clear_gap(draft, gap)
        return Edited(how="gap-checked")


def clear_gap(draft: Draft, gap: Token) -> None:
    draft.put(replace(gap, text="", kind="text"), Part(gap.id))
    holds.gap_checked(draft, gap.id)
    following = takewhile(
        lambda t: "after-gap" in t.flags, draft.transcript.tokens.between(gap.id + 1)
    )
    for token in [each for each in following if each.off_record == gap.off_record]:
        draft.put(replace(token, flags=tuple(flag for flag in token.flags if flag != "after-gap")))


class Define(Command, frozen=True):
    """Put an entry in the job dictionary, or with no text, take it out."""

    ROLES = EDITORS

    outline: str
    text: str
    taken_from: Selection | None = None  # It writes no text that is more open than this.

    def following(self, ids: NewIds) -> Self:
        return replace(self, taken_from=self.taken_from and range_following(self.taken_from, ids))

    def carry_out(self, draft: Draft, context: Context) -> Event:
        theory = context.theory
        notations = self.outline.replace("/", " ").split() or [""]
        chords = [*map(theory.layout.parse, notations)]
        for chord in chords:
            if isinstance(theory.meaning(chord), Reserved):
                raise CantostenoError(
                    f"the theory keeps {theory.entries[chord].place}", code="stroke-reserved"
                )
        outline = "/".join(map(theory.layout.format, chords))
        if self.text:
            pieces_of(escaped(self.text))
        elif outline not in context.history.entries:
            raise ConflictError(
                f"no entry for {outline} has been defined during the hearing", code="no-entry"
            )
        tokens = OnSelection(self.taken_from).tokens(draft, context.role) if self.taken_from else []
        is_off_record = any(token.off_record for token in tokens)
        return Defined(outline, escaped(self.text), tuple(t.id for t in tokens), is_off_record)

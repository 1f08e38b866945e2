"""Sealing, anonymising, lifting, and deciding on a hold."""

from typing import Literal, Self

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing import holds
from cantosteno.hearing.commands.base import Command, Context, range_following
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.sealing import is_yet_to_be_rewritten, with_replacements
from cantosteno.lexicon.meanings import HiddenFrom
from cantosteno.lexicon.name_characters import letters_of
from cantosteno.lexicon.name_forms import forms_of
from cantosteno.record.events import NO_HOLD, Anonymised, Decided, Event, Lifted, Sealed
from cantosteno.record.read.anonymity import Names, gives_away
from cantosteno.record.roles import AUTHORITIES, OFFICERS
from cantosteno.record.state.restrictions import strictest
from cantosteno.record.tokens import ENDLESS, NewIds

Decision = Literal["go-on", "seal"]


class SealPassage(Command, frozen=True):
    """It holds even if the passage's ends have just been changed or undone."""

    ROLES = OFFICERS

    first: int
    last: int
    hidden_from: HiddenFrom = "counsel"
    seen: int = ENDLESS  # how many events the hearing had when the passage was chosen

    def following(self, ids: NewIds) -> Self:
        return range_following(self, ids)

    def carry_out(self, draft: Draft, context: Context) -> Event:
        if not 0 < self.first <= self.last <= draft.transcript.written_through:
            raise CantostenoError("that passage is not in the transcript", code="text-gone")
        is_covered = strictest(draft.sealing, self.hidden_from) == draft.sealing
        if not is_covered and is_yet_to_be_rewritten(draft.transcript, self.last):
            holds.begin(draft, draft.next_id, "late")
        extent = with_replacements(context.history, self.first, self.last, self.seen, context.time)
        return Sealed(*draft.transcript.around(*extent), self.hidden_from)


class Anonymise(Command, frozen=True):
    """An order is for a person, and covers every form of their name but those in `omit`."""

    ROLES = OFFICERS

    name: str
    alias: str | None = None  # None for the first that no other order has had
    hidden_from: HiddenFrom = "counsel"
    omit: tuple[str, ...] = ()

    def carry_out(self, draft: Draft, context: Context) -> Event:
        restrictions, every = draft.transcript.restrictions, forms_of(self.name)
        if unknown := set(self.omit).difference(form.text for form in every):
            raise CantostenoError(
                f"omit: {min(unknown)} is not one of that name's forms", code="no-such-form"
            )
        if not (forms := tuple(form for form in every if form.text not in self.omit)):
            raise CantostenoError("omit: no form of the name is left to hide", code="no-form-left")
        alias = restrictions.free_alias() if self.alias is None else self.alias
        others = restrictions.orders.values()
        if not letters_of(alias):
            raise CantostenoError(
                "the alias needs a letter or a character in place of the name", code="alias-empty"
            )
        if gives_away(alias, every) or (others and Names(others).mask(alias) != alias):
            raise CantostenoError(
                "the alias gives the name away, or that of another order", code="alias-reveals"
            )
        return Anonymised(self.name, alias, self.hidden_from, forms)


class Lift(Command, frozen=True):
    ROLES = AUTHORITIES

    restriction: int

    def carry_out(self, draft: Draft, context: Context) -> Event:
        restrictions, number = draft.transcript.restrictions, self.restriction
        if number not in restrictions.seals and number not in restrictions.orders:
            raise CantostenoError(
                f"there is no seal or order {number} in force", code="not-in-force"
            )
        if number == restrictions.running:
            draft.sealing = ""
        return Lifted(number)


class DecideHold(Command, frozen=True):
    """Let counsel and the public go on, or first seal all that they have been waiting for."""

    ROLES = OFFICERS

    decision: Decision
    hidden_from: HiddenFrom = "counsel"
    seen: int = ENDLESS  # the event that last changed the hold, as far as the person knew

    def carry_out(self, draft: Draft, context: Context) -> Event:
        hold, draft.hold = draft.hold, NO_HOLD
        if hold == NO_HOLD:
            raise ConflictError(
                "nobody is waiting: someone else may have decided already", code="nobody-waiting"
            )
        if draft.transcript.restrictions.held_by > self.seen:
            raise ConflictError(
                "there is a new reason to wait, which you have not seen", code="new-hold"
            )
        if self.decision == "seal" and hold.last < ENDLESS:
            return Sealed(hold.first, hold.last, self.hidden_from)
        if self.decision == "seal":
            draft.sealing = strictest(draft.sealing, self.hidden_from)
            draft.sealed_from = hold.first
        return Decided()

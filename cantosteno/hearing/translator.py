"""Works out what one stroke does to the text."""

import logging
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from cantosteno.decoders.decoder import Decoder
from cantosteno.decoders.domain import GENERAL, Domains
from cantosteno.errors import CantostenoError, log_fault
from cantosteno.hearing import holds, proceedings, undoing
from cantosteno.hearing.briefs.advice import BriefAdviser
from cantosteno.hearing.briefs.turns import end_sentence
from cantosteno.hearing.calling.headings import complete_heading
from cantosteno.hearing.checks import Author, check
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.globals import apply_standing, drop_undone
from cantosteno.hearing.learning.lessons import Lessons
from cantosteno.hearing.outlines import Outlines
from cantosteno.hearing.revisions import Reviser
from cantosteno.hearing.tail import Privacy, Tail
from cantosteno.hearing.typesetting import after_a_word
from cantosteno.lexicon import meanings
from cantosteno.lexicon.dictionaries.clashes import is_kept
from cantosteno.lexicon.english import modes
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import NO_HOLD, Noted, Stroked
from cantosteno.record.state.history import History
from cantosteno.record.state.timeline import Circumstances
from cantosteno.record.state.transcript import is_written
from cantosteno.record.tokens import Token
from cantosteno.steno import Stroke
from cantosteno.text import Flag

logger = logging.getLogger(__name__)

_REPORTER = Author("reporter")


class Translator:
    tail: Tail  # for the privacy of what is being written
    _open_tail: Tail

    def __init__(
        self,
        history: History,
        theory: Theory,
        domains: Domains,
        lessons: Lessons,
        style: HouseStyle | None,
    ) -> None:
        self._history = history
        self._theory = theory
        self._domains = domains
        self._readings = domains.model.readings
        self._lessons = lessons
        self._style = style
        self.follow_domain()
        self.outlines = Outlines(history, theory)
        self.briefs = BriefAdviser(history, theory, self._readings, self.outlines)

    def translate(self, stroke: Stroke, when: Circumstances, time: int) -> Stroked:
        """It never raises. A stroke that cannot be carried out is kept as raw steno."""
        transcript = self._history.transcript
        event = Stroked(tuple(sorted(stroke.keys)))
        try:
            draft = Draft(transcript, when)
            event = replace(event, off_record=draft.is_off_record)
            translated = self._translate(event, stroke, draft, time)
            drop_undone(draft, self._history.undone_globals)
            check(draft, _REPORTER)
            return replace(translated, change=draft.change())
        except Exception as error:
            if not isinstance(error, CantostenoError):
                log_fault("Translating a stroke", error)
        self.tail.forget()
        draft = Draft(transcript, when)
        self._put_raw(draft, self._blank(draft, time), stroke, str(stroke))
        self.tail.settle(draft)
        return replace(event, change=draft.change())

    def look_again(self) -> Noted | None:
        """The new flags of a sentence that the last stroke ended, if any. It never raises."""
        try:
            self.tail.look_again(draft := Draft(self._history.transcript))
        except Exception as error:
            log_fault("Looking at a sentence again", error)
            return None
        change = draft.change()
        return Noted(change=change) if change.revised else None

    def follow_domain(self) -> None:
        """Call once the tail is settled and the hearing's domain has changed."""
        try:
            self._use_domain(self._history.transcript.domain)
        except CantostenoError as error:  # A deleted domain must not lock a hearing.
            logger.warning("Decoding with the general model: %s", error)
            self._use_domain(GENERAL)

    @property
    def _is_english(self) -> bool:
        return modes.is_english(self._history.transcript.mode)

    def _translate(self, event: Stroked, stroke: Stroke, draft: Draft, time: int) -> Stroked:
        transcript, chord = draft.transcript, self._theory.layout.chord(stroke)
        if not chord.keys:  # Only keys such as Fn, which the theory does not read.
            return event
        if draft.when.missed_a_seal:
            holds.begin(draft, draft.next_id, "late")
        self._follow_privacy(draft)
        blank, meaning = self._blank(draft, time), self._meaning(stroke, chord)
        is_reserved = self._is_reserved(stroke, meaning)
        if not is_reserved and self._gives_way(draft, stroke, meaning):
            meaning = None
        newest = islice(filter(is_written, transcript.tokens.backwards()), draft.when.is_late)
        is_overtaken = any(token.time > time for token in newest)
        if not self._may_run(meaning, is_overtaken):
            meaning = None
        if isinstance(meaning, meanings.Cue):
            return replace(event, cue=meaning.name)
        draft.mode = modes.after_a_stroke(transcript.mode)
        if isinstance(meaning, meanings.Undo):
            return replace(event, defines=self.briefs.undone_entry(), undoes=self._undo(draft))

        taken = None if is_reserved else self._write_entry(draft, blank, stroke, is_overtaken)
        if taken is not None:
            self.tail.decode(draft)
        elif isinstance(meaning, meanings.AcceptBrief) and (entry := self.briefs.accept(time)):
            return replace(event, defines=entry)
        elif not (meaning and self._carry_out(meaning, draft, blank, stroke)):
            near = self.tail.suggest(draft, self._theory.syllables_near(chord))
            steno = str(stroke) if self._is_english else self._theory.layout.format(chord)
            self._put_raw(draft, replace(blank, alternatives=near), stroke, steno)
            self.tail.decode(draft)
        if apply_standing(self._history, self._domains.model, draft):
            self.tail.decode(draft)
        return replace(event, takes_in=taken or 0)

    def _write_entry(self, draft: Draft, blank: Token, stroke: Stroke, alone: bool) -> int | None:
        """A dictionary's outline takes a sign on its last stroke, as the theory's strokes do."""
        taken, layout = self.outlines.write(draft, blank, stroke, alone), self._theory.layout
        parts = (
            taken is None
            and not self._is_english
            and self._theory.without_sign(layout.chord(stroke))
        )
        if parts:
            taken = self.outlines.write(draft, blank, layout.press(parts[0]), alone)
            if taken is not None:
                self._write_all(parts[1], draft, blank, stroke)
        return taken

    def _may_run(self, meaning: meanings.Meaning | None, is_overtaken: bool) -> bool:
        """`is_overtaken` is true of a late stroke that later text has reached the record before."""
        if isinstance(meaning, meanings.Write):
            # An English word that no dictionary has must not pass for Cantonese.
            return not (self._is_english and meaning.units[0].sounds)
        if is_overtaken and isinstance(meaning, meanings.Undo | meanings.Revision | meanings.GoOn):
            return False  # It would act on text that its writer had not seen.
        if self._history.after_gap and isinstance(meaning, meanings.Command):
            # It may be meant for a stroke that was lost. A seal is safer left running, too.
            is_sealing = bool(self._history.transcript.restrictions.sealing)
            ends_seal = is_sealing and meaning == meanings.SwitchSeal("")
            return isinstance(meaning, meanings.Restriction | meanings.GoOn) and not ends_seal
        return True

    def _meaning(self, stroke: Stroke, chord: Stroke) -> meanings.Meaning | None:
        speakers = self._history.transcript.settings.speakers
        label = speakers.get(self._theory.layout.notation_of(stroke))
        return meanings.Speaker(label) if label else self._theory.meaning(chord)

    def _is_reserved(self, stroke: Stroke, meaning: meanings.Meaning | None) -> bool:
        """Whether no dictionary can take it. That is true of any speaker whom the hearing names."""
        named = self._history.transcript.settings.speakers
        is_named = self._theory.layout.notation_of(stroke) in named
        return is_named or is_kept(meaning, self._theory, self._is_english)

    def _gives_way(self, draft: Draft, stroke: Stroke, meaning: meanings.Meaning | None) -> bool:
        """A command that may be the start of an English outline must wait for the rest of it."""
        if not self._is_english or isinstance(meaning, meanings.Write):
            return False
        return self.outlines.stack_of(draft.when.reporters[0]).claims(stroke)

    def _carry_out(
        self, meaning: meanings.Meaning, draft: Draft, blank: Token, stroke: Stroke
    ) -> bool:
        """False if there was nothing to act on."""
        transcript = draft.transcript
        if meanings.restricts(meaning):
            holds.restriction_begun(draft, meaning, blank.time)
        blank = complete_heading(draft, blank, meaning)
        match meaning:
            case meanings.Write():
                self._write_all(meaning, draft, blank, stroke)
                self.tail.decode(draft)
            case meanings.Speaker():
                self._start_speaker(meaning, draft, blank)
            case meanings.Heading():
                proceedings.put_heading(draft, blank, meaning)
                self.tail.settle(draft)
            case meanings.SwitchState(state):
                # Only a person at a screen reopens a hearing.
                if draft.state == "closed" or (state == "sitting" and not draft.when.may_resume):
                    return False
                if state == draft.state == "sitting" and not draft.when.is_untimed:
                    holds.restriction_unbegun(draft, self._history, self._theory, meaning)
                proceedings.switch_state(draft, self._history, blank, state)
                self.tail.settle(draft)
            case meanings.SwitchSeal(hidden_from):
                if not (hidden_from or draft.sealing):
                    holds.restriction_unbegun(draft, self._history, self._theory, meaning)
                proceedings.seal(draft, meaning)
                self.tail.settle(draft)
            case meanings.AcceptBrief():
                return False  # No brief was on offer.
            case meanings.GoOn():
                draft.hold = NO_HOLD
            case meanings.SwitchMode(mode):
                draft.mode = modes.switched(transcript.mode, mode)
            case meanings.SwitchDomain(name):
                return self._switch_domain(draft, name)
            case _ if isinstance(meaning, meanings.Revision):
                return Reviser(draft, self.tail, self._readings, blank.strokes[0]).run(meaning)
        return True

    def _blank(self, draft: Draft, time: int) -> Token:
        reasons: dict[Flag, bool] = {
            "after-gap": self._history.after_gap,
            "untimed": draft.when.is_untimed,
        }
        return Token(
            draft.next_id,
            time,
            "",
            strokes=(self._history.event_count + 1,),
            flags=tuple(flag for flag, applies in reasons.items() if applies),
            off_record=draft.is_off_record,
        )

    def _put_raw(self, draft: Draft, blank: Token, stroke: Stroke, text: str) -> None:
        draft.put(replace(blank, text=text, kind="raw"))
        chord = self._theory.layout.chord(stroke)
        meaning = self._theory.meaning(chord)
        meant = [meaning] if meanings.restricts(meaning) else self._theory.restrictions_near(chord)
        if draft.state != "closed":
            holds.after_misstroke(draft, blank.id, meant)

    def _in_style(self, units: Sequence[meanings.Unit]) -> Sequence[meanings.Unit]:
        """A court's own style also governs the theory's briefs and codes."""
        if not (self._style and any(u.sounds for u in units) and all(u.text for u in units)):
            return units
        respelt = self._style.respell("".join(unit.text for unit in units))
        return [unit._replace(text=text) for unit, text in zip(units, respelt, strict=True)]

    def _write_all(self, said: meanings.Write, draft: Draft, blank: Token, stroke: Stroke) -> None:
        for unit in self._in_style(said.units):
            self._write(unit, draft, replace(blank, id=draft.next_id), stroke)
        if said.then:
            self._start_speaker(said.then, draft, blank)

    def _start_speaker(self, speaker: meanings.Speaker, draft: Draft, blank: Token) -> None:
        transcript = draft.transcript
        label = self._theory.relabelled(speaker, transcript.settings.speakers).label
        if speaker.closing:
            end_sentence(draft, replace(blank, id=draft.next_id), speaker.closing)
            self.tail.decode(draft)
        draft.put(replace(blank, id=draft.next_id, speaker=label))
        self.tail.note_end(draft)
        draft.mode = modes.after_a_speaker(transcript.mode) if label else transcript.mode
        self.tail.settle(draft)

    def _write(self, unit: meanings.Unit, draft: Draft, blank: Token, stroke: Stroke) -> None:
        if unit.text:
            draft.put(replace(blank, text=after_a_word(draft, unit.text), sounds=unit.sounds))
        elif sounds := tuple(sound for sound in unit.sounds if self._readings.of(sound)):
            draft.put(replace(blank, sounds=sounds, spelt_by="model"))
        else:
            earlier = Draft(draft.transcript)
            earlier.settled_through = min(draft.settled_through, earlier.next_id - 1)
            syllables = self._theory.syllables_near(self._theory.layout.chord(stroke))
            blank = replace(
                blank, sounds=unit.sounds, alternatives=self.tail.suggest(earlier, syllables)
            )
            self._put_raw(draft, blank, stroke, unit.sounds[0])

    def _undo(self, draft: Draft) -> int | None:
        if not (record := undoing.next_to_undo(self._history)):
            return None
        if record.domain_before is not None:
            self._switch_domain(draft, record.domain_before)
        undoing.undo(draft, record)
        self.tail.decode(draft)
        return record.stroke

    def _switch_domain(self, draft: Draft, name: str) -> bool:
        tail = self.tail
        try:
            self._use_domain(name, tail.privacy)
        except CantostenoError:
            return False
        tail.settle(draft)
        draft.domain = name
        return True

    def _follow_privacy(self, draft: Draft) -> None:
        """Text of another privacy settles as it is, so that neither can change the other."""
        privacy = Privacy.of_next(draft)
        provisional = draft.transcript.tokens.between(draft.settled_through + 1)
        if others := [token.id for token in provisional if Privacy.of(draft, token) != privacy]:
            self.tail.settle(draft, others[-1])
        if privacy != self.tail.privacy:
            self.tail.forget()
            self.tail = self._open_tail if privacy == Privacy() else self._new_tail(privacy)

    def _use_domain(self, name: str, privacy: Privacy | None = None) -> None:
        self._domain = self._domains[name or self._history.transcript.settings.domain]
        self._open_tail = self.tail = self._new_tail(Privacy())
        if privacy and privacy != Privacy():
            self.tail = self._new_tail(privacy)

    def _new_tail(self, privacy: Privacy) -> Tail:
        """A decoder notices the codes that it meets, so private text gets one of its own."""
        glossary = self._lessons.glossary_for(privacy.sealing)
        codes = self._theory.coded_units
        decoder = Decoder(self._domains.model, self._domain, codes, glossary, self._style)
        for unit in self._history.fixed_spellings:
            decoder.lattice.notice(meanings.Unit(*unit))
        return Tail(decoder, self._theory, privacy)

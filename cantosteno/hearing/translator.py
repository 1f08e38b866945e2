"""Works out what one stroke does to the text."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cantosteno.decoders.decoder import Decoder
from cantosteno.decoders.domain import GENERAL, Domains
from cantosteno.decoders.glossary import Glossary
from cantosteno.errors import CantostenoError
from cantosteno.hearing import proceedings
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.globals import apply_to_new_text
from cantosteno.hearing.outlines import Outlines
from cantosteno.hearing.revisions import Reviser
from cantosteno.hearing.tail import Tail
from cantosteno.hearing.typesetting import after_a_word
from cantosteno.lexicon import meanings
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Change, Token, with_insertions
from cantosteno.record.history import Footprint, History
from cantosteno.record.restrictions import strictest
from cantosteno.steno import Stroke

logger = logging.getLogger(__name__)


class Translation(NamedTuple):
    change: Change
    undoes: int | None = None  # the number of a stroke
    takes_in: int = 0
    cue: meanings.CueName | None = None


class Translator:
    def __init__(
        self,
        history: History,
        theory: Theory,
        domains: Domains,
        glossary: Glossary,
        style: HouseStyle | None,
    ) -> None:
        self._history = history
        self._theory = theory
        self._domains = domains
        self._readings = domains.model.readings
        self._glossary = glossary
        self._style = style
        self.follow_settings()
        self.outlines = Outlines(history, theory)

    def translate(self, stroke: Stroke, draft: Draft, number: int, time: int) -> Translation:
        transcript, chord = self._history.transcript, self._theory.layout.chord(stroke)
        if not chord.keys:  # Only keys such as Fn, which the theory does not read.
            return Translation(draft.change())
        blank, meaning = self._blank(draft, number, time), self._meaning(stroke, chord)
        is_reserved = isinstance(meaning, meanings.Reserved)
        if self._history.after_gap and isinstance(meaning, meanings.Command):
            # It may be meant for a stroke that was lost. Ignoring a seal would be worse, though.
            meaning = meaning if meanings.restricts(meaning) else None
        if transcript.mode and isinstance(meaning, meanings.Write) and meaning.units[0].sounds:
            meaning = None  # An English word that no dictionary has must not pass for Cantonese.
        if isinstance(meaning, meanings.Cue):
            return Translation(draft.change(), cue=meaning.name)
        if transcript.mode == "english word":
            draft.mode = ""
        if isinstance(meaning, meanings.Undo):
            undone = self._undo(draft)
            return Translation(draft.change(), undoes=undone)

        taken = None if is_reserved else self.outlines.write(draft, blank, stroke)
        if taken is not None:
            self.tail.decode(draft)
        elif not (meaning and self._carry_out(meaning, draft, blank, chord)):
            near = self.tail.suggest(draft, self._theory.syllables_near(chord))
            steno = str(stroke) if transcript.mode else self._theory.layout.format(chord)
            draft.put(replace(blank, text=steno, kind="raw", alternatives=near))
            self.tail.decode(draft)
        if apply_to_new_text(self._history, draft):
            self.tail.decode(draft)
        return Translation(draft.change(), takes_in=taken or 0)

    def follow_settings(self) -> None:
        """Call once the tail is settled and the settings have changed."""
        try:
            self.tail = self._tail_for(self._history.transcript.domain)
        except CantostenoError as error:  # A deleted domain must not lock a hearing.
            logger.warning("Decoding with the general model: %s", error)
            self.tail = self._tail_for(GENERAL)

    def _meaning(self, stroke: Stroke, chord: Stroke) -> meanings.Meaning | None:
        speakers = self._history.transcript.settings.speakers
        label = speakers.get(self._theory.layout.notation_of(stroke))
        return meanings.Speaker(label) if label else self._theory.meaning(chord)

    def _carry_out(
        self, meaning: meanings.Meaning, draft: Draft, blank: Token, chord: Stroke
    ) -> bool:
        """False if there was nothing to act on."""
        transcript = self._history.transcript
        match meaning:
            case meanings.Write(units):
                for unit in self._in_style(units):
                    draft.put(self._written(unit, draft, replace(blank, id=draft.next_id), chord))
                self.tail.decode(draft)
            case meanings.Speaker(label):
                draft.put(replace(blank, speaker=label))
                draft.mode = "" if label else transcript.mode
                self.tail.settle(draft)
            case meanings.Heading():
                proceedings.put_heading(draft, blank, meaning)
                self.tail.settle(draft)
            case meanings.SwitchState(state):
                if draft.state == "closed":  # Only a person at a screen reopens a hearing.
                    return False
                proceedings.switch_state(draft, self._history, blank, state)
                self.tail.settle(draft)
            case meanings.Seal():
                proceedings.seal(draft, transcript, meaning)
            case meanings.SwitchMode(mode):
                draft.mode = "" if mode == transcript.mode else mode
            case meanings.SwitchDomain(name):
                return self._switch_domain(draft, name)
            case _ if isinstance(meaning, meanings.Revision):
                return Reviser(draft, self.tail, self._readings, blank.strokes[0]).run(meaning)
        return True

    def as_raw_steno(self, stroke: Stroke, draft: Draft, number: int, time: int) -> Change:
        """The change for a stroke whose translation failed. It uses no model."""
        self.tail.forget()
        draft.put(replace(self._blank(draft, number, time), text=str(stroke), kind="raw"))
        self.tail.settle(draft)
        return draft.change()

    def _blank(self, draft: Draft, number: int, time: int) -> Token:
        token = Token(
            draft.next_id, time, "", strokes=(number,), off_record=draft.state != "sitting"
        )
        return replace(token, flags=("after-gap",)) if self._history.after_gap else token

    def _in_style(self, units: Sequence[meanings.Unit]) -> Sequence[meanings.Unit]:
        """A court's own style also governs the theory's briefs and codes."""
        if not (self._style and all(unit.sounds and unit.text for unit in units)):
            return units
        respelt = self._style.respell("".join(unit.text for unit in units))
        return [unit._replace(text=text) for unit, text in zip(units, respelt, strict=True)]

    def _written(self, unit: meanings.Unit, draft: Draft, blank: Token, chord: Stroke) -> Token:
        if unit.text:
            return replace(blank, text=after_a_word(draft, unit.text), sounds=unit.sounds)
        if sounds := tuple(sound for sound in unit.sounds if self._readings.of(sound)):
            return replace(blank, sounds=sounds, spelt_by="model")
        near = self.tail.suggest(
            Draft(self._history.transcript), self._theory.syllables_near(chord)
        )
        return replace(
            blank, text=unit.sounds[0], kind="raw", sounds=unit.sounds, alternatives=near
        )

    def _undo(self, draft: Draft) -> int | None:
        history, transcript = self._history, self._history.transcript
        if not (footprint := next(history.footprints.backwards(), None)):
            return None
        if draft.state in ("recess", "closed") and footprint.stroke <= history.state_since:
            return None  # Practice in a recess must not eat into the testimony.
        if footprint.state_before == "sitting":
            return footprint.stroke  # Going off the record stands, and so does its note.
        draft.mode = footprint.mode_before
        if footprint.domain_before is not None:
            self._switch_domain(draft, footprint.domain_before)
        self._keep_restrictions(draft, footprint)
        for token_id in footprint.added:
            # What an editor has inserted after a character goes with it.
            for token in transcript.tokens.between(token_id, with_insertions(token_id) + 1):
                draft.retract(token.id)
        for token in footprint.displaced:  # What an editor has typed since then stands.
            if max(transcript.edits.get(token.id, [0])) < footprint.stroke:
                draft.put(token)
        self.tail.decode(draft)
        return footprint.stroke

    def _keep_restrictions(self, draft: Draft, footprint: Footprint) -> None:
        """What is undone is usually written again, so that must be restricted as it was."""
        transcript = self._history.transcript
        sealings = map(transcript.restrictions.hidden_from, footprint.added)
        draft.sealing = strictest(draft.sealing, footprint.sealing_before or "", *sealings)
        if draft.state == "sitting":
            undone = filter(None, map(transcript.tokens.get, footprint.added))
            was_off = any(token.off_record for token in undone)
            draft.state = footprint.state_before or ("off-record" if was_off else "sitting")

    def _switch_domain(self, draft: Draft, name: str) -> bool:
        try:
            tail = self._tail_for(name)
        except CantostenoError:
            return False
        self.tail.settle(draft)
        self.tail, draft.domain = tail, name
        return True

    def _tail_for(self, domain: str) -> Tail:
        transcript, codes = self._history.transcript, self._theory.coded_units
        decoder = Decoder(
            self._domains.model,
            self._domains[domain or transcript.settings.domain],
            codes,
            self._glossary,
            self._style,
        )
        for unit in self._history.fixed_spellings:
            decoder.lattice.notice(meanings.Unit(*unit))
        return Tail(decoder, self._theory)

"""Works out what one stroke does to the text."""

from msgspec.structs import replace

from cantosteno.decoders.decoder import Decoder
from cantosteno.decoders.domain import Domains
from cantosteno.decoders.glossary import Glossary
from cantosteno.errors import CantostenoError
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.revisions import Reviser
from cantosteno.hearing.tail import Tail
from cantosteno.lexicon import meanings
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Change, Token
from cantosteno.record.history import History
from cantosteno.steno import Stroke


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
        self.tail = self._tail_for(history.transcript.domain)

    def translate(self, stroke: Stroke, number: int, time: int) -> tuple[Change, int | None]:
        """The stroke's change, and the number of the stroke that it undoes, if it does."""
        draft, undone = Draft(self._history.transcript), None
        chord = self._theory.chord(stroke)
        if not chord.keys:  # Only keys such as Fn, which no theory reads.
            return draft.change(), None
        blank = self._blank(draft, number, time)
        meaning = self._theory.meanings.get(chord)
        if self._history.after_gap and isinstance(meaning, meanings.Command):
            meaning = None  # It may be meant for a stroke that was lost, and would hit another.

        match meaning:
            case meanings.Write(units):
                for unit in units:
                    draft.put(self._written(unit, replace(blank, id=draft.next_id), chord))
                self.tail.decode(draft)
            case meanings.Speaker(label):
                speakers = self._history.transcript.settings.speakers
                draft.put(replace(blank, speaker=speakers.get(label, label)))
                self.tail.settle(draft)
            case meanings.Undo():
                undone = self._undo(draft)
            case meanings.SwitchDomain(name) if self._switch_domain(draft, name):
                pass
            case _ if isinstance(meaning, meanings.Revision) and Reviser(
                draft, self.tail, self._readings, number
            ).run(meaning):
                pass
            case _:
                near = self.tail.suggest(draft, self._theory.syllables_near(chord))
                draft.put(replace(blank, text=str(chord), kind="raw", alternatives=near))
                self.tail.decode(draft)
        return draft.change(), undone

    def as_raw_steno(self, stroke: Stroke, number: int, time: int) -> Change:
        """The change for a stroke whose translation failed. It uses no model."""
        self.tail.forget()
        draft = Draft(self._history.transcript)
        draft.put(replace(self._blank(draft, number, time), text=str(stroke), kind="raw"))
        self.tail.settle(draft)
        return draft.change()

    def _blank(self, draft: Draft, number: int, time: int) -> Token:
        token = Token(draft.next_id, time, "", strokes=(number,))
        return replace(token, flags=("after-gap",)) if self._history.after_gap else token

    def _written(self, unit: meanings.Unit, blank: Token, chord: Stroke) -> Token:
        if unit.text:
            return replace(blank, text=unit.text, sounds=unit.sounds)
        if sounds := tuple(sound for sound in unit.sounds if self._readings.of(sound)):
            return replace(blank, sounds=sounds, spelt_by="model")
        near = self.tail.suggest(
            Draft(self._history.transcript), self._theory.syllables_near(chord)
        )
        return replace(
            blank, text=unit.sounds[0], kind="raw", sounds=unit.sounds, alternatives=near
        )

    def _undo(self, draft: Draft) -> int | None:
        if not self._history.footprints:
            return None
        footprint = self._history.footprints[-1]
        if footprint.domain_before is not None:
            self._switch_domain(draft, footprint.domain_before)
        for token_id in footprint.added:
            draft.retract(token_id)
        for token in footprint.displaced:  # What an editor has typed since then stands.
            if self._history.last_edit.get(token.id, 0) < footprint.stroke:
                draft.put(token)
        self.tail.decode(draft)
        return footprint.stroke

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

"""The writer's commands on the last few characters: tones, candidates, marks, words and names."""

from msgspec.structs import replace

from cantosteno.hearing.draft import Draft
from cantosteno.hearing.tail import Tail
from cantosteno.lexicon import meanings
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.readings import Readings
from cantosteno.record.events import Token
from cantosteno.text import is_han


class Reviser:
    """Carries out one stroke's command. Each method says whether there was anything to act on."""

    def __init__(self, draft: Draft, tail: Tail, readings: Readings, stroke: int) -> None:
        self._draft = draft
        self._tail = tail
        self._readings = readings
        self._stroke = stroke

    def run(self, command: meanings.Revision) -> bool:
        if not self._draft.newest(1):
            return False
        if isinstance(command, meanings.Tone):
            return self._tone(command.digit)
        # The writer has looked at the text and acts on it, so it must stay as it was seen.
        self._tail.settle(self._draft)
        match command:
            case meanings.Step(by):
                return self._step(by)
            case meanings.Mark():
                (last,) = self._draft.newest(1)
                self._put(last, flags=tuple(dict.fromkeys([*last.flags, "marked"])))
                return True
            case meanings.ByWord(length, index):
                return self._by_word(length, index)
            case meanings.MakeName(length):
                return self._make_name(length)

    def _tone(self, digit: str) -> bool:
        (last,) = self._draft.newest(1)
        sounds = tuple(
            s for sound in last.sounds if self._readings.of(s := toneless(sound) + digit)
        )
        possible = self._characters(sounds)
        if not possible:
            return False
        if last.id > self._draft.settled_through and last.spelt_by == "model":
            self._put(last, sounds=sounds)
            self._tail.decode(self._draft)
            return True
        ranked = [
            c for c in dict.fromkeys([last.text, *last.alternatives, *possible]) if c in possible
        ]
        self._tail.settle(self._draft)
        self._put(last, sounds=sounds, text=ranked[0], alternatives=tuple(ranked[:8]))
        return True

    def _step(self, by: int) -> bool:
        (last,) = self._draft.newest(1)
        # The order does not depend on the choice, so stepping on reaches every character once.
        order = list(dict.fromkeys([*last.alternatives, *self._characters(last.sounds)]))
        if not order or order == [last.text]:
            return False
        place = order.index(last.text) + by if last.text in order else min(by, 0)
        self._put(chosen(last, order[place % len(order)]))
        return True

    def _by_word(self, length: int, index: int) -> bool:
        word = self._last_characters(length)
        if not word:
            return False
        text = self._tail.spell_alone(word)[index]
        self._put(chosen(word.pop(index), text))
        for token in word:
            self._draft.retract(token.id)
        return True

    def _make_name(self, length: int) -> bool:
        name = self._last_characters(length)
        for token in name:
            flags = tuple(dict.fromkeys([*token.flags, "name"]))
            self._put(token, flags=flags, ends_name=length if token is name[-1] else 0)
        return bool(name)

    def _last_characters(self, count: int) -> list[Token]:
        tokens = self._draft.newest(count)
        usable = len(tokens) == count and all(t.sounds and is_han(t.text) for t in tokens)
        return tokens if usable else []

    def _characters(self, sounds: tuple[str, ...]) -> list[str]:
        return [reading.character for sound in sounds for reading in self._readings.of(sound)]

    def _put(self, token: Token, **fields: object) -> None:
        self._draft.put(replace(token, strokes=(*token.strokes, self._stroke), **fields))


def chosen(token: Token, text: str) -> Token:
    """The token as a person has spelt it, which answers the model's doubts."""
    flags = tuple(flag for flag in token.flags if flag in ("marked", "name"))
    return replace(token, text=text, kind="text", spelt_by="person", confidence=1.0, flags=flags)

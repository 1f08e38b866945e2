"""The writer's commands on the last few characters: tones, candidates, marks, words and names."""

from msgspec.structs import replace

from cantosteno.decoders.flags.flagger import ALTERNATIVES
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.tail import Tail
from cantosteno.lexicon import meanings
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.readings import Readings
from cantosteno.record.tokens import Token
from cantosteno.text import Flag, is_han

_SIGNS = {*meanings.CLOSING_SIGNS, *meanings.PAUSING_SIGNS}
_MOST_ADDED = 2  # tokens after a word: a sign and a speaker


class Reviser:
    """Carries out one stroke's command. Each method says whether there was anything to act on."""

    def __init__(self, draft: Draft, tail: Tail, readings: Readings, stroke: int) -> None:
        self._draft = draft
        self._tail = tail
        self._readings = readings
        self._stroke = stroke

    def run(self, command: meanings.Revision) -> bool:
        off_record = self._draft.is_off_record
        # Practice in a recess must not reach back into the testimony.
        if not any(token.off_record == off_record for token in self._draft.newest(1)):
            return False
        if isinstance(command, meanings.Tones):
            return self._tones(command.digits)
        # The writer has looked at the text and acts on it, so it must stay as it was seen.
        self._tail.settle(self._draft)
        match command:
            case meanings.Step(by):
                return self._step(by)
            case meanings.Pick(index):
                (last,) = self._newest(1)
                for text in (picked := self._candidates(last)[index : index + 1]):
                    self._put(chosen(last, text))
                return bool(picked)
            case meanings.Mark():
                (last,) = self._newest(1)
                self._put(flagged(last, "marked"))
                return True
            case meanings.ByWord(length, index):
                return self._by_word(length, index)
            case meanings.MakeName(length):
                return self._make_name(length)

    def _tones(self, digits: str) -> bool:
        tokens = self._last_characters(len(digits))
        narrowed = [
            tuple(s for sound in token.sounds if self._readings.of(s := toneless(sound) + digit))
            for token, digit in zip(tokens, digits, strict=False)
        ]
        if not tokens or not all(narrowed):
            return False
        is_open = all(t.id > self._draft.settled_through and t.spelt_by == "model" for t in tokens)
        if not is_open:
            self._tail.settle(self._draft)
        for token, sounds in zip(tokens, narrowed, strict=True):
            possible = self._characters(sounds)
            ranked = [c for c in (token.text, *token.alternatives, *possible) if c in possible]
            alternatives = "".join(dict.fromkeys(ranked))[:ALTERNATIVES]
            narrower = replace(token, sounds=sounds, alternatives=alternatives, overwritten=None)
            self._put(replace(narrower, text=ranked[0]))
        if is_open:
            self._tail.decode(self._draft)
        return True

    def _candidates(self, token: Token) -> list[str]:
        """The order does not depend on the choice, so stepping on reaches every character once."""
        return list(dict.fromkeys([*token.alternatives, *self._characters(token.sounds)]))

    def _step(self, by: int) -> bool:
        (last,) = self._newest(1)
        order = self._candidates(last)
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
            self._put(replace(flagged(token, "name"), ends_name=length if token is name[-1] else 0))
        return bool(name)

    def _last_characters(self, count: int) -> list[Token]:
        tokens = self._newest(count)
        usable = len(tokens) == count and all(t.sounds and is_han(t.text) for t in tokens)
        return tokens if usable else []

    def _newest(self, count: int) -> list[Token]:
        """They end with a word, if its own stroke also wrote the sign and speaker after it."""
        tokens = self._draft.newest(count + _MOST_ADDED)
        end = len(tokens)
        while end and (tokens[end - 1].speaker is not None or tokens[end - 1].text in _SIGNS):
            end -= 1
        is_joined = end and all(
            added.strokes and added.strokes[0] in tokens[end - 1].strokes for added in tokens[end:]
        )
        return tokens[: end if is_joined else None][-count:]

    def _characters(self, sounds: tuple[str, ...]) -> list[str]:
        return [reading.character for sound in sounds for reading in self._readings.of(sound)]

    def _put(self, token: Token) -> None:
        self._draft.put(replace(token, strokes=(*token.strokes, self._stroke)))


def flagged(token: Token, flag: Flag) -> Token:
    return token if flag in token.flags else replace(token, flags=(*token.flags, flag))


def chosen(token: Token, text: str) -> Token:
    """The token as a person has spelt it, which answers the model's doubts."""
    flags = tuple(flag for flag in token.flags if flag in ("marked", "name", "untimed"))
    return replace(
        token,
        text=text,
        kind="text",
        spelt_by="person",
        confidence=1.0,
        flags=flags,
        not_a_name=False,
        overwritten=None,
    )

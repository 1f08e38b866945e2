"""Works out which word a correction was of, so that its other places can be offered."""

from collections.abc import Sequence

from cantosteno.decoders.bigrams import WORD
from cantosteno.decoders.model import Model
from cantosteno.hearing.tail import Privacy
from cantosteno.lexicon.jyutping import possibly_meant
from cantosteno.lexicon.symbols import BREAK
from cantosteno.lexicon.words import is_word
from cantosteno.record.events import Edited
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import Token

_LONGEST = 8


def corrected_word(edit: Edited, around: Sequence[Token], model: Model) -> Sequence[Token]:
    """None if the edit has been undone, changed a sound, or changed no word's character."""
    was = {token.id: token.text for token in edit.was}
    changed = {t.id: t.text for t in edit.change.replaced if t.text != was[t.id]}
    places = [at for at, token in enumerate(around) if token.text == changed.get(token.id)]
    if edit.how != "typed" or edit.change.added or not 0 < len(places) == len(changed):
        return ()
    text = "".join(token.text if _has_its_sound(token, model) else BREAK for token in around)
    first, end = places[0], places[-1] + 1
    spans = [
        (start, start + size)
        for size in (4, 3, 2)
        for start in range(max(0, end - size), min(first, len(text) - size) + 1)
    ]
    names = [(s, e) for s, e in spans if e - s > 2 and model.names.is_name(text, s, e - s)]
    words = [(s, e) for s, e in spans if is_word(text[s:e])]
    pairs = [(s, e) for s, e in spans if e - s == 2 and model.bigrams.measure(*text[s:e]) > WORD]
    for start, stop in (*names, *words, (first, end), *pairs):
        if 1 < stop - start <= _LONGEST and BREAK not in text[start:stop]:
            return around[start:stop]
    return ()


def may_be_offered(word: Sequence[Token], place: Sequence[Token], transcript: Transcript) -> bool:
    """A spelling that is sealed or off the record must not be carried into more open text."""

    def privacies(tokens: Sequence[Token]) -> set[Privacy]:
        return {Privacy.within(transcript, token) for token in tokens}

    return all(there.may_use(here) for there in privacies(place) for here in privacies(word))


def _has_its_sound(token: Token, model: Model) -> bool:
    meant = possibly_meant(token.sounds)
    return token.speaker is None and not meant.isdisjoint(model.readings.syllables_of(token.text))

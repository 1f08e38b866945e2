"""Works out which word a correction was of, so that its other places can be offered."""

from collections.abc import Sequence

from cantosteno.decoders.bigrams import WORD
from cantosteno.decoders.model import Model
from cantosteno.decoders.symbols import BREAK
from cantosteno.lexicon.jyutping import possibly_meant
from cantosteno.lexicon.words import is_word
from cantosteno.record.events import Edited, Token

_LONGEST = 8


def corrected_word(edit: Edited, around: Sequence[Token], model: Model) -> Sequence[Token]:
    """None of them if the edit changed a sound, or only a character that is part of no word."""
    was = {token.id: token.text for token in edit.was}
    changed = {token.id for token in edit.change.replaced if token.text != was[token.id]}
    places = [at for at, token in enumerate(around) if token.id in changed]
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


def _has_its_sound(token: Token, model: Model) -> bool:
    meant = possibly_meant(token.sounds)
    return token.speaker is None and not meant.isdisjoint(model.readings.syllables_of(token.text))

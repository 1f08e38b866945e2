"""Says from a token's record whether a person picked its character out."""

from collections.abc import Iterable, Mapping, Sequence

from cantosteno.lexicon.name_characters import fold, lazy_class, sounds_of
from cantosteno.record.tokens import Token

_BY_HAND = ("person", "global")


def is_picked(
    token: Token, neighbours: Iterable[Token], edits: Mapping[int, Sequence[int]]
) -> bool:
    """Whether it was given a tone, made a name, put over the decoder's choice, or typed alone.

    A character that was only confirmed, or typed in a passage, is no likelier to be a name for it.
    """
    has_tone = token.spelt_by == "model" and any(sound[-1].isdigit() for sound in token.sounds)
    if has_tone or token.ends_name == 1:
        return True
    if token.spelt_by not in _BY_HAND:
        return False
    if token.sounds and token.alternatives:
        return token.text != token.alternatives[0]
    if len(token.text) == len(token.sounds) == 1 and not _has_its_sound(token):
        return True  # It has taken the place of a character that a code or a brief wrote.
    own = set(edits.get(token.id, ())[:1])  # Later ones may only have moved a paragraph.
    return sum(map(str.isalnum, token.text)) == 1 and not any(
        each.spelt_by in _BY_HAND and each.text.isalnum() and own.issubset(edits.get(each.id, ()))
        for each in neighbours
    )


def _has_its_sound(token: Token) -> bool:
    return lazy_class(token.sounds[0]) in sounds_of(fold(token.text)).every

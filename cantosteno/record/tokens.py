"""The pieces of a transcript, and their ids. Like the events, they are part of the file format."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from cantosteno.lexicon.meanings import Style
from cantosteno.text import Flag

# A stroke's tokens have multiples of this as ids, which leaves room for an editor's insertions.
ID_STEP = 100_000
ENDLESS = 2**53 - 1  # beyond every id, and still exact in a browser

# How a dictionary's text is to be set after a token. It is stored so that undo restores it.
# `all upper` lasts while text is attached, and no suffix respells a word that is `closed`.
Join = Literal[
    "word", "glue", "attach", "capital", "lower", "upper", "all upper", "closed", "stitch"
]
# A gap's text is its cause. Only a view has tokens that are withheld.
Kind = Literal["text", "raw", "gap", "withheld"]


class NewIds(dict[int, int]):
    """By each id that a token has given up to make room, the one that it has now.

    No id is used again, so any other id stands for itself.
    """

    def __missing__(self, token_id: int) -> int:
        return token_id

    def copy(self) -> "NewIds":
        return NewIds(self)


class Overwritten(Struct, frozen=True, gc=False):
    """Names the global that wrote a token, and keeps what undoing that global puts back."""

    event: int
    first: int  # the ids of the whole place that it changed
    last: int
    was: "Token | None"  # None for a character that it inserted


class Token(Struct, frozen=True, omit_defaults=True, gc=False):
    """A piece of the transcript, usually one character. Ids rise in the order of the text."""

    id: int
    time: int  # milliseconds since 1970; 0 where the source gave none
    text: str
    kind: Kind = "text"
    speaker: str | None = None  # Starts a paragraph. Empty when the same speaker goes on.
    strokes: tuple[int, ...] = ()  # the numbers of the events that made it what it is
    sounds: tuple[str, ...] = ()
    spelt_by: Literal["theory", "model", "person", "global"] = "theory"
    alternatives: str = ""  # characters, the likeliest first
    confidence: float = 1.0
    flags: tuple[Flag, ...] = ()
    ends_name: int = 0  # the length of the name of the case that ends here
    joins: tuple[Join, ...] = ()
    style: Style = "speech"  # of the paragraph that it starts
    off_record: bool = False
    not_a_name: bool = False  # A person has said that it only sounds like an anonymised name.
    overwritten: Overwritten | None = None

    def following(self, ids: NewIds) -> Self:
        if named := self.overwritten:
            first, last = ids[named.first], ids[named.last]
            named = Overwritten(named.event, first, last, named.was and named.was.following(ids))
        elif self.id not in ids:
            return self
        return replace(self, id=ids[self.id], overwritten=named)


def tokens_following(tokens: tuple[Token, ...], ids: NewIds) -> tuple[Token, ...]:
    return tuple(token.following(ids) for token in tokens)


def with_insertions(token_id: int) -> int:
    """The highest id that text inserted after this token can have."""
    return token_id - token_id % ID_STEP + ID_STEP - 1

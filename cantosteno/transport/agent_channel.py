"""What an agent and its server say to each other, encrypted so that the broker learns nothing.

The agent sends the strokes after the last that it knows the server has, and names that one.
The server takes them only if it does have it, and says where it stands once they are synced.
So any message may be lost, repeated or replayed, and the broker has to keep nothing.
"""

import secrets
from typing import Annotated, Literal, TypeVar

import msgspec

from cantosteno.steno import Bookmark, GapCause
from cantosteno.transport.cipher import KEY_SIZE, Cipher, derive, read_key, written_key
from cantosteno.writers import LinkState

MOST_ENTRIES = 100  # in one batch
TO_SERVERS = "cantosteno/agents/+/up"

_LONGEST_MESSAGE = 128 * 1024

# Larger numbers would fit neither the record nor a calendar, and so would stop the hearing.
_Number = Annotated[int, msgspec.Meta(ge=0, le=10**13)]
Place = tuple[str, _Number]  # an epoch, and a sequence number in it


class SpoolEntry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A stroke, a gap, proof of no gap, or a bookmark. Each run of an agent draws a new epoch."""

    place: Place
    time: _Number
    keys: tuple[str, ...] = ()
    gap: GapCause | None = None
    bookmark: Bookmark | None = None
    parting: bool = False  # The agent was stopped on purpose.
    leeway: _Number = 0  # It may have been written so many milliseconds before `time`.
    unbroken: bool = False


class AgentBatch(msgspec.Struct, frozen=True):
    challenge: str  # The answer repeats it, which an answer recorded earlier cannot.
    after: Place | None
    entries: list[SpoolEntry]
    writer: LinkState
    time: _Number = 0  # by the agent's clock, which says how long each entry has waited


class Answer(msgspec.Struct, frozen=True):
    challenge: str
    accepted: bool
    last: Place | None  # the batch's last if it was accepted, or else the server's own
    bookmark: Bookmark | None
    closed: bool


Message = TypeVar("Message", AgentBatch, Answer)
_Direction = Literal["up", "down"]
_DIRECTIONS: dict[type, _Direction] = {AgentBatch: "up", Answer: "down"}


def new_key() -> str:
    return written_key(secrets.token_bytes(KEY_SIZE))


class AgentChannel:
    """Both ends derive everything from one key, which belongs to one hearing."""

    def __init__(self, key: str) -> None:
        secret = read_key(key)
        self.name = derive(secret, "name")[:16].hex()
        self._ciphers = {kind: Cipher(secret, way) for kind, way in _DIRECTIONS.items()}

    def topic(self, kind: type[Message]) -> str:
        return f"cantosteno/agents/{self.name}/{_DIRECTIONS[kind]}"

    def encrypt(self, message: Message) -> bytes:
        return self._ciphers[type(message)].encrypt(msgspec.json.encode(message))

    def decrypt(self, encrypted: bytes, kind: type[Message]) -> Message | None:
        """None for anything that the other end did not write."""
        if len(encrypted) > _LONGEST_MESSAGE:
            return None
        try:
            return msgspec.json.decode(self._ciphers[kind].decrypt(encrypted), type=kind)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            return None

"""What an agent and its server say to each other, sealed so that the broker learns none of it.

The agent sends the strokes after the last that it knows the server has, and names that one.
The server takes them only if it does have it, and says where it stands once they are synced.
So any message may be lost, repeated or replayed, and the broker has to keep nothing.
"""

import base64
import binascii
import secrets
from typing import Literal, TypeVar

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from cantosteno.devices.states import LinkState
from cantosteno.errors import CantostenoError
from cantosteno.steno import Bookmark, GapCause

MOST_ENTRIES = 100  # in one batch
TO_SERVERS = "cantosteno/agents/+/up"

_KEY_SIZE, _NONCE_SIZE = 32, 12
_PADDING = 512  # Otherwise a message's length would give away how many keys its stroke has.
_LONGEST_MESSAGE = 128 * 1024

Place = tuple[str, int]  # an epoch, and a sequence number in it


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A stroke, a gap, or only a bookmark. Each run of an agent draws a new epoch."""

    place: Place
    time: int
    keys: tuple[str, ...] = ()
    gap: GapCause | None = None
    bookmark: Bookmark | None = None
    parting: bool = False  # The agent was stopped on purpose.


class Batch(msgspec.Struct, frozen=True):
    challenge: str  # The answer repeats it, which an answer recorded earlier cannot.
    after: Place | None
    entries: list[Entry]
    writer: LinkState
    time: int = 0  # by the agent's clock, which says how long each entry has waited


class Answer(msgspec.Struct, frozen=True):
    challenge: str
    accepted: bool
    last: Place | None  # the batch's last if it was accepted, or else the server's own
    bookmark: Bookmark | None
    closed: bool


Message = TypeVar("Message", Batch, Answer)
_Direction = Literal["up", "down"]
_DIRECTIONS: dict[type, _Direction] = {Batch: "up", Answer: "down"}


def new_key() -> str:
    return base64.b32encode(secrets.token_bytes(_KEY_SIZE)).decode().rstrip("=")


class Channel:
    """Both ends derive everything from one key, which belongs to one hearing."""

    def __init__(self, key: str) -> None:
        try:
            secret = base64.b32decode("".join(key.split()) + "====", casefold=True)
        except (binascii.Error, ValueError):
            secret = b""
        if len(secret) != _KEY_SIZE:
            raise CantostenoError("that is not a key from `cantosteno pair`")

        def derive(purpose: str) -> bytes:
            return HKDF(SHA256(), _KEY_SIZE, None, f"cantosteno 1 {purpose}".encode()).derive(
                secret
            )

        self.name = derive("name")[:16].hex()
        self._ciphers = {kind: ChaCha20Poly1305(derive(way)) for kind, way in _DIRECTIONS.items()}

    def topic(self, kind: type[Message]) -> str:
        return f"cantosteno/agents/{self.name}/{_DIRECTIONS[kind]}"

    def seal(self, message: Message) -> bytes:
        plain, nonce = msgspec.json.encode(message), secrets.token_bytes(_NONCE_SIZE)
        padded = plain + b" " * (-len(plain) % _PADDING)
        return nonce + self._ciphers[type(message)].encrypt(nonce, padded, None)

    def unseal(self, sealed: bytes, kind: type[Message]) -> Message | None:
        """None for anything that the other end did not write."""
        if not _NONCE_SIZE < len(sealed) <= _LONGEST_MESSAGE:
            return None
        try:
            plain = self._ciphers[kind].decrypt(sealed[:_NONCE_SIZE], sealed[_NONCE_SIZE:], None)
            return msgspec.json.decode(plain, type=kind)
        except (InvalidTag, msgspec.DecodeError):
            return None

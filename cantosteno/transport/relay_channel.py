"""What a server and its relays say to each other. docs/relay.md says what this protects.

The server sends every relay one numbered stream, so a relay knows when it has missed something.
Each relay keeps sending challenges, and the stream's heartbeats repeat them, so it also knows that
the stream is neither a recording nor held back.
"""

import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct

from cantosteno.errors import blaming
from cantosteno.files import make_private_folder, replacing
from cantosteno.transport.agent_channel import new_key
from cantosteno.transport.cipher import KEY_SIZE, Cipher, derive, read_key, written_key

_SIGNATURE_SIZE = 64
_LONGEST_REQUEST = 64 * 1024

Position = tuple[str, int]  # a stream's random name, and a message's number in it


class Pass(Struct, frozen=True, array_like=True):
    """What a relay is told of a public link."""

    hearing: str
    expires: int


class Heartbeat(Struct, frozen=True, tag=True):
    challenges: list[str]
    passes: dict[str, Pass]  # by the hash of the token, which opens nothing


class News(Struct, frozen=True, tag=True):
    hearing: str
    messages: list[msgspec.Raw]  # as the feed gave them to a public viewer; none once it stops
    is_recap: bool = False  # They greet a relay that lacks the hearing, and are no news to others.


class Bulletin(Struct, frozen=True):
    position: Position
    body: Heartbeat | News


class RelayRequest(Struct, frozen=True):
    challenge: str
    position: Position  # of the last bulletin that the relay took
    lacking: list[str]  # hearings


class RelayChannel:
    """A relay's key can read the stream but cannot sign it, so no relay can mislead another."""

    def __init__(self, key: str) -> None:
        both = read_key(key, 2 * KEY_SIZE, "pair --relay")
        secret, self._server = both[:KEY_SIZE], Ed25519PublicKey.from_public_bytes(both[KEY_SIZE:])
        self._up, self._down = Cipher(secret, "up"), Cipher(secret, "down")
        name = derive(secret, "name")[:16].hex()
        self.key = key
        self.up, self.down = f"cantosteno/relays/{name}/up", f"cantosteno/relays/{name}/down"

    def encrypt_request(self, request: RelayRequest) -> bytes:
        return self._up.encrypt(msgspec.json.encode(request))

    def read_bulletin(self, signed: bytes) -> Bulletin | None:
        """None for anything that the server did not write."""
        signature, encrypted = signed[:_SIGNATURE_SIZE], signed[_SIGNATURE_SIZE:]
        with suppress(InvalidSignature):
            self._server.verify(signature, encrypted)
            return msgspec.json.decode(
                zlib.decompress(self._down.decrypt(encrypted)), type=Bulletin
            )
        return None


class ServersChannel(RelayChannel):
    def __init__(self, own_key: str) -> None:
        secret = read_key(own_key, command="pair --relay")
        self._signer = Ed25519PrivateKey.from_private_bytes(derive(secret, "signing"))
        public = self._signer.public_key().public_bytes_raw()
        super().__init__(written_key(derive(secret, "relays") + public))

    def sign_bulletin(self, bulletin: Bulletin) -> bytes:
        encrypted = self._down.encrypt(zlib.compress(msgspec.json.encode(bulletin), level=1))
        return self._signer.sign(encrypted) + encrypted

    def read_request(self, encrypted: bytes) -> RelayRequest | None:
        """None for anything that a relay did not write."""
        if len(encrypted) <= _LONGEST_REQUEST:
            with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
                return msgspec.json.decode(self._up.decrypt(encrypted), type=RelayRequest)
        return None


def key_file(data: Path) -> Path:
    return data / "relays.key"


def pair_relay(data: Path) -> str:
    """The key that all of a server's relays share. Deleting the server's own revokes it."""
    path = key_file(data)
    if not path.exists():
        make_private_folder(data)
        with replacing(path) as unfinished:
            unfinished.write_text(f"{new_key()}\n")
    with blaming(str(path)):
        return ServersChannel(path.read_text(errors="replace")).key

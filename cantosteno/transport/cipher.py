"""Keys that people copy by hand, and the encryption of messages that cross the broker."""

import base64
import binascii
import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from cantosteno.errors import CantostenoError
from cantosteno.text import half_width

KEY_SIZE = 32
_NONCE_SIZE = 12
_PADDING = 512  # Otherwise a message's length would give away how many keys its stroke has.


def written_key(secret: bytes) -> str:
    return base64.b32encode(secret).decode().rstrip("=")


def read_key(key: str, size: int = KEY_SIZE, command: str = "pair") -> bytes:
    letters = "".join(half_width(key).split())
    try:
        secret = base64.b32decode(letters + "=" * (-len(letters) % 8), casefold=True)
    except (binascii.Error, ValueError):
        secret = b""
    if len(secret) != size:
        raise CantostenoError(f"that is not a key from `cantosteno {command}`")
    return secret


def derive(secret: bytes, purpose: str) -> bytes:
    return HKDF(SHA256(), KEY_SIZE, None, f"cantosteno 1 {purpose}".encode()).derive(secret)


class Cipher:
    """Encrypts one direction's messages. A decrypted one ends in the spaces that padded it."""

    def __init__(self, secret: bytes, direction: str) -> None:
        self._cipher = ChaCha20Poly1305(derive(secret, direction))

    def encrypt(self, plain: bytes) -> bytes:
        nonce = secrets.token_bytes(_NONCE_SIZE)
        return nonce + self._cipher.encrypt(nonce, plain + b" " * (-len(plain) % _PADDING), None)

    def decrypt(self, encrypted: bytes) -> bytes:
        """Empty for anything that was not encrypted with this key."""
        if len(encrypted) <= _NONCE_SIZE:
            return b""
        try:
            return self._cipher.decrypt(encrypted[:_NONCE_SIZE], encrypted[_NONCE_SIZE:], None)
        except InvalidTag:
            return b""

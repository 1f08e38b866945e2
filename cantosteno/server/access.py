"""Links. A link's token grants one role at one hearing, and only its hash is stored."""

import secrets
import socket
from hashlib import sha256
from pathlib import Path

import msgspec

from cantosteno.files import make_private_folder, replacing
from cantosteno.record.views import Role


class Grant(msgspec.Struct, frozen=True):
    hearing: str
    role: Role


class Links:
    """A file for each link, so that another process can add one while the server runs."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "links"

    def create(self, grant: Grant) -> str:
        token = secrets.token_urlsafe(24)
        make_private_folder(self._folder)
        with replacing(self._path(token)) as path:
            path.write_bytes(msgspec.json.encode(grant))
        return token

    def revoke(self, token: str) -> None:
        self._path(token).unlink(missing_ok=True)

    def find(self, token: str) -> Grant | None:
        return _read(self._path(token))

    def exist_for(self, hearing: str) -> bool:
        grants = map(_read, self._folder.glob("*.json"))
        return any(grant and grant.hearing == hearing for grant in grants)

    def _path(self, token: str) -> Path:
        return self._folder / f"{sha256(token.encode()).hexdigest()}.json"


def _read(path: Path) -> Grant | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Grant)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def viewer_url(host: str, port: int, token: str) -> str:
    """Browsers never send a fragment, so the token stays out of proxies' logs."""
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/#{token}"

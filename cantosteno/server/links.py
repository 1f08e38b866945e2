"""Links. A link's token grants one role at one hearing, and only its hash is stored."""

import re
import secrets
from hashlib import sha256
from pathlib import Path

import msgspec

from cantosteno.clock import now
from cantosteno.errors import CantostenoError
from cantosteno.files import make_private_folder, replacing, sync_folder
from cantosteno.record.roles import Role

EVERY_HEARING = ""  # in the link of whoever administers the whole server
USUAL_HOURS, MOST_HOURS = 30 * 24, 366 * 24


class Link(msgspec.Struct, frozen=True):
    id: str  # the hash of its token
    hearing: str
    role: Role
    name: str
    may_save: bool
    expires: int

    @property
    def label(self) -> str:
        return f"{self.role} {self.id[:6]}"

    @property
    def author(self) -> str:
        """The record's name for whoever holds it."""
        return f"{self.name} ({self.label})" if self.name else self.label

    def admits_to(self, hearing: str) -> bool:
        return self.hearing in (hearing, EVERY_HEARING)


class Links:
    """A file for each link, so that another process can add or revoke one while the server runs."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "links"
        self._listed: dict[str, Link | None] = {}

    def create(
        self,
        hearing: str,
        role: Role,
        name: str = "",
        hours: float = USUAL_HOURS,
        may_save: bool | None = None,
    ) -> str:
        """Returns the token. Unless told otherwise, every role but the public may save."""
        if hearing == EVERY_HEARING and role != "admin":
            raise CantostenoError(f"a {role}'s link is for one hearing")
        token = secrets.token_urlsafe(24)
        may_save = role != "public" if may_save is None else may_save
        link = Link(id_of(token), hearing, role, name, may_save, now() + round(hours * 3_600_000))
        make_private_folder(self._folder)
        with replacing(self._folder / f"{link.id}.json") as path:
            path.write_bytes(msgspec.json.encode(link))
        return token

    def revoke(self, link: Link) -> None:
        (self._folder / f"{link.id}.json").unlink(missing_ok=True)
        sync_folder(self._folder)

    def with_id(self, link_id: str) -> Link | None:
        """None once it has expired or been revoked."""
        if not re.fullmatch("[0-9a-f]{32}", link_id):
            return None
        try:
            link = msgspec.json.decode((self._folder / f"{link_id}.json").read_bytes(), type=Link)
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        return link if now() < link.expires else None

    def admits_participant(self, token: str) -> bool:
        link = self.with_id(id_of(token))
        return link is not None and link.role != "public"

    def in_force(self) -> list[Link]:
        """A link's file never changes, so it is read once, however often relays are told of it."""
        known, ids = self._listed, (path.stem for path in self._folder.glob("*.json"))
        self._listed = listed = {i: known[i] if i in known else self.with_id(i) for i in ids}
        links = (link for link in listed.values() if link and now() < link.expires)
        return sorted(links, key=lambda link: link.expires)


def id_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()[:32]


def link_url(address: str, hearing: str, token: str) -> str:
    """Browsers never send a fragment, so the token stays out of proxies' logs."""
    return f"{address}{'admin.html' * (hearing == EVERY_HEARING)}#{token}"

"""What every command is. Only `Hearing.execute` carries one out."""

from collections.abc import Callable
from hashlib import sha256
from typing import ClassVar, NamedTuple

import msgspec

from cantosteno.decoders.domain import Domains
from cantosteno.hearing.checks import Author
from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Event
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.roles import Role, Roles
from cantosteno.record.state.history import History


class Context(NamedTuple):
    """What a command may consult. It changes nothing but its draft."""

    history: History
    theory: Theory
    domains: Domains
    role: Role
    time: int
    layout: Callable[[], PageLayout]
    settle: Callable[[Draft], None]  # It settles the whole tail as it is shown.


class Command(msgspec.Struct, frozen=True, tag=True):
    ROLES: ClassVar[Roles]  # those who may give it

    def carry_out(self, draft: Draft, context: Context) -> Event:
        """Fill the draft and return the event, which gets the draft's change once it is checked."""
        raise NotImplementedError

    def author(self, role: Role) -> Author:
        """What the check of the finished change must know of whoever gave it."""
        return Author(role)

    def digest(self) -> str:
        return sha256(msgspec.json.encode(self, order="sorted")).hexdigest()[:16]

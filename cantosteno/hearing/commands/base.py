"""What every command is. Only `Hearing.execute` carries one out."""

from collections.abc import Callable, Container, Generator, Mapping
from hashlib import sha256
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import msgspec

from cantosteno.decoders.domain import Domains
from cantosteno.hearing.checks import Author
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.replaying.scratch import Scratch
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Event
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.roles import Role, Roles
from cantosteno.record.state.history import History
from cantosteno.record.tokens import NewIds

Range = TypeVar("Range", bound=Any)


class Context(NamedTuple):
    """What a command may consult. It changes nothing but its draft."""

    history: History
    theory: Theory
    domains: Domains
    role: Role
    time: int
    seen: int  # how many events there are. `history` may also have moves that are only being tried.
    layout: Callable[[], PageLayout]
    settle: Callable[[Draft], None]  # It settles the whole tail as it is shown.
    scratch: Callable[[], Scratch]
    places: Mapping[int, bool] = {}  # whether each of the command's places was changed
    plan: Any = None  # what the command's own `plan` returned


def range_following(named: Range, ids: NewIds) -> Range:
    """For anything that names a passage by its `first` and `last` tokens."""
    return msgspec.structs.replace(named, first=ids[named.first], last=ids[named.last])


class Command(msgspec.Struct, frozen=True, tag=True):
    ROLES: ClassVar[Roles]  # those who may give it

    def following(self, ids: NewIds) -> Self:
        """The same command, for tokens that may have moved since its author saw them."""
        return self

    def places(self, context: Context) -> Mapping[int, Callable[[Draft], bool]]:
        """For a command that works in many places, each place's work by its first id.

        That work fills a draft of its own, and says whether the place could be changed. It is all
        done, and taken into the command's draft, before `carry_out`.
        """
        return {}

    def plan(self, context: Context) -> Generator[None, None, object]:
        """Slow work that comes before `carry_out`. The hearing may change at each yield."""
        yield from ()
        return None

    def carry_out(self, draft: Draft, context: Context) -> Event:
        """Fill the draft and return the event, which gets the draft's change once it is checked."""
        raise NotImplementedError

    def author(self, role: Role) -> Author:
        """What the check of the finished change must know of whoever gave it."""
        return Author(role)

    def undone_globals(self, history: History) -> Container[int]:
        """Those whose text may not come back, once this command is done."""
        return history.undone_globals

    def digest(self) -> str:
        return sha256(msgspec.json.encode(self, order="sorted")).hexdigest()[:16]

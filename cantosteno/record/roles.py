"""The roles, and what each may see and do."""

from typing import Literal, NamedTuple

from cantosteno.errors import ForbiddenError
from cantosteno.lexicon.meanings import HiddenFrom

Role = Literal["admin", "reporter", "editor", "bench", "counsel", "public"]
Roles = tuple[Role, ...]

ADMINS: Roles = ("admin",)
WRITERS: Roles = (*ADMINS, "reporter")
EDITORS: Roles = (*WRITERS, "editor")
OFFICERS: Roles = (*EDITORS, "bench")
AUTHORITIES: Roles = (*ADMINS, "bench")

_READING = ("kind", "speaker", "flags")
_WORKING = (*_READING, "time", "strokes", "sounds", "spelt_by", "alternatives", "confidence")


class Rights(NamedTuple):
    fields: tuple[str, ...]  # of a token, besides its id and text. No other leaves the server.
    bound_by: tuple[HiddenFrom, ...] = ()  # A role that any restriction binds never gets steno.
    provisional: bool = True
    history: bool = False
    off_record: bool = False


RIGHTS: dict[Role, Rights] = {
    "admin": Rights(_WORKING, history=True),
    "reporter": Rights(_WORKING, history=True, off_record=True),
    "editor": Rights(_WORKING, history=True),
    "bench": Rights(_READING),
    "counsel": Rights(_READING, bound_by=("counsel",)),
    "public": Rights(_READING, bound_by=("counsel", "public"), provisional=False),
}


def check_role(role: Role, allowed: Roles) -> None:
    if role not in allowed:
        raise ForbiddenError(f"only these roles may do this: {', '.join(allowed)}")

"""Opens a hearing with another's set-up."""

import secrets
from collections.abc import Mapping
from typing import Any

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.preparing import Adopt
from cantosteno.hearing.tail import Privacy
from cantosteno.record.events import Anonymised, Defined, Origin
from cantosteno.record.settings import Particulars, Settings
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.hearings.registry import HearingRegistry

_COPIED = (*Particulars.__struct_fields__, "reporter", "dictionaries", "outlines")


async def open_like(
    registry: HearingRegistry, name: str, theory: str | None, given: Mapping[str, Any], author: str
) -> LiveHearing:
    """The papers, the writer, the links and the public feed stay with the other hearing.

    Its orders come along, since the names that it teaches are the ones that they hide.
    """
    other = await registry.hearing(name)
    reader = other.reader("admin")
    if theory not in (None, own := reader.theory.file.name):
        raise CantostenoError(
            f"theory: the job entries and speakers of {name} are for its own theory, {own}; "
            "leave out `theory` or `like`",
            code="invalid",
            field="theory",
        )
    copied = {key: getattr(other.settings, key) for key in _COPIED}
    entries = (Defined(*entry) for entry in reader.job_entries(Privacy()).items())
    adopted: list[Anonymised | Defined] = [*reader.view().restrictions.orders.values(), *entries]
    live = await registry.create(reader.theory, Settings(**copied | dict(given)))
    for event in adopted:
        await live.execute(Origin("set-up", secrets.token_hex(8), 1), author, "admin", Adopt(event))
    return live

"""How a hearing is doing, apart from its text."""

from typing import Literal

import msgspec

from cantosteno.devices.states import LinkState
from cantosteno.lexicon.meanings import Sealing, State
from cantosteno.record.views import Rights
from cantosteno.steno import Mode

_FOR_EVERYONE = ("writer", "saving", "state", "revision", "public", "public_delay")


class Status(msgspec.Struct, frozen=True):
    writer: LinkState | Literal["none"] = "none"
    saving: bool = True
    state: State = "sitting"
    revision: int | None = None  # None unless all of the text is certified as it stands
    public: bool = False
    public_delay: float = 0
    sealing: Sealing = ""
    mode: Mode = ""
    reporter: str = ""
    backlog: int = 0  # strokes that were on the writer, and wait for the reporter
    stale_dictionary: bool = False
    damaged: bool = False  # An earlier part of the file has failed its check.
    disk_low: bool = False
    clock_jumped: bool = False  # The hearing's clock and the machine's have parted.

    def seen_by(self, rights: Rights) -> dict[str, object]:
        fields = self.__struct_fields__ if rights.history else _FOR_EVERYONE
        return {"type": "status"} | {field: getattr(self, field) for field in fields}

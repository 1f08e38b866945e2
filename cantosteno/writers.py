"""A steno machine's settings and the states of its link, for every part of the program."""

from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct, structs

StreamProtocol = Literal["gemini-pr", "tx-bolt", "procat", "passport"]
ProtocolName = Literal[StreamProtocol, "plover-hid", "stentura", "stenograph"]
# From the least healthy to the most.
LinkState = Literal[
    "absent",
    "busy",
    "denied",
    "no-driver",
    "ambiguous",
    "failed",
    "silent",
    "garbled",
    "catching-up",
    "open",
    "writing",
]

_STENOGRAPH_TCP_PORT = 80


class WriterSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """It is stored in a hearing's log, and is the `[writer]` section and the API's body too."""

    port: str = ""
    protocol: ProtocolName = "gemini-pr"
    baud: Annotated[int, Meta(ge=50, le=4_000_000)] | None = None
    quiet_ms: Annotated[int, Meta(ge=1, le=5000)] = 100  # ends a TX Bolt stroke

    def __post_init__(self) -> None:
        if not self.port and self.protocol not in ("plover-hid", "stenograph"):
            raise ValueError(f"port is required for {self.protocol}")
        if self.is_on_network:
            tcp_address(self.port)
            if self.protocol != "stenograph":
                raise ValueError(f"port: {self.protocol} does not run over TCP")

    @property
    def is_on_network(self) -> bool:
        return self.port.lower().startswith("tcp:")

    def beside(self, file: Path) -> "WriterSettings":
        """With its port, if that is a path, taken as relative to this configuration file."""
        if not self.port or self.port.lower().startswith(("tcp:", "usb:")):
            return self
        return structs.replace(
            self, port=str((file.parent / Path(self.port).expanduser()).absolute())
        )


def tcp_address(port: str) -> tuple[str, int]:
    """Read tcp:HOST or tcp:HOST:PORT."""
    parts = urlsplit(port.replace(":", "://", 1))
    if not parts.hostname:
        raise ValueError("expected tcp:HOST or tcp:HOST:PORT")
    return parts.hostname, parts.port or _STENOGRAPH_TCP_PORT

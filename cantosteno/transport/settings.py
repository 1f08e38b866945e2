"""The `[broker]` section, which the server, agents and relays all have."""

from typing import Annotated

from msgspec import Meta, Struct


class BrokerSettings(Struct, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1)]
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    tls: bool = True
    ca_file: str = ""  # Empty trusts the system's certificate authorities.
    username: str | None = None
    password: str | None = None

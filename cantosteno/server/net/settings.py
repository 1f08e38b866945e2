"""Where to listen, and the address at which browsers reach it: the `[server]` section."""

import ipaddress
import socket
from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta, Struct, field

from cantosteno.files import default_data_folder


def check_url(url: str) -> None:
    address = urlsplit(url)
    if not (address.scheme == "https" and address.hostname):
        raise ValueError("url must start with https://")


class ServerSection(Struct, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8340
    data: str = field(default_factory=lambda: str(default_data_folder()))
    url: str = ""
    certificate: str = ""
    key: str = ""
    proxy: str = ""

    def __post_init__(self) -> None:
        if self.url:
            check_url(self.url)
        if self.key and not self.certificate:
            raise ValueError("key needs a certificate")
        if self.proxy:
            ipaddress.ip_network(self.proxy)
            if not self.url:
                raise ValueError("proxy needs url, the address at which browsers reach it")

    @property
    def address(self) -> str:
        """Of the pages, as browsers reach them."""
        if self.url:
            return self.url.rstrip("/") + "/"
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        scheme = "https" if self.certificate else "http"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{self.port}/"

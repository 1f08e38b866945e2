"""Turns away a request from the wrong place or of the wrong size, before any route sees it."""

import ipaddress
import re
import socket
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cantosteno.audio import formats
from cantosteno.errors import log_fault
from cantosteno.lexicon.dictionaries.dictionary import LARGEST_FILE_MB
from cantosteno.lexicon.notes.reading import LARGEST_NOTES_MB
from cantosteno.server.net.pacing import give_way
from cantosteno.server.net.settings import ServerSection
from cantosteno.text import LARGEST_PAPERS_MB

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "media-src blob:; frame-ancestors 'none'"
)
_LARGEST_BODY_MB = 1
_RESOURCE = re.compile("/v1/hearings/[^/]+/([^/]+)")
_LARGEST_UPLOADS_MB = {
    "dictionaries": LARGEST_FILE_MB,
    "recordings": formats.LARGEST_FILE_MB,
    "papers": LARGEST_PAPERS_MB,
    "notes": LARGEST_NOTES_MB,
}
_CHANGING = ("POST", "PUT", "PATCH", "DELETE")  # A seal must not wait behind a crowd of readers.


def security_headers(section: ServerSection) -> list[tuple[str, str]]:
    headers = [
        ("Content-Security-Policy", _POLICY),
        ("Referrer-Policy", "no-referrer"),
        ("X-Content-Type-Options", "nosniff"),
        ("Cross-Origin-Resource-Policy", "same-origin"),
    ]
    is_secure = section.certificate or section.url
    return [*headers, ("Strict-Transport-Security", "max-age=31536000")] if is_secure else headers


class RequestChecks:
    def __init__(self, app: ASGIApp, section: ServerSection) -> None:
        self._app = app
        self._proxy = ipaddress.ip_network(section.proxy) if section.proxy else None
        address = urlsplit(section.url)
        self._public_origin = f"https://{address.netloc.lower().removesuffix(':443')}"
        self._names = {"localhost", section.host.lower(), socket.gethostname().lower()}
        self._names.add(address.hostname or "localhost")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Testimony must not outlive a seal in a browser's cache.
                keeping = b"no-store" if scope["path"].startswith("/v1/") else b"no-cache"
                message["headers"] = [*message["headers"], (b"cache-control", keeping)]
            await send(message)

        await give_way("changes" if scope.get("method") in _CHANGING else "requests")
        refusal = self._refusal(scope)
        if refusal and scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        elif refusal:
            status, detail = refusal
            code = "too-big" if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE else "wrong-address"
            body = {"detail": detail, "code": code, "facts": {}}
            await JSONResponse(body, status)(scope, receive, send)
        else:
            try:
                await self._app(scope, receive, send_marked)
            except Exception as error:  # uvicorn would log its message.
                log_fault("Answering a request", error)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._comes_rightly(scope):
            return 403, "reach this server through its proxy"
        if not self._is_ours(host):
            return 421, "this server does not go by that name: set server.url"
        scheme = "https" if scope["scheme"] in ("https", "wss") else "http"
        if origin is not None and origin.lower() not in (f"{scheme}://{host}", self._public_origin):
            return 403, "requests from another site's pages are refused"
        if "transfer-encoding" in headers:
            return 411, "a body needs a Content-Length"
        resource = _RESOURCE.match(scope["path"])
        limit = _LARGEST_UPLOADS_MB.get(resource[1] if resource else "", _LARGEST_BODY_MB)
        if int(headers.get("content-length", 0)) > limit * 2**20:
            return 413, f"the body is larger than the limit of {limit} MB"
        return None

    def _comes_rightly(self, scope: Scope) -> bool:
        if not self._proxy:
            return True
        peer = ipaddress.ip_address(scope["client"][0])
        return peer in self._proxy or scope["client"][0] == scope["server"][0]

    def _is_ours(self, host: str) -> bool:
        """Any address will do, since only a name can be pointed here by someone else."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

"""Calls the running server's API, as whoever may write to its data folder."""

import getpass
import http.client
import io
import os
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import msgspec

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.notes.reading import Notes
from cantosteno.server.config import Config
from cantosteno.server.links import Links, id_of
from cantosteno.server.net.settings import ServerSection

_BATCH = 2000  # strokes, which keeps a body under the limit


class Client:
    def __init__(self, section: ServerSection, hearing: str, token: str) -> None:
        self._section, self._hearing, self._token = section, hearing, token

    def call(self, method: str, path: str, body: object = None) -> Any:
        """`path` is below the hearing's. An open file is sent as it is."""
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        if isinstance(content := _content_of(body), io.BufferedReader):
            size = str(os.fstat(content.fileno()).st_size)
            headers |= {"Content-Type": "application/octet-stream", "Content-Length": size}
        try:
            with closing(self._connection()) as connection:
                connection.request(method, f"/v1/hearings/{self._hearing}/{path}", content, headers)
                reply = connection.getresponse()
                answer = msgspec.json.decode(reply.read())
        except (OSError, http.client.HTTPException, msgspec.DecodeError) as error:
            raise CantostenoError(
                f"the hearing's server on port {self._section.port} did not answer: {error}"
            ) from None
        if reply.status >= 400:
            raise CantostenoError(answer["detail"])
        return answer

    def add(self, notes: Notes, epoch: str, skipped: int = 0) -> tuple[int, int]:
        """How many were new to the hearing, and how many of those are off the record."""
        keys, times, added, off_record = notes.keys, notes.times, 0, 0
        for start in range(skipped, len(keys), _BATCH):
            part = slice(start, start + _BATCH)
            batch = {"epoch": epoch, "first": start + 1, "strokes": keys[part]}
            saved = self.call("POST", "strokes", batch | {"times": times and times[part]})
            added, off_record = added + saved["added"], off_record + saved["off_record"]
        return added, off_record

    def _connection(self) -> http.client.HTTPConnection:
        section = self._section
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(section.host, section.host)
        if not section.certificate:
            return http.client.HTTPConnection(host, section.port)
        # Only the server's own certificate is trusted, so its name need not be checked.
        context = ssl.create_default_context(cafile=section.certificate)
        context.check_hostname = False
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        return http.client.HTTPSConnection(host, section.port, context=context)


def _content_of(body: object) -> bytes | io.BufferedReader | None:
    if body is None or isinstance(body, io.BufferedReader):
        return body
    return msgspec.json.encode(body)


@contextmanager
def as_admin(config: Config, hearing: str, hours: int = 1) -> Iterator[Client]:
    links = Links(config.data)
    token = links.create(hearing, "admin", getpass.getuser(), hours=hours)
    try:
        yield Client(config.server, hearing, token)
    finally:
        if link := links.with_id(id_of(token)):
            links.revoke(link)

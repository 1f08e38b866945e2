"""Calls that `Api` does not make: strokes at given times, and answers that are not JSON."""

import http.client
import json
import secrets
import signal
from contextlib import closing
from urllib.parse import urlencode

from support.desk import strokes_for
from support.live import RefusedError


def write_at(api, time, text):
    keys = [sorted(stroke.keys) for stroke in strokes_for(text)]
    batch = {"epoch": secrets.token_hex(4), "first": 1, "strokes": keys}
    api("POST", "strokes", {**batch, "times": [time] * len(keys)})


def crash(court):
    """It leaves a gap in each hearing that is sitting."""
    court.stop(signal.SIGKILL)
    court.start()


def fetch(api, path, headers=None, **query):
    headers = {"Authorization": f"Bearer {api.token}", **(headers or {})}
    with closing(http.client.HTTPConnection("127.0.0.1", api.port)) as connection:
        address = f"/v1/hearings/{api.hearing}/{path}?{urlencode(query)}"
        connection.request("GET", address, headers=headers)
        reply = connection.getresponse()
        content = reply.read()
    if reply.status >= 400:
        raise RefusedError(f"{reply.status} {json.loads(content)['detail']}")
    return content


def clip(api, start, end, headers=None, **query):
    return fetch(api, "audio", headers, **{"from": start, "to": end}, **query)

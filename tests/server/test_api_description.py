"""The API does as its description says. fuzzing/api.py found where it did not."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest
from support.live import RefusedError


def test_the_description_is_true_of_methods_types_and_speakers(court):
    for method, path, allowed in ("OPTIONS", "", "GET, PATCH"), ("GET", "/seals", "POST"):
        with closing(HTTPConnection("127.0.0.1", court.port)) as connection:
            connection.request(method, f"/v1/hearings/hearing{path}")
            reply = connection.getresponse()
        assert (reply.status, reply.headers["Allow"]) == (405, allowed)
    assert court.get("/v1/nothing")[0] == 404

    with pytest.raises(RefusedError, match="422 delay"):
        court.api("bench")("PUT", "public", {"on": True, "delay": False})
    with pytest.raises(RefusedError, match="400 that passage is not"):
        court.api("bench")("POST", "seals", {"first": 1.0, "last": 1e15})

    schemas = json.loads(court.get("/openapi.json")[1])["components"]["schemas"]
    assert schemas["NewHearing"]["properties"]["speakers"]["additionalProperties"] is False

"""Who may practise on a court's server, and what they can learn of its hearings."""

import json
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from cantosteno.assets import asset


def ask(court, token, path, body=None, **query):
    """The status and the answer."""
    address = f"http://127.0.0.1:{court.port}/v1/practice/{path}?{urlencode(query)}"
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    try:
        with urlopen(Request(address, body and json.dumps(body).encode(), headers)) as reply:
            return reply.status, json.load(reply)
    except HTTPError as refusal:
        with refusal:
            return refusal.code, json.load(refusal)


def test_open_practice_tells_nothing_of_the_court_and_keeps_nothing(new_court, tmp_path):
    (tmp_path / "job.json").write_text('{"KR-RBGS": "禤煒晞"}', "utf-8")
    court = new_court(
        protocol=None, extra='[practice]\nopen = true\n[dictionaries]\njob = ["job.json"]'
    )
    (court.data / "theories").mkdir(parents=True)
    (court.data / "theories/own.toml").write_bytes(asset("theories/maajik.toml").read_bytes())
    court.start()
    reporter, counsel, public = map(court.token, ["reporter", "counsel", "public"])

    for token, theories in ("", 2), (public, 2), (counsel, 3):
        assert len(ask(court, token, "theories")[1]["theories"]) == theories
    assert ask(court, "", "course", theory="own")[1]["code"] == "invalid"
    assert ask(court, "", "course", theory="../court")[1]["code"] == "invalid"

    def looked_up(token, query, **about):
        status, found = ask(court, token, "lookup", {"query": query}, **about)
        return json.dumps(found, ensure_ascii=False) if status == 200 else status

    assert "禤煒晞" in looked_up(reporter, "KR-RBGS", hearing="hearing")
    assert "KR-RBGS" in looked_up(reporter, "禤煒晞", hearing="hearing")
    assert "禤" not in looked_up(reporter, "KR-RBGS") + looked_up("", "KR-RBGS")
    assert [looked_up(t, "禤", hearing="hearing") for t in ("", public, counsel)] == [403] * 3
    assert looked_up(reporter, "禤", hearing="another") == 403
    assert "TPAT" in looked_up("", "faat3")
    assert '"letter"' not in looked_up("", "faat gun") + looked_up("", "TPAT")

    for path, body, code in [
        ("phrases", {"text": "字" * 3001}, "too-long"),
        ("decode", {"dictation": "a", "strokes": "/" * 6000}, "too-many"),
        ("decode", {"dictation": "a", "strokes": "S" * 2**18}, "too-big"),
        ("cards", {"attempts": [{"steno": "S", "recall": "never", "time": 0}]}, "invalid"),
        ("lessons/none-1", None, "not-found"),
    ]:
        assert ask(court, "", path, body)[1]["code"] == code
    written = {"dictation": "a", "strokes": "T- P- A- -T/T- K- P- W- A- O- -P -B/no such"}
    assert ask(court, "", "decode", written) == (200, {"text": "法官"})
    assert not court.stored_strokes()

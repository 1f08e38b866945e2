"""Hearings, links and rights, through the HTTP API of a real server."""

import http.client
import io
import json
import os
import re
import signal
import sqlite3
import ssl
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
from pypdf import PdfReader
from support.desk import refresh_snapshot
from support.live import Api, RefusedError, Viewer, eventually, join_by_expiring_link
from support.program import fails, run
from support.remote import write_certificate
from support.strokes import OFF_RECORD
from websockets.exceptions import InvalidStatus

from cantosteno.record.roles import Role
from cantosteno.record.store.snapshots import load_hearing

EXCHANGE = "問：你當時喺邊度？\n答：我喺屋企。"
ROLES = get_args(Role)


def test_hearings_run_side_by_side_and_a_writer_is_in_one_at_a_time(court):
    admin = court.api("admin", "")
    name = admin("POST", "/hearings", {"case_number": "B 2/2027", "names": ["禤煒晞"]})["hearing"]
    second, first = Api(court.port, admin.token, name), Api(court.port, admin.token)
    viewers = court.viewer("bench"), court.viewer(token=court.token("bench", name))
    second.write("答：禤煒晞")
    court.write("答：禤煒晞")
    viewers[1].until_it_reads("答：禤煒晞")
    assert viewers[0].until(lambda viewer: len(viewer.tokens) == 4).text != "答：禤煒晞"

    machine = {"port": court.writer.terminal.device}  # The first hearing has a link to it.
    with pytest.raises(RefusedError, match=r"409 .*sitting with that writer"):
        second("PUT", "writer", machine)
    first("PUT", "state", {"state": "recess"})
    second("PUT", "writer", machine)
    viewers[1].until(lambda viewer: viewer.status["writer"] == "open")
    court.start_again().write("。")
    court.viewer(token=court.token("bench", name)).until_it_reads("答：禤煒晞[紀錄中斷]。")
    listed = {
        each["hearing"]: (each["state"], each["writer"]) for each in admin("GET", "/hearings")
    }
    assert listed == {"hearing": ("recess", "none"), name: ("sitting", "writing")}
    with pytest.raises(RefusedError, match="403 this link is for another hearing"):
        Api(court.port, court.token("admin"), name)("GET", "lines")


def test_the_file_changes_only_the_settings_that_changed_in_it(new_court):
    court = new_court(extra='[hearing]\ntitle = "A"\ncourt = "A"').start()
    court.api("reporter")("PATCH", "", {"title": "B", "court": "B"})
    court.stop()
    court.config.write_text(court.config.read_text().replace('court = "A"', 'court = "C"'))
    hello = court.start().viewer().until(lambda _: True).hello
    assert (hello["title"], hello["court"]) == ("B", "C")


def test_every_route_needs_a_link_and_each_role_has_only_its_own(court):
    with closing(http.client.HTTPConnection("127.0.0.1", court.port)) as connection:
        connection.request("GET", "/openapi.json")
        described = json.load(connection.getresponse())["paths"]
    routes = [(m.upper(), path[3:]) for path in described if "v1" in path for m in described[path]]
    callers = {role: court.api(role, may_save=False) for role in ROLES}

    def allowed(api):
        for method, path in routes:
            try:
                api(method, re.sub(r"\{\w+}", "0", path.replace("{hearing}", "hearing")))
            except RefusedError as error:
                if str(error)[:3] in ("401", "403"):
                    continue
            yield f"{method} {path.removeprefix('/hearings/{hearing}')}"

    assert not list(allowed(Api(court.port, "guess")))
    rights = {role: set(allowed(api)) for role, api in callers.items()}
    reading = {"/me", "/variants", "/hearings", "/lines", "/search", "/contents", "/nearest/{kind}"}
    assert rights["public"] == {f"GET {path}" for path in reading}
    practising = {f"{method} {path}" for method, path in routes if path.startswith("/practice/")}
    assert rights["counsel"] == rights["public"] | practising | {"POST /correct/{language}"}
    assert rights["bench"] - rights["counsel"] == {
        *("GET ", "GET /restrictions", "POST /seals", "POST /orders", "PUT /public"),
        *("DELETE /restrictions/{event}", "POST /orders/preview", "GET /orders/{event}"),
        "POST /decisions",
        *("GET /audio", "GET /recordings"),
    }
    assert rights["editor"] < rights["reporter"] - {"GET /briefs"} < rights["admin"]
    assert not any("/papers" in route for route in rights["editor"])
    assert not {"POST /strokes", "PUT /state", "POST /certificates"} & rights["editor"]
    assert not {"POST /links", "PUT /public", "DELETE /restrictions/{event}"} & rights["reporter"]
    assert not {"POST /hearings", "PUT /writer", "GET /ports"} & rights["admin"]
    assert callers["counsel"]("GET", "/hearings") == []


def test_a_link_ends_when_revoked_or_expired_open_sockets_included(court):
    admin = court.api("admin")
    expiring, early = join_by_expiring_link(admin, "bench", court)
    made = [*(admin("POST", "links", {"role": "bench", "hours": 1}) for _ in range(2)), expiring]
    tokens = [link["url"].partition("#")[2] for link in made]
    viewers = [*(court.viewer(token=token).until(lambda _: True) for token in tokens[:2]), early]
    assert made[0]["qr_code"].startswith("data:image/svg+xml")
    admin("DELETE", f"links/{made[0]['id']}")
    court.write(EXCHANGE)
    assert (viewers[0].until_closed(), viewers[0].text) == (4401, "")
    assert made[1]["id"] in run("links", "--config", court.config)
    run("revoke", made[1]["id"], "--config", court.config)
    assert [*map(Viewer.until_closed, viewers[1:])] == [4401, 4401]
    for token in tokens:
        with pytest.raises(RefusedError, match="401"):
            Api(court.port, token)("GET", "lines")


def test_the_public_feed_is_off_until_turned_on_then_delayed_and_seals_skip_the_delay(court):
    public, api, bench = (
        court.viewer("public"),
        court.api("public", may_save=True),
        court.api("bench"),
    )
    court.api("reporter").write(f"{EXCHANGE}\n問：")
    assert (api("GET", "lines")["lines"], api("GET", "search", q="屋企")["count"]) == ([], 0)
    with pytest.raises(RefusedError, match="feed is off"):
        api("GET", "export")
    bench("PUT", "public", {"on": True, "delay": 3600})
    assert "屋企" not in api("GET", "export", format="txt").decode()
    assert not court.start_again().viewer("public").until(lambda _: True).text
    public.until_closed()
    assert "屋" not in str(public.messages) + api.received.decode()

    court.api("reporter").check_gaps()
    bench("PUT", "public", {"on": True, "delay": 2})
    public = court.viewer("public").until_it_reads(f"{EXCHANGE}\n問：")
    written = time.monotonic()
    court.api("reporter").write("法官閣下\n答：")
    passage = bench.passage("屋企")
    bench("POST", "seals", {"first": passage["first"], "last": passage["last"]})
    is_sealed_too_late = time.monotonic() - written >= 2
    public.until(lambda viewer: "屋企" not in viewer.text)
    assert "法官" not in public.text or is_sealed_too_late
    public.until(lambda viewer: "法官" in viewer.text)
    assert time.monotonic() - written >= 2


def test_exports_need_the_right_to_save_and_observe_a_seal_made_meanwhile(court):
    reporter, counsel = court.api("reporter"), court.api("counsel")
    reporter.write(EXCHANGE)
    with pytest.raises(RefusedError, match="no right to save"):
        court.api("counsel", may_save=False)("GET", "export")
    with pytest.raises(RefusedError, match="may not have the bench's copy"):
        counsel("GET", "export", role="bench")
    exporting = threading.Thread(target=counsel, args=("GET", "export"))
    exporting.start()
    (worker,) = eventually(court.children)
    # It loads the PDF library only after it has read the record.
    eventually(lambda: "fontTools" in Path(f"/proc/{worker}/maps").read_text())
    os.kill(worker, signal.SIGSTOP)
    passage = reporter.passage("屋企")
    reporter("POST", "seals", {"first": passage["first"], "last": passage["last"]})
    counsel.received = b""
    os.kill(worker, signal.SIGCONT)
    exporting.join()
    assert "我喺[已封存]。" in PdfReader(io.BytesIO(counsel.received)).pages[1].extract_text()


def test_an_edit_sent_twice_counts_once_and_bad_ones_are_named(court):
    editor = court.api("editor", name="Chan")
    court.api("reporter").write(f"{EXCHANGE}{OFF_RECORD}ZZ")
    typing, once = editor.passage("屋企") | {"text": "屋企入面"}, {"Idempotency-Key": "k"}
    assert editor("POST", "edits", typing, once) == editor("POST", "edits", typing, once)
    (edit,) = editor("GET", "history", first=0, last=2**40)["edits"]
    assert (edit["author"][:12], edit["now"]) == ("Chan (editor", "屋企入面")
    assert b"Z" not in editor.received.replace(b"#TEUPBGZ", b"")
    for change, complaint in [
        ({"seen": 1}, "409 someone else"),
        ({"text": "a\nb"}, "422 text: String should match"),
        ({"text": "\ud800"}, "422 text"),
        ({"text": "a" * 2001}, "422 text: .*2000"),
        ({"first": 7}, "409 that text is not in the transcript"),
        ({"frist": 7}, "422 frist"),
    ]:
        with pytest.raises(RefusedError, match=complaint):
            editor("POST", "edits", typing | change)
    with pytest.raises(RefusedError, match=r"400 .*not valid JSON"):
        court.api("reporter")("PUT", "dictionaries/job", b"{")
    assert court.log.isascii()


def test_certify_lists_what_is_unresolved_and_prints_a_hash_that_verifies(court):
    court.api("reporter").write("答：法官閣下{*DZ}")
    assert "recess or close" in fails("certify", "Lee", *court.options)
    run("close", *court.options)
    assert "1:1\t下\tmarked" in fails("certify", "Lee", *court.options)
    record_hash = run("certify", "Lee", "--accept", "1", *court.options).strip()
    court.stop()
    assert "1 later events" in run("verify", court.record, record_hash)
    assert record_hash in run("export", court.record)


@pytest.mark.parametrize(
    ("headers", "complaint"),
    [
        ({"Host": "court.example"}, "421"),
        ({"Origin": "http://court.example"}, "403 requests from another site"),
        ({"Origin": "null"}, "403"),
        ({"Content-Length": str(2**20 + 1)}, "413 .*1 MB"),
    ],
)
def test_another_host_or_origin_is_refused(court, headers, complaint):
    with pytest.raises(RefusedError, match=complaint):
        court.api("admin")("GET", "lines", headers=headers)
    if "Origin" in headers:
        with pytest.raises(InvalidStatus, match="403"):
            court.viewer(origin=headers["Origin"])


def test_tls_is_served_and_plain_http_stays_on_this_machine(new_court, tmp_path):
    with pytest.raises(AssertionError, match=r"server\.host: plain HTTP"):
        new_court(protocol=None, server='host = "0.0.0.0"').start()
    write_certificate(tmp_path / "court.pem")
    court = new_court(protocol=None, server='certificate = "court.pem"').start()
    trust = ssl.create_default_context(cafile=tmp_path / "court.pem")
    assert run("link", *court.options).startswith(f"https://127.0.0.1:{court.port}/#")
    run("add", *court.options, stdin="TPAFS")
    origin = f"https://127.0.0.1:{court.port}"
    with Viewer(court.port, court.token("bench"), ssl=trust, origin=origin) as viewer:
        viewer.until_it_reads("法官閣下")
        assert not viewer.socket.socket.session.has_ticket


def test_behind_a_proxy_only_the_proxy_is_served(new_court):
    court = new_court(server='url = "https://court.example"\nproxy = "127.0.0.2"').start()
    headers = {"Host": "court.example", "Origin": "https://court.example"}
    for source, status in ("127.0.0.2", 200), ("127.0.0.3", 403):
        connection = http.client.HTTPConnection("127.0.0.1", court.port, source_address=(source, 0))
        with closing(connection):
            connection.request("GET", "/", headers=headers)
            assert connection.getresponse().status == status
    assert run("link", "--config", court.config).startswith("https://court.example/#")


def test_a_snapshot_is_only_a_cache(court):
    court.write(EXCHANGE)
    court.viewer().until_it_reads(EXCHANGE)
    court.stop()
    refresh_snapshot(court.record)
    snapshot, (folded, cached) = court.record.with_suffix(".snapshot"), load_hearing(court.record)
    transcript = folded.history.transcript
    assert (cached, list(transcript)) == (transcript.event_count, list(court.transcript()))
    court.start().api("reporter").check_gaps()
    court.write("{*}？")
    court.viewer().until_it_reads(EXCHANGE[:-1] + "？")
    court.stop(signal.SIGKILL)

    content = snapshot.read_bytes()
    snapshot.write_bytes(content.replace(b"sitting", b"sittinG"))
    assert load_hearing(court.record)[1] == 0
    snapshot.write_bytes(content)
    with closing(sqlite3.connect(court.record)) as file:
        file.executescript("DROP TRIGGER no_update; UPDATE events SET hash = '' WHERE number = 6")
    court.start().viewer().until(lambda viewer: viewer.status["damaged"])


def test_strokes_flow_while_an_export_or_an_import_is_stuck(court):
    reporter, viewer = court.api("reporter"), court.viewer()
    chores = [("GET", "export"), ("PUT", "dictionaries/job", b'{"KAT": "cat"}')]
    for count, chore in enumerate(chores, 1):
        waiting = threading.Thread(target=reporter, args=chore)
        waiting.start()
        (worker,) = eventually(court.children)
        os.kill(worker, signal.SIGSTOP)
        court.write("{TPAFS}")
        viewer.until_it_reads("法官閣下" * count)
        assert waiting.is_alive()
        os.kill(worker, signal.SIGCONT)
        waiting.join()
        eventually(lambda: not court.children())


def test_the_documented_client_prints_the_live_text(court, request):
    page = (request.config.rootpath / "docs/feed.md").read_text("utf-8")
    client = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(client.splitlines()) <= 10
    command = [sys.executable, "-uc", client, court.url("bench")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as following:
        try:
            court.write(EXCHANGE)
            assert "1:2 我喺屋企。\n" in following.stdout
        finally:
            following.kill()

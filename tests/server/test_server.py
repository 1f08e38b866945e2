import json
import signal
import socket
import subprocess
from contextlib import closing, suppress
from typing import get_args
from urllib.request import ProxyHandler, build_opener

import pytest
from support.bench import play, write_unheard
from support.live import CANTOSTENO, PATIENCE, Viewer, eventually
from websockets.exceptions import ConnectionClosed

from cantosteno.errors import CantostenoError
from cantosteno.record.events import Stopped
from cantosteno.record.store.log import HearingLog
from cantosteno.record.store.reading import read_events
from cantosteno.server.config import load_config
from cantosteno.writers import ProtocolName

EXCHANGE = "問：你當時喺邊度？\n答：我喺屋企。"
fetch = build_opener(ProxyHandler({})).open


@pytest.mark.parametrize("protocol", get_args(ProtocolName))
def test_strokes_become_live_text_and_a_late_joiner_gets_it_all(new_court, protocol):
    court = new_court(protocol=protocol).start()
    early = court.viewer("counsel").until(lambda viewer: viewer.status["writer"] == "open")
    court.write(EXCHANGE)
    early.until_it_reads(EXCHANGE)
    assert court.viewer("counsel").until_it_reads(EXCHANGE).status["writer"] == "writing"


def test_a_tx_bolt_stroke_with_no_terminator_ends_with_silence(new_court):
    court = new_court(protocol="tx-bolt").start()
    court.writer.wait_for_reader()
    court.writer.terminal.write(bytes.fromhex("3f 41"))
    assert court.viewer().until(lambda viewer: viewer.tokens).text == "問："


def test_a_joiner_gets_the_live_end_first_and_then_older_lines(court):
    text = "\n".join(["問：法官閣下"] * 130)
    court.write(text)
    court.viewer().until_it_reads(text)
    joiner = court.viewer().until_it_reads(text)
    firsts = [message["lines"][0] for message in joiner.messages if message["type"] == "lines"]
    assert [(line["page"], line["line"]) for line in firsts] == [(3, 20), (2, 4), (1, 1)]


def test_the_tail_settles_when_the_writer_pauses(new_court):
    court = new_court(extra="[decoder]\nsettle_seconds = 0.2\n[hearing]\npublic = true").start()
    public = court.viewer("public")
    court.api("reporter").write(EXCHANGE)  # A machine's strokes might pause sooner.
    public.until_it_reads(EXCHANGE)
    assert "provisional" not in json.dumps(public.messages)


def test_only_a_link_to_this_hearing_opens_the_feed(court):
    court.write(EXCHANGE)
    for token in ["", "guess", "../links", court.token("admin", hearing="another")]:
        viewer = court.viewer(token=token)
        with pytest.raises(ConnectionClosed) as closed:
            viewer.receive()
        assert closed.value.rcvd.code == 4401


def test_it_listens_on_loopback_and_answers_health_without_a_token(court):
    with fetch(f"http://127.0.0.1:{court.port}/healthz") as reply:
        assert json.load(reply) == {"status": "ok"}
    with fetch(f"http://127.0.0.1:{court.port}/") as reply:
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    with open("/proc/net/tcp") as table:  # noqa: PTH123
        assert f" 0100007F:{court.port:04X} 00000000:0000 0A " in table.read()


def test_a_message_past_the_limit_closes_the_socket(court):
    viewer = court.viewer().until(lambda _: True)
    viewer.socket.send("x" * (64 * 1024 + 1))
    with pytest.raises(ConnectionClosed) as closed:
        viewer.until(lambda _: False)
    assert closed.value.rcvd.code == 1009


def test_a_stalled_viewer_is_cut_off_and_holds_up_nobody(court):
    small = socket.socket()
    small.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    small.connect(("127.0.0.1", court.port))
    with Viewer(court.port, court.token("editor"), sock=small, max_queue=1) as stalled:
        stalled.until(lambda _: True)
        reader = court.viewer("counsel")
        court.write("{TPAFS}" * 500)
        reader.until_it_reads("法官閣下" * 500)
        with suppress(ConnectionClosed):
            for _ in range(20):  # Each answer is some 200 KB.
                stalled.socket.send(json.dumps({"type": "lines"}))
        for count in range(1, 20):
            court.write("。")
            reader.until_it_reads("法官閣下" * 500 + "。" * count)
        with pytest.raises(ConnectionClosed):
            stalled.until(lambda _: False)


def test_a_replugged_writer_carries_on_after_a_gap(court):
    viewer = court.viewer()
    court.write("問：你好")
    viewer.until_it_reads("問：你好")
    court.writer.unplug()
    viewer.until(lambda viewer: viewer.status["writer"] == "absent")
    court.writer.plug_in()
    court.write("答：法官閣下")
    viewer.until_it_reads("問：你好[紀錄中斷]\n答：法官閣下")


def test_a_second_restart_does_not_make_a_long_stops_strokes_live(new_court):
    court = new_court(protocol="stenograph").start()
    play(court.writer, "KAT")
    eventually(court.stored_strokes)
    court.stop()
    *_, stop = read_events(court.record)
    with closing(HearingLog(court.record)) as log:
        log.append(
            [Stopped(number=stop.number + 1, time=stop.time - 3_600_000, author=stop.author)]
        )

    court.writer.unplug()
    write_unheard(court.writer, "WAZ")
    court.start().stop()
    court.writer.plug_in()
    play(court.start().writer, "EUBG")
    eventually(lambda: "EUBG" in court.stored_strokes().values())
    assert [*court.stored_strokes().values()] == ["KAT", "EUBG"]
    assert [path.read_text() for path in (court.data / "backlog").iterdir()] == ["WAZ\n"]


def test_a_clean_stop_leaves_no_gap_and_neither_logs_nor_disk_hold_a_token(new_court):
    court = new_court(protocol="stenograph").start()  # It keeps what is written meanwhile.
    token = court.token("editor")
    court.write(EXCHANGE)
    court.viewer(token=token).until_it_reads(EXCHANGE)
    assert court.stop(signal.SIGINT) == 0
    assert court.log.isascii()
    kept = [path for path in court.data.rglob("*") if path.is_file()]
    assert not any(token in str(path) or token.encode() in path.read_bytes() for path in kept)
    assert token not in court.log
    court.start().viewer(token=token).until_it_reads(EXCHANGE)


def test_a_second_server_on_the_same_hearing_is_refused(court):
    command = [*CANTOSTENO, "serve", "--config", court.config, "--port", "0"]
    second = subprocess.run(command, capture_output=True, text=True)
    assert second.returncode == 1
    assert "another server is writing" in second.stderr


def test_emulate_plays_into_a_port_that_the_server_opens(court):
    link = court.writer.port
    court.writer.unplug()
    eventually(lambda: "The writer is not there" in court.log)
    command = [*CANTOSTENO, "emulate", "--link", link, "--speed", "6000"]
    subprocess.run(
        command, input=EXCHANGE.encode(), capture_output=True, check=True, timeout=PATIENCE
    )
    court.viewer().until(lambda viewer: EXCHANGE in viewer.text)


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ("[server]\nprot = 1", "server.prot: unknown key"),
        ('[server]\nport = "80"', "server.port: expected `int`"),
        ("[server]\nport = 70000", "server.port: expected `int` <= 65535"),
        ("[writer]\nbaud = 9600", "writer: port is required for gemini-pr"),
        ('[writer]\nport = "x"\nprotocol = "morse"', "writer.protocol: invalid"),
        ('[hearing]\nname = "../x"', "hearing.name: expected"),
        ('[writer]\nport = "tcp:x"', "writer: port: gemini-pr does not run over TCP"),
        ("[broker]\nport = 1883", "broker.host: this key is required"),
        ('[server]\nproxy = "10.0.0.1"', "server: proxy needs url"),
        ('[server]\nurl = "http://court.example"', "server: url must start with https"),
        ("[servers]", "servers: unknown key"),
        ("[server", "not valid TOML.*end of document"),
    ],
)
def test_a_mistake_in_the_configuration_is_named_with_its_key(tmp_path, toml, complaint):
    (tmp_path / "court.toml").write_text(toml)
    with pytest.raises(CantostenoError, match=complaint):
        load_config(tmp_path / "court.toml")


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ('[hearing]\ndomain = "piracy"', "hearing.domain: there is no domain 'piracy'"),
        ('[hearing]\nnames = ["X\\tY"]', "hearing.names: it must be one line"),
        ('[hearing]\ntheory = "gone.toml"', "hearing.theory: .*gone.toml: No such file"),
        ('[hearing.speakers]\n"法官" = "陳官"', "hearing.speakers: the theory has no speaker 法官"),
        ('[dictionaries]\njob = ["gone.json"]', "dictionaries.job: .*gone.json: No such file"),
        ('[broker]\nhost = "127.0.0.1"\nca_file = "gone.pem"', "broker.ca_file: .*No such file"),
        ('[hearing.speakers]\nTPAT = "陳官"', "hearing.speakers: TPAT is taken: the syllable faat"),
        ('[decoder]\nmodel = "gone"', "decoder.model: .*gone is not a model's folder"),
    ],
)
def test_a_setting_that_cannot_be_used_is_named_and_records_nothing(new_court, toml, complaint):
    court = new_court(extra=toml)
    with pytest.raises(AssertionError, match=complaint):
        court.start()
    assert not court.record.exists()


@pytest.mark.parametrize(
    ("role", "keys", "reason"),
    [
        ("counsel", ["K-"], "may only read"),
        ("editor", ["K-"], "may only read"),
        ("reporter", ["<b>"], "no machine has"),
        ("reporter", [], "not a message"),
    ],
)
def test_only_a_reporter_may_send_strokes_and_only_real_ones(court, role, keys, reason):
    viewer = court.viewer(role).until(lambda _: True)
    order = {"type": "strokes", "epoch": "12345678", "first": 1, "strokes": [["A-"], keys]}
    viewer.socket.send(json.dumps(order))
    with pytest.raises(ConnectionClosed, match=reason):
        viewer.until(lambda _: False)
    assert court.stored_strokes() == {}

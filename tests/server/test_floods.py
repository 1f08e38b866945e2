"""However many connect, and whatever they send, the court goes on."""

import asyncio
import json
import resource
import socket
import ssl
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import pytest
from support.live import PATIENCE, eventually
from support.remote import write_certificate
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from cantosteno.server.net.pacing import give_way

DESCRIPTORS = 200


def test_silent_connections_shut_out_nobody_even_before_their_tls(new_court, tmp_path):
    write_certificate(tmp_path / "court.pem")
    court = new_court(server='certificate = "court.pem"').start()
    trust = ssl.create_default_context(cafile=tmp_path / "court.pem")
    early = court.viewer("bench", ssl=trust).until(lambda _: True)
    resource.prlimit(court.process.pid, resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS))
    with ExitStack() as flood:
        address = ("127.0.0.1", court.port)
        silent = [socket.create_connection(address, PATIENCE) for _ in range(3 * DESCRIPTORS)]
        for connection in silent:
            flood.enter_context(connection)
        late = court.viewer("reporter", ssl=trust)
        court.writer.unplug()  # Opening it again takes descriptors.
        late.until(lambda viewer: viewer.status["writer"] == "absent")
        court.writer.plug_in()
        court.write("問：你好。")
        for viewer in early, late:
            viewer.until(lambda viewer: "問：你好。" in viewer.text)
        assert silent[0].recv(1) == b""
    assert "Traceback" not in court.log


def test_a_newcomer_gets_in_however_many_silent_connections_came_before(court):
    resource.prlimit(court.process.pid, resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS))
    with ExitStack() as flood:
        for _ in range(3 * DESCRIPTORS):
            flood.enter_context(socket.create_connection(("127.0.0.1", court.port), PATIENCE))
        assert not court.metrics().get('cantosteno_cut_off_total{reason="crowded"}')


def test_one_link_can_neither_take_every_place_nor_flood_with_messages(court):
    resource.prlimit(court.process.pid, resource.RLIMIT_NOFILE, (80, 80))
    token = court.token("counsel")
    crowd = [court.viewer(token=token).until(lambda _: True) for _ in range(30)]
    with pytest.raises(ConnectionClosed, match="limit of 30 viewers"):
        court.viewer(token=token).receive()

    pinger = crowd.pop()
    with suppress(OSError):
        pinger.socket.socket.sendall(Frame(Opcode.PING, b"").serialize(mask=True) * 100_000)
    with pytest.raises(ConnectionClosed):
        pinger.until(lambda _: False)
    assert court.metrics()['cantosteno_cut_off_total{reason="flooding"}'] == 1

    bench, question = court.viewer("bench"), json.dumps({"type": "lines", "request": 1})
    for viewer in crowd:
        viewer.socket.socket.sendall(
            Frame(Opcode.TEXT, question.encode()).serialize(mask=True) * 99
        )
    court.write("問：你好。")
    bench.until_it_reads("問：你好。")
    eventually(lambda: court.metrics()['cantosteno_viewers{role="counsel"}'] == 29)
    crowd[0].until(lambda viewer: sum("request" in m for m in viewer.messages) == 99)


def test_a_strangers_body_is_never_read_and_only_a_dictionary_may_be_large(court):
    for path, size, status in ("hearing/edits", 2**20, 401), ("dictionaries/edits", 2**21, 413):
        with closing(HTTPConnection("127.0.0.1", court.port, timeout=PATIENCE)) as connection:
            connection.request("POST", f"/v1/hearings/{path}", headers={"Content-Length": size})
            assert connection.getresponse().status == status


def test_a_crowd_waits_in_its_own_lane():
    served = []

    async def read(lane):
        await give_way(lane)
        served.append(lane)

    async def crowd():
        await asyncio.gather(*map(read, ["public"] * 100 + ["bench"]))

    asyncio.run(crowd())
    assert served.index("bench") == 1

"""Stentura and Stenograph writers keep what is written on them, so an outage loses nothing."""

import errno
import json
import signal
import socket
import time
from array import array
from pathlib import Path
from types import SimpleNamespace

import pytest
import usb.backend
import usb.core
from support.bench import Bench, numbered, play, write_unheard
from support.desk import strokes_for
from support.live import eventually
from support.program import fails, run

from cantosteno.devices.emulator import emulated_writer
from cantosteno.devices.emulator.polled import PolledWriter
from cantosteno.devices.protocols.catalogue import DIALECTS
from cantosteno.devices.protocols.dialect import Reply
from cantosteno.steno import Stroke

VECTORS = json.loads((Path(__file__).parents[1] / "data/protocol-vectors.json").read_text())
MANY = " ".join(str(numbered(number)) for number in range(200))


@pytest.fixture(autouse=True)
def _no_long_waits(monkeypatch):
    for dialect in DIALECTS.values():
        monkeypatch.setattr(dialect, "warm_up", 0.0)
        monkeypatch.setattr(dialect, "patience", 0.5)


@pytest.fixture(params=DIALECTS)
def protocol(request):
    return request.param


@pytest.fixture
def machine(protocol, tmp_path):
    with emulated_writer(protocol, tmp_path / "writer") as machine:
        yield machine


def altering(machine, monkeypatch, alter):
    """Pass each answer that holds strokes through `alter`, until it changes one."""
    answer, done = machine.answer, []

    def altered(data):
        packet = answer(data)
        if done or not (reply := machine.dialect.take_reply(bytearray(packet))) or not reply.data:
            return packet
        done.append(True)
        return alter(packet)

    monkeypatch.setattr(machine, "answer", altered)


def test_the_stentura_conversation_is_byte_for_byte_the_recorded_one(monkeypatch):
    conversation, heard = VECTORS["stentura"]["conversation"], []
    script = {exchange["host"]: exchange["writer"] for exchange in conversation["exchanges"]}
    with emulated_writer("stentura") as machine:

        def answer(data):
            heard.append(data.hex(" "))
            return bytes.fromhex(script.get(heard[-1], ""))

        monkeypatch.setattr(machine, "answer", answer)
        with Bench(machine.port, "stentura") as bench:
            eventually(lambda: len(heard) >= len(script))
    assert heard[: len(script)] == list(script)
    assert bench.strokes == [str(Stroke.of(keys)) for keys in conversation["plover_gave"]]
    assert bench.backlog == ["EUBG"]


@pytest.mark.parametrize("earlier", ["", MANY], ids=["short", "long"])
def test_what_is_written_during_an_outage_comes_once_and_in_order(machine, protocol, earlier):
    with Bench(machine.port, protocol) as bench:
        machine.wait_for_reader()
        play(machine, "KAT")
        bench.until_strokes(1)
        play(machine, earlier)
        machine.wait_until_read()
        machine.unplug()
        write_unheard(machine, "WAZ")
        machine.plug_in()
        play(machine, "EUBG")
        machine.wait_until_read()
    kat, *rest = (str(Stroke.of(keys)) for keys in VECTORS["stenograph"]["outage"]["expected"])
    assert bench.story == [kat, *earlier.split(), *rest]


def test_what_was_on_the_writer_before_waits_for_the_reporter(machine, protocol):
    write_unheard(machine, MANY)
    with Bench(machine.port, protocol) as bench:
        play(machine, "KAT")
        bench.until_strokes(1)
    assert (bench.backlog, bench.story) == (MANY.split(), ["joined", "KAT"])

    write_unheard(machine, "WAZ")
    with Bench(machine.port, protocol, bench.bookmark, overdue=True) as next_day:
        next_day.until_state("open")
        play(machine, "EUBG")
        next_day.until_strokes(1)
    assert (next_day.backlog, next_day.strokes) == (["WAZ"], ["EUBG"])


def test_an_emulated_writer_waits_until_a_slow_host_has_passed_its_strokes_on():
    class Slow(Bench):
        def on_bytes(self, data):  # It is held up before the reply that ends the file.
            self._loop.call_soon(time.sleep, 0.3)

    with emulated_writer("stentura") as machine, Slow(machine.port, "stentura") as bench:
        play(machine, "KAT")
        machine.wait_until_read()
        machine.unplug()
        bench.until_state("absent")
    assert bench.story == ["KAT"]


def test_a_backlog_that_cannot_be_saved_at_first_never_passes_for_live(machine, protocol):
    class FullDisk(Bench):
        def on_backlog(self, strokes):
            if "failed" not in self.states:
                raise OSError(errno.ENOSPC, "No space left on device")
            super().on_backlog(strokes)

    write_unheard(machine, "WAZ")
    with FullDisk(machine.port, protocol) as bench:
        bench.until_state("open")
    assert (bench.backlog, bench.strokes) == (["WAZ"], [])


def test_another_file_after_an_outage_is_not_taken_for_ours(machine, protocol):
    with Bench(machine.port, protocol) as bench:
        play(machine, "KAT KAT")
        machine.wait_until_read()
        machine.unplug()
        machine.file.clear()
        write_unheard(machine, "WAZ WAZ WAZ")
        machine.plug_in()
        play(machine, "EUBG")
        bench.until_strokes(3)
    assert bench.story == ["KAT", "KAT", "outage", "joined", "EUBG"]
    assert bench.backlog == ["WAZ"] * 3


@pytest.mark.parametrize(
    "alter",
    [lambda packet: b"", lambda packet: packet[:-1], lambda packet: b"\x01SG" + packet + packet],
    ids=["lost", "cut short", "noise and a stale copy"],
)
def test_a_spoilt_reply_costs_nothing(machine, protocol, monkeypatch, alter):
    with Bench(machine.port, protocol) as bench:
        play(machine, "KAT")
        machine.wait_until_read()
        altering(machine, monkeypatch, alter)
        play(machine, "WAZ")
        bench.until_strokes(2)
        play(machine, "EUBG")
        bench.until_strokes(3)
    assert bench.story == ["KAT", "WAZ", "EUBG"]


def ignoring_offsets(machine, monkeypatch, lose=lambda place: False):
    """Returns the places from which it has sent strokes. It drops the replies that `lose` picks."""
    reply_to, place, sent = machine.reply_to, 0, []

    def whatever_is_new(request):
        nonlocal place
        reply = reply_to(request if request.offset is None else request._replace(offset=place))
        is_lost = reply.data and lose(place)
        sent.extend([place] * bool(reply.data))
        place = 0 if request.offset is None else place + len(reply.data)
        return reply._replace(sequence=reply.sequence ^ 128) if is_lost else reply

    monkeypatch.setattr(machine, "reply_to", whatever_is_new)
    return sent


def test_a_bad_checksum_on_a_stentura_that_ignores_offsets_loses_nothing(monkeypatch):
    with emulated_writer("stentura") as machine, Bench(machine.port, "stentura") as bench:
        ignoring_offsets(machine, monkeypatch)
        play(machine, "KAT")
        bench.until_strokes(1)
        play(machine, MANY)
        bench.until_strokes(201)
        altering(machine, monkeypatch, lambda packet: packet[:-1] + bytes([packet[-1] ^ 1]))
        play(machine, "WAZ EUBG")
        bench.until_strokes(203)
    assert bench.story == ["KAT", *MANY.split(), "WAZ", "EUBG"]


@pytest.mark.parametrize("also_lost", [[], [1024]], ids=["alone", "and another in the rereading"])
def test_a_lost_reply_costs_one_reading_of_the_file_and_says_so(monkeypatch, also_lost):
    losses, blocks = [], 8

    def lose(place):
        return place in losses[:1] and losses.pop(0)

    with emulated_writer("stentura") as machine:
        write_unheard(machine, " ".join(str(numbered(n)) for n in range(blocks * 128)))
        sent = ignoring_offsets(machine, monkeypatch, lose)
        with Bench(machine.port, "stentura") as bench:
            play(machine, "KAT")
            bench.until_state("writing")
            losses += [len(machine.file), *also_lost]
            sent.clear()
            play(machine, "WAZ")
            bench.until_strokes(2)
            bench.until_state("writing")
    assert (bench.story, losses) == (["joined", "KAT", "WAZ"], [])
    assert bench.states[-4:] == ["writing", "catching-up", "open", "writing"]
    # The reply that was lost, one block that shows that offsets are ignored, and then the file.
    assert sent == [blocks * 512 + 4, 0, *range(0, (blocks + 1) * 512, 512)]


def test_the_next_job_on_a_stenograph_is_followed_from_its_first_stroke(monkeypatch):
    with emulated_writer("stenograph") as machine, Bench(machine.port, "stenograph") as bench:
        play(machine, "KAT")
        machine.wait_until_read()

        def end_the_job(request):
            monkeypatch.delattr(machine, "reply_to")
            machine.file[:] = machine.dialect.encode_record(Stroke.parse("WAZ"))
            return Reply(request.sequence, refusal="closed")

        monkeypatch.setattr(machine, "reply_to", end_the_job)
        bench.until_strokes(2)
    assert bench.story == ["KAT", "WAZ"]


def test_a_packet_that_arrives_in_two_parts_over_wifi_is_waited_for():
    writer = PolledWriter(DIALECTS["stenograph"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = "tcp:{}:{}".format(*listener.getsockname())
        with Bench(port, "stenograph") as bench, listener.accept()[0] as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for _ in range(5):
                packet = writer.answer(connection.recv(4096))
                connection.sendall(packet[:36])
                time.sleep(0.03)
                connection.sendall(packet[36:])
                writer.file = writer.file or writer.dialect.encode_record(Stroke.parse("KAT"))
            assert bench.story == ["KAT"]


def test_a_port_that_never_answers_is_called_silent():
    with emulated_writer("gemini-pr") as machine, Bench(machine.port, "stentura") as bench:
        bench.until_state("silent")


class UsbBus(usb.backend.IBackend):
    """What libusb would tell pyusb of one Stenograph writer."""

    def __init__(self):
        self.writer, self.reply, self.error = PolledWriter(DIALECTS["stenograph"]), b"", None

    def enumerate_devices(self):
        return [] if self.error == errno.ENODEV else ["writer"]

    def get_device_descriptor(self, _):
        return Descriptor(idVendor=0x112B, idProduct=0x0D, bNumConfigurations=1, bus=1, address=2)

    def get_configuration_descriptor(self, *_):
        return Descriptor(bNumInterfaces=1, bConfigurationValue=1)

    def get_interface_descriptor(self, _, interface, setting, __):
        if interface or setting:
            raise IndexError
        return Descriptor(bNumEndpoints=2)

    def get_endpoint_descriptor(self, _, endpoint, *__):
        return Descriptor(bEndpointAddress=[0x81, 0x02][endpoint], bmAttributes=2)

    def _call(self, *_):
        if self.error:
            raise usb.core.USBError("refused", errno=self.error)
        return 1

    open_device = get_configuration = claim_interface = _call
    close_device = release_interface = lambda *_: None

    def bulk_write(self, _, endpoint, __, data, timeout):
        assert (self._call(), endpoint) == (1, 0x02)
        self.reply = self.writer.answer(bytes(data))
        return len(data)

    def bulk_read(self, _, endpoint, __, buffer, timeout):
        assert (self._call(), endpoint) == (1, 0x81)
        buffer[: len(self.reply)] = array("B", self.reply)
        return len(self.reply)


class Descriptor(SimpleNamespace):
    def __getattr__(self, _):
        return 0


@pytest.fixture
def libusb(monkeypatch):
    def install(backend):
        for name in ["libusb1", "libusb0", "openusb"]:
            monkeypatch.setattr(f"usb.backend.{name}.get_backend", lambda: backend)
        return backend

    return install


def test_a_usb_writer_with_nothing_written_yet_is_waited_for_and_replugged(libusb):
    bus = libusb(UsbBus())
    with Bench("", "stenograph") as bench:
        play(bus.writer, "KAT")
        bench.until_strokes(1)
        bus.error = errno.ENODEV
        bench.until_state("absent")
        write_unheard(bus.writer, "WAZ")
        bus.error = None
        bench.until_strokes(2)
    assert (bench.story, bench.states[0]) == (["KAT", "WAZ"], "open")


@pytest.mark.parametrize(
    ("error", "state"), [(errno.EBUSY, "busy"), (errno.EACCES, "denied"), (None, "no-driver")]
)
def test_each_usb_trouble_has_its_own_state(libusb, error, state):
    if bus := libusb(UsbBus() if error else None):
        bus.error = error
    with Bench("", "stenograph") as bench:
        bench.until_state(state)


def test_a_killed_server_recovers_what_was_written_meanwhile(new_court):
    court = new_court(protocol="stenograph").start()
    court.write("問：法官閣下")
    court.viewer().until_it_reads("問：法官閣下")
    court.stop(signal.SIGKILL)
    for stroke in strokes_for("答：我唔記得。"):
        court.writer.write(stroke)
    court.start().viewer().until_it_reads("問：法官閣下\n答：我唔記得。")


def test_the_reporter_can_add_a_backlog_once(new_court):
    court = new_court(protocol="stenograph")
    for stroke in strokes_for("問：法官閣下"):
        court.writer.write(stroke)
    viewer = court.start().viewer().until(lambda viewer: viewer.status["backlog"] == 2)
    assert viewer.text == ""
    (backlog,) = (court.data / "backlog").iterdir()
    run("add", backlog, *court.options)
    assert "added already" in fails("add", backlog, *court.options)
    assert court.viewer().until(lambda _: True).text == "問：法官閣下"

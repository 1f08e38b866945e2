"""A writer plugs in and stays in."""

import errno
import os
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import get_args

import hidraw
import pytest
import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo
from support.bench import Bench, numbered, play
from support.live import CANTOSTENO, Program, eventually
from support.program import fails

from cantosteno.devices.emulator import emulated_writer
from cantosteno.devices.protocols.catalogue import DIALECTS, STREAMS
from cantosteno.devices.protocols.gemini_pr import GeminiPr
from cantosteno.devices.states import ADVICE
from cantosteno.writers import ProtocolName


@pytest.fixture
def usb_bus(monkeypatch):
    """Pseudo-terminals have no USB identity, so this gives each machine in it one."""
    machines = {}

    def comports():
        for machine, serial_number in list(machines.items()):
            if machine.plugged_in:
                port = ListPortInfo(machine.port, skip_link_detection=True)
                port.vid, port.pid, port.serial_number = 0x1209, 0x2302, serial_number
                yield port

    monkeypatch.setattr(list_ports, "comports", comports)
    return machines


@pytest.mark.parametrize("protocol", get_args(ProtocolName))
def test_replugging_loses_nothing_that_was_written_while_connected(protocol, tmp_path):
    cycles = {"gemini-pr": 100, "stentura": 2}.get(protocol, 10)
    written = [numbered(number) for number in range(3 * cycles)]
    with (
        emulated_writer(protocol, tmp_path / "writer") as machine,
        Bench(machine.port, protocol) as bench,
    ):
        for cycle in range(cycles):
            machine.play(written[3 * cycle : 3 * cycle + 3], per_minute=60_000)
            machine.wait_until_read()
            machine.unplug()
            bench.until_state("absent")
            machine.plug_in()
    assert bench.strokes == [*map(str, written)]
    assert bench.story.count("outage") == (0 if protocol in DIALECTS else cycles)


def test_a_writer_pulled_out_in_mid_stroke_is_found_again_under_another_name(usb_bus):
    with emulated_writer() as ours:
        usb_bus[ours], old_name = "OURS", ours.port
        with Bench(old_name) as bench:
            play(ours, "KAT")
            ours.terminal.write(bytes.fromhex("80 02 20"))
            ours.wait_until_read()
            ours.unplug()
            bench.until_state("absent")
            with emulated_writer() as next_door:  # It may well be given the old name.
                usb_bus[next_door] = "THEIRS"
                ours.plug_in()
                play(ours, "WAZ")
                bench.until_strokes(2)
                serial.Serial(next_door.port, exclusive=True).close()
    assert bench.story == ["KAT", "damage", "outage", "joined", "WAZ"]


def test_two_writers_that_fit_one_name_are_never_chosen_between(usb_bus):
    with emulated_writer() as first, emulated_writer() as second:
        usb_bus |= {first: "A1", second: "B2"}
        with Bench("usb:1209:2302") as bench:
            bench.until_state("ambiguous")
        with Bench("usb:1209:2302:b2") as bench:
            play(second, "KAT")
            assert bench.until_strokes(1) == ["KAT"]


def test_a_hid_writer_is_found_by_its_usage_and_forgets_held_keys_when_unplugged(monkeypatch):
    def described(path, usage_page):
        ids = {"vendor_id": 1, "product_id": 2, "serial_number": "", "product_string": "Steno"}
        return {"path": os.fsencode(path), "usage_page": usage_page, "usage": 0x4C56, **ids}

    with emulated_writer("plover-hid") as machine:
        devices = lambda: [described("/absent", 1), described(machine.port, 0xFF50)]  # noqa: E731
        monkeypatch.setattr(hidraw, "enumerate", devices)
        with Bench("", "plover-hid") as bench:
            play(machine, "KAT")
            os.write(machine._pipe, bytes.fromhex("50 80 00 00 00 00 00 00 00"))
            machine.wait_until_read()
            machine.unplug()
            machine.plug_in()
            play(machine, "WAZ")
            bench.until_strokes(2)
    assert bench.story == ["KAT", "damage", "outage", "joined", "WAZ"]


def test_a_reader_that_fails_is_reported_and_started_again(monkeypatch):
    feed = GeminiPr.feed
    monkeypatch.setattr(GeminiPr, "feed", lambda self, data: feed(self, data) if data[1] else 1 / 0)
    with emulated_writer() as machine, Bench(machine.port) as bench:
        play(machine, "-T")
        eventually(lambda: bench.states[-2:] == ["failed", "open"])
        play(machine, "KAT")
        bench.until_strokes(1)
    assert bench.story == ["outage", "joined", "KAT"]


def test_a_busy_reader_does_not_split_a_tx_bolt_stroke():
    class Slow(Bench):
        def on_bytes(self, data):
            if data == b"\x10":  # The rest arrives while the reader is held up past its wait.
                machine.terminal.write(bytes.fromhex("42 c8"))
                self._loop.call_soon(time.sleep, 0.3)

    with emulated_writer("tx-bolt") as machine, Slow(machine.port, "tx-bolt") as bench:
        machine.wait_for_reader()
        machine.terminal.write(b"\x10")
        assert bench.until_strokes(1) == ["WAZ"]


def test_an_open_port_is_not_success_and_the_wrong_protocol_shows():
    with emulated_writer("procat") as machine, Bench(machine.port, "gemini-pr") as bench:
        bench.until_state("open")
        play(machine, "KAT WAZ")
        bench.until_state("garbled")
    assert "writing" not in bench.states


def test_absent_busy_and_no_permission_each_get_their_own_advice(tmp_path, monkeypatch, caplog):
    with Bench(tmp_path / "nothing") as bench:
        bench.until_state("absent")
    with emulated_writer() as machine:
        with serial.Serial(machine.port, exclusive=True), Bench(machine.port) as bench:
            bench.until_state("busy")

        def refuse(*_):  # Root may open anything, so the system's answer has to be supplied.
            raise PermissionError(errno.EACCES, "Permission denied")

        with monkeypatch.context() as patched:
            patched.setattr(os, "open", refuse)
            with Bench(machine.port) as bench:
                bench.until_state("denied")
    assert caplog.messages == [ADVICE["absent"], ADVICE["busy"], ADVICE["denied"]]


@pytest.mark.parametrize("protocol", ["tx-bolt", "plover-hid"])
def test_an_idle_link_never_wakes_and_an_unplugged_one_seldom(protocol, tmp_path):
    def count():
        status = Path(f"/proc/self/task/{bench.thread.native_id}/status").read_text()
        return sum(int(row.split()[1]) for row in status.splitlines() if "ctxt" in row)

    def wakes_at_most(times):
        """Whether it does so, on little CPU, in the next half second."""
        before, ticks = count(), time.clock_gettime(clock)
        time.sleep(0.5)
        return count() - before <= times and time.clock_gettime(clock) - ticks < 0.05

    with (
        emulated_writer(protocol, tmp_path / "writer") as machine,
        Bench(machine.port, protocol) as bench,
    ):
        clock = time.pthread_getcpuclockid(bench.thread.ident)
        play(machine, "KAT")
        bench.until_strokes(1)
        eventually(lambda: wakes_at_most(0))
        machine.unplug()
        bench.until_state("absent")
        eventually(lambda: wakes_at_most(35))


@pytest.mark.parametrize("protocol", [*STREAMS, "stentura"])
def test_devices_suggests_the_protocol_and_then_shows_bytes_and_strokes(protocol, tmp_path):
    with emulated_writer(protocol) as machine, Program(tmp_path / "out") as devices:
        devices.launch([*CANTOSTENO, "devices", machine.port], ready="Write TPAT")
        if protocol != "stentura":
            play(machine, "TPAT")
        eventually(lambda: "The port is open" in devices.log)
        assert f'protocol = "{protocol}"' in devices.log
        play(machine, "KAT")
        eventually(lambda: "stroke  KAT" in devices.log)
        assert re.search("^bytes +[0-9a-f]{2} .*\nstroke  KAT", devices.log, re.MULTILINE)
        assert devices.stop(signal.SIGINT) == 0


def test_devices_lists_ports_and_advises_on_one_that_is_absent():
    listed = subprocess.run([*CANTOSTENO, "devices"], capture_output=True, text=True, check=True)
    assert all(row.count("\t") == 3 for row in listed.stdout.splitlines())
    assert ("No port" in listed.stderr) == (not listed.stdout)
    assert ADVICE["absent"] in fails("devices", "/absent")

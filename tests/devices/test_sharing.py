"""One program has a writer at a time, whatever it calls the port."""

import errno
import fcntl
import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import serial
from support.bench import Bench, play

from cantosteno.devices.emulator import emulated_writer
from cantosteno.devices.ports import finding, sharing
from cantosteno.devices.ports.finding import Attached, WriterFinder
from cantosteno.writers import WriterSettings

TIOCGEXCL = 0x80045440
RULES = Path(__file__).parents[2] / "systemd/70-cantosteno.rules"


@contextmanager
def another_program(port):
    """It opens the port as Plover does, with no lock."""
    script = f"import serial; port = serial.Serial({port!r}); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as program:
        try:
            yield program.stdout.readline() == b"\n"
        finally:
            program.kill()


def is_exclusive(port):
    try:
        descriptor = os.open(port, os.O_RDONLY | os.O_NOCTTY)
    except OSError as error:
        return error.errno == errno.EBUSY
    with os.fdopen(descriptor):
        return any(fcntl.ioctl(descriptor, TIOCGEXCL, bytes(4)))


def test_an_earlier_holder_is_noticed_and_then_the_port_is_ours_alone(tmp_path):
    with emulated_writer(link=tmp_path / "writer") as machine:
        with another_program(machine.terminal.device), Bench(machine.port) as refused:
            refused.until_state("busy")
        assert refused.states == ["busy"]
        with Bench(machine.port) as bench:
            bench.until_state("open")
            assert is_exclusive(machine.port)
        assert not is_exclusive(machine.port)


def test_a_later_program_is_refused_or_if_it_is_roots_leaves_a_gap():
    with emulated_writer() as machine, Bench(machine.port) as bench:
        play(machine, "KAT")
        bench.until_strokes(1)
        with another_program(machine.port) as got_in:
            if got_in:
                bench.until_state("busy")
        if got_in:
            bench.until_state("open")
        play(machine, "WAZ")
        bench.until_strokes(2)
    assert bench.story == ["KAT", *["outage", "joined"] * got_in, "WAZ"]


def test_the_maker_of_a_virtual_port_is_no_rival_unless_it_reads_it_too():
    master, slave = os.openpty()
    with os.fdopen(master), os.fdopen(slave):
        assert not sharing.is_open_elsewhere(os.ttyname(slave))
        with serial.Serial(os.ttyname(slave)):
            assert sharing.is_open_elsewhere(os.ttyname(slave))


def test_a_holder_that_we_cannot_see_is_shown_by_exclusive_mode_outlasting_our_close():
    with emulated_writer() as machine:  # Its far end holds it, as another user's program would.
        assert sharing.stays_exclusive(machine.port)


@pytest.mark.parametrize(
    ("protocol", "one", "other", "is_same"),
    [
        ("gemini-pr", "{link}", "{device}", True),
        ("gemini-pr", "{link}", "usb:9000:400d:A1", True),
        ("gemini-pr", "usb:9000:400D", "usb:9000:400d:a1", True),
        ("gemini-pr", "{link}", "usb:9000:400d:B2", False),
        ("gemini-pr", "{folder}/absent", "{folder}/./absent", True),
        ("gemini-pr", "{folder}/absent", "{folder}/ABSENT", False),
        ("plover-hid", "", "{link}", True),
        ("stenograph", "tcp:localhost", "TCP:127.0.0.1:80", True),
        ("stenograph", "tcp:127.0.0.1", "tcp:127.0.0.1:81", False),
    ],
)
def test_a_machine_is_known_under_any_name(tmp_path, monkeypatch, protocol, one, other, is_same):
    with emulated_writer(link=tmp_path / "writer") as machine:
        places = {"link": machine.port, "device": machine.terminal.device, "folder": tmp_path}
        listed = [Attached(places["device"], "usb:9000:400d:A1", "")]
        monkeypatch.setattr(finding, "attached", lambda _: listed)
        ours, theirs = (
            WriterFinder(WriterSettings(port.format(**places), protocol)) for port in (one, other)
        )
        assert ours.same_machine_among([theirs]) == [theirs] * is_same
        assert theirs.same_machine_among([ours]) == [ours] * is_same


@pytest.mark.parametrize(
    ("descriptor", "is_writer"),
    [
        ("06 50 ff 0a 56 4c a1 02 85 50 c0", True),
        ("05 01 09 06 a1 01 c0 " * 9 + "06 50 ff 0a 56 4c a1 01 85 50 c0", True),
        ("05 01 09 06 a1 01 c0", False),
    ],
    ids=["a board", "one that is a keyboard too, as over Bluetooth", "a keyboard"],
)
def test_the_udev_rule_knows_plover_hid_by_its_usage(tmp_path, descriptor, is_writer):
    (rule,) = (line for line in RULES.read_text().splitlines() if '=="hidraw"' in line)
    assert "idVendor" not in rule
    (tmp_path / "device").mkdir()
    (tmp_path / "device/report_descriptor").write_bytes(bytes.fromhex(descriptor))
    command = re.search('PROGRAM=="(.*?)"', rule)[1].replace("%S%p", str(tmp_path))
    assert (subprocess.run(shlex.split(command)).returncode == 0) == is_writer

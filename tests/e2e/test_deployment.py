"""The systemd units, what the programs tell systemd, and backups."""

import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest
from support.bench import numbered
from support.live import PATIENCE, RefusedError, eventually
from support.program import run

from cantosteno.errors import CantostenoError
from cantosteno.record.store import backups
from cantosteno.record.store.reading import read_events
from cantosteno.server.links import Links

UNITS = Path(__file__).parents[2] / "systemd"


@pytest.mark.parametrize("name", ["server", "agent", "relay"])
def test_a_unit_is_valid_and_its_exposure_is_at_most_2(program, name):
    for check in (
        ["verify", "--recursive-errors=no"],
        ["security", "--offline=true", "--threshold=20"],
    ):
        command = [program("systemd-analyze"), *check, UNITS / f"cantosteno-{name}.service"]
        checked = subprocess.run(command, capture_output=True, text=True)
        assert checked.returncode == 0, checked.stdout + checked.stderr


def test_a_server_tells_systemd_how_it_is_and_a_backup_of_it_running_is_restored(
    new_court, tmp_path
):
    systemd = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    systemd.bind(address := str(tmp_path / "notify"))
    systemd.settimeout(PATIENCE)
    environment = [f"NOTIFY_SOCKET={address}", "WATCHDOG_USEC=2000000"]
    court = new_court(wrapper=["env", *environment]).start()
    admin = court.api("admin")
    admin("PUT", "dictionaries/job", '{"TPAFS": "深水埗"}'.encode())
    court.write("問：{TPAFS}")
    written, is_copied = [], threading.Event()

    def keep_writing():
        while not is_copied.is_set():
            written.append(numbered(len(written)))
            yield written[-1]

    writing = threading.Thread(target=court.writer.play, args=(keep_writing(), 6000))
    writing.start()
    eventually(lambda: len(court.stored_strokes()) > 10)
    before = len([*read_events(court.record)])
    name, events, record_hash = run("backup", tmp_path / "backup", "--config", court.config).split()
    is_copied.set()
    writing.join()
    assert name == "hearing"
    assert f"Events 1 to {int(events):,} are intact" in run("verify", court.record, record_hash)
    assert int(events) >= before
    assert not any(path.stat().st_mode & 0o077 for path in (tmp_path / "backup").rglob("*"))
    with pytest.raises(CantostenoError, match="another server"):
        backups.restore(tmp_path / "backup", court.data, with_links=False)

    with systemd:
        for state in b"READY=1", b"WATCHDOG=1":
            assert state in iter(lambda: systemd.recv(100), b"STOPPING=1")
        assert court.stop() == 0
        assert b"STOPPING=1" in iter(lambda: systemd.recv(100), None)

    with pytest.raises(CantostenoError, match="not empty"):
        backups.restore(tmp_path / "backup", court.data, with_links=False)
    lost = court.data.rename(tmp_path / "lost")
    assert run("restore", tmp_path / "backup", "--config", court.config).split()[2] == record_hash
    assert [*read_events(court.record)] == [*read_events(lost / "hearings/hearing.sqlite")][
        : int(events)
    ]
    court.start()
    with pytest.raises(RefusedError, match="401"):
        admin("GET", "lines")
    court.write("答：{TPAFS}")
    court.viewer().until(lambda viewer: viewer.text.endswith("答：深水埗"))


def test_a_damaged_hearing_is_named_and_the_rest_are_copied(desk, tmp_path):
    data, backup = tmp_path / "data", tmp_path / "backup"
    (data / "hearings").mkdir(parents=True)
    for name in "altered", "good":
        desk.write("好").save(data / f"hearings/{name}.sqlite")
    with closing(sqlite3.connect(data / "hearings/altered.sqlite")) as file:
        file.executescript("DROP TRIGGER no_delete; DELETE FROM events WHERE number = 2")
    (data / "hearings/broken.sqlite").write_bytes(b"not a database" * 100)
    Links(data).create("good", "bench")

    altered, broken, good = backups.back_up(data, backup)
    assert "event 2 is missing" in altered.fault
    assert "NOT copied" in broken.fault
    assert (good.events, good.fault) == (len(desk.events), "")
    assert backups.restore(backup, tmp_path / "again", with_links=True)[1] == good
    assert Links(tmp_path / "again").in_force() == Links(data).in_force()
    with pytest.raises(CantostenoError, match="never replaces"):
        backups.back_up(data, backup)
    with pytest.raises(CantostenoError, match="not a whole backup"):
        backups.restore(data, tmp_path / "third", with_links=False)


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    load = "from cantosteno.decoders.model import Model; Model()"
    subprocess.run(
        [sys.executable, "-c", load], env={"HOME": tmp_path}, cwd=UNITS.parent, check=True
    )
    assert not [*tmp_path.iterdir()]

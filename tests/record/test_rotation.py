"""Dated backups: what pruning removes, what it must not, and the trial restore."""

import shutil
import subprocess
from datetime import datetime
from pathlib import Path

import pytest
from support.program import run

from cantosteno.cli import backups as commands
from cantosteno.clock import COURT_ZONE
from cantosteno.errors import CantostenoError
from cantosteno.record.store import backups, rotation
from cantosteno.record.store.rotation import Retention

ONLY_ONE = Retention(1, 0, 0)


@pytest.fixture
def data(desk, tmp_path):
    (tmp_path / "data/hearings").mkdir(parents=True)
    (tmp_path / "data/job.json").write_text("{}")
    desk.write("問：好").save(tmp_path / "data/hearings/case.sqlite")
    return tmp_path / "data"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


@pytest.fixture
def take(data, folder):
    def take(day, retention=ONLY_ONE, source=data):
        time = datetime.fromisoformat(f"2020-{day}").replace(tzinfo=COURT_ZONE).timestamp()
        return rotation.rotate(source, folder, retention, int(time * 1000))

    return take


def days_in(folder):
    return sorted(path.name[5:10] for path in folder.glob("2020-*"))


def test_the_last_of_each_day_week_and_month_stays(take, folder):
    for day in "01-10", "02-03", "02-20", "03-03", "03-10", "03-12", "03-16", "03-17", "03-18":
        take(day, Retention(2, 2, 2))
    assert days_in(folder) == ["02-20", "03-12", "03-17", "03-18"]
    assert take("03-18T12:00", Retention(2, 2, 2)).removed == ["2020-03-18-000000"]


def test_a_clock_that_is_set_back_does_not_remove_the_new_backup(take, folder):
    take("06-01")
    assert take("01-01").backup.exists()
    assert days_in(folder) == ["01-01", "06-01"]


def test_only_our_own_untouched_backups_are_pruned(take, data, folder, tmp_path):
    backups.back_up(data, folder / "2020-01-01-000000")
    take("01-02", source=shutil.copytree(data, tmp_path / "another server"))
    take("01-03").backup.rename(folder / "2020-01-03-before-upgrade")
    (take("01-04").backup / "hearings/letter.txt").write_text("mine")
    moved = take("01-05").backup
    moved.symlink_to(moved.rename(tmp_path / moved.name))
    (folder / "2020-01-06-000000").write_text("a file")
    take("01-07")
    done = take("01-08")
    assert (done.removed, [*done.spared]) == (["2020-01-07-000000"], ["2020-01-04-000000"])
    assert days_in(folder) == [f"01-0{day}" for day in (1, 2, 3, 4, 5, 6, 8)]
    assert rotation.check(moved)


def test_nothing_is_pruned_while_every_hearing_is_damaged(take, data, folder):
    take("01-01")
    (data / "hearings/case.sqlite").write_bytes(b"not a database" * 100)
    for day in "01-02", "01-03":
        with pytest.raises(CantostenoError, match="nothing was pruned"):
            take(day)
    assert days_in(folder) == ["01-01", "01-02", "01-03"]
    with pytest.raises(CantostenoError, match="does NOT restore"):
        rotation.check(folder / rotation.latest_in(folder).name)


@pytest.mark.parametrize("damage", ["unreadable", "altered"])
def test_a_damaged_hearing_keeps_its_last_sound_copy_and_pruning_goes_on(
    take, data, folder, desk, damage
):
    desk.save(other := data / "hearings/other.sqlite")
    take("01-01")
    altered = other.read_bytes().replace("好".encode(), "壞".encode())
    other.write_bytes(altered if damage == "altered" else b"not a database" * 100)
    for day in "01-02", "01-03", "01-04":
        assert [bool(each.fault) for each in take(day).hearings] == [False, True]
    assert days_in(folder) == ["01-01", "01-04"]
    other.write_bytes(b"")
    assert take("01-05").removed == ["2020-01-04-000000"] * (damage == "unreadable")
    with pytest.raises(CantostenoError, match="has a damaged hearing"):
        commands.take(folder, data=data)


@pytest.mark.parametrize("replacement", ["", "問", "答：我喺屋企，我見到佢"])
def test_the_last_copy_of_a_lost_or_replaced_hearing_stays(
    take, data, folder, new_desk, replacement
):
    new_desk().write("答：係").save(lost := data / "hearings/lost.sqlite")
    take("01-01", Retention(9, 0, 0))
    take("01-02", Retention(9, 0, 0))
    lost.unlink()
    if replacement:
        new_desk().write(replacement).save(lost)
    assert "has of lost" in take("01-03").spared["2020-01-02-000000"]
    assert days_in(folder) == ["01-02", "01-03"]


def test_a_copy_that_has_decayed_does_not_stand_in_for_a_good_one(take, data, folder, desk):
    desk.save(lost := data / "hearings/lost.sqlite")
    take("01-01")
    (take("01-02", Retention(9, 0, 0)).backup / "hearings/lost.sqlite").write_bytes(b"")
    lost.unlink()
    take("01-03")
    assert "01-01" in days_in(folder)


@pytest.mark.parametrize("name", ["job.json", "hearings/case.sqlite", ".cantosteno-manifest"])
def test_the_check_names_a_file_that_has_changed(take, name):
    backup = take("01-01").backup
    (backup / name).write_bytes((backup / name).read_bytes()[:-1])
    with pytest.raises(CantostenoError, match=f"does NOT restore: .*{name}"):
        rotation.check(backup)


def test_the_commands_take_check_and_clear_up_after_a_killed_run(take, data, folder, capsys):
    take("01-01")
    with pytest.raises(CantostenoError, match="hours old"):
        commands.check(folder, max_hours=26)
    (folder / ".cantosteno-work/restored").mkdir(parents=True)
    keeping = "--days", "1", "--weeks", "0", "--months", "0"
    said = run("backups", "take", folder, "--data", data, *keeping)
    assert "2020-01-01-000000 was removed" in said
    commands.check(folder)
    assert capsys.readouterr().out.splitlines()[0] == said.splitlines()[0]
    assert len([path for path in folder.iterdir() if path.is_dir()]) == 1
    with pytest.raises(CantostenoError, match="mount its disk"):
        rotation.rotate(data, folder / "absent", ONLY_ONE, 0)


def test_the_timer_and_its_service_are_valid_and_confined(program):
    unit = Path(__file__).parents[2] / "systemd/cantosteno-backup"
    for check in (
        ["verify", "--recursive-errors=no", f"{unit}.timer", f"{unit}.service"],
        ["security", "--offline=true", "--threshold=10", f"{unit}.service"],
    ):
        checked = subprocess.run([program("systemd-analyze"), *check], capture_output=True)
        assert checked.returncode == 0, checked.stdout + checked.stderr

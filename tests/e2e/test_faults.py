"""Disks that hang, files that are damaged or moved, and clocks that jump."""

import asyncio
import sqlite3
import threading
import time
from contextlib import closing

import pytest
from support.live import PATIENCE
from support.session import execute, text_of, until, write

from cantosteno.clock import now
from cantosteno.errors import CantostenoError, UnavailableError
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.restricting import SealPassage
from cantosteno.record.events import Stroked
from cantosteno.record.settings import Settings
from cantosteno.record.store.log import HearingLog
from cantosteno.record.store.reading import read_events
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.config import DecoderSection, HearingSection
from cantosteno.server.hearings import live_hearing as sitting_module

DAY_NS = 24 * 3600 * 10**9


@pytest.fixture(autouse=True)
def _hurry(monkeypatch):
    for name in "registry._ROUND", "recorder._RETRY", "open_failures._SHORTEST_REST":
        monkeypatch.setattr(f"cantosteno.server.hearings.{name}_SECONDS", 0.02)


def strokes_in(path):
    return sum(isinstance(event, Stroked) for event in read_events(path))


def test_a_disk_that_hangs_is_reported_and_a_held_seal_outruns_the_delay(in_court, monkeypatch):
    answers, append = threading.Event(), HearingLog.append

    def hang(log, events):
        answers.wait(PATIENCE)
        append(log, events)

    async def proceedings(court):
        sitting = await court.create("default", Settings(public=True, public_delay=1))
        write(sitting, 1)
        sitting._recorder.record(sitting._core.settle(0))
        await sitting._recorder.synced()
        feed, ids = sitting._feed, [token.id for token in sitting._feed.transcript]
        shown = []

        def report(health, report=feed.report):
            report(health)
            shown.extend(token.text for token in feed.view("public").tokens(0, ENDLESS))

        feed.report = report
        monkeypatch.setattr("cantosteno.server.hearings.recorder._STUCK_SECONDS", 0.01)
        monkeypatch.setattr(HearingLog, "append", hang)
        write(sitting, 2)
        await until(lambda: not court.is_saving)
        sealing = asyncio.create_task(execute(sitting, 3, SealPassage(ids[0], ids[-1])))
        await until(lambda: sitting.clock.now() > feed.transcript.arrivals[-1].time + 1100)
        assert not feed.view("public").tokens(0, ENDLESS)  # though its delay has passed
        answers.set()
        await sealing
        await until(lambda: court.is_saving)
        assert not any(shown)
        assert [token.kind for token in feed.view("public").tokens(0, ids[1])] == ["withheld"]
        assert strokes_in(sitting.path) == 2

    in_court(proceedings)


def test_strokes_are_held_while_the_file_is_moved_away_even_through_a_failure(in_court, tmp_path):
    async def proceedings(court):
        sitting = await court.create("default", Settings())
        write(sitting, 1)
        await sitting._recorder.synced()
        sitting.path.rename(tmp_path / "moved")
        write(sitting, 2)
        await until(lambda: not court.is_saving)
        write(sitting, 3)
        waiting = asyncio.create_task(sitting._recorder.synced())

        sitting._dictionaries.refresh = None
        with pytest.raises(UnavailableError):
            await waiting
        with pytest.raises(UnavailableError):
            await court.hearing(sitting.name)
        (tmp_path / "moved").rename(sitting.path)
        await until(lambda: court.open_hearings.get(sitting.name, sitting) is not sitting)
        assert text_of(court.open_hearings[sitting.name]) == "法官閣下" * 3 + "restart"

    in_court(proceedings)


def test_a_new_file_never_takes_the_place_of_one_whose_last_events_are_still_there(desk, tmp_path):
    path = tmp_path / "hearing.sqlite"
    with closing(HearingLog(path)) as log:
        log.append(desk.events)
        path.unlink()
    with pytest.raises(CantostenoError, match="holds its last events"):
        HearingLog(path)


def by_sql(script):
    def spoil(path):
        with closing(sqlite3.connect(path)) as file:
            file.executescript(script)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (by_sql("PRAGMA user_version = 3"), "has format 3.*upgrade"),
        (by_sql("DROP TRIGGER no_delete; DELETE FROM events WHERE number = 3"), "3 is missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "malformed"),
        (lambda path: path.write_bytes(b"\xff" * 9000), "not a database"),
    ],
)
def test_a_bad_file_is_left_as_it_is_stops_no_other_and_can_be_restored(
    in_court, new_desk, tmp_path, monkeypatch, caplog, spoil, complaint
):
    monkeypatch.setattr("cantosteno.server.hearings.open_failures._RESTS_PER_ATTEMPT", 0)
    (tmp_path / "hearings").mkdir()
    path = (
        new_desk(name="hearing").write("法官閣下，請問").save(tmp_path / "hearings/hearing.sqlite")
    )
    backup = path.read_bytes()
    spoil(path)
    spoilt = path.read_bytes()
    with pytest.raises(CantostenoError, match=complaint):
        in_court(None, hearing=HearingSection())
    new_desk(name="other").save(path.with_stem("other"))
    caplog.clear()

    async def proceedings(court):
        write(other := await court.hearing("other"), 1)
        await other._recorder.synced()
        with pytest.raises(UnavailableError, match=complaint):
            await court.hearing("hearing")
        assert not court.is_saving
        assert (await court.summaries())["hearing"] is None
        assert path.read_bytes() == spoilt
        assert caplog.text.count("is not running") == 1

        path.write_bytes(backup)
        await until(lambda: court.is_saving)
        assert text_of(court.open_hearings["hearing"]).startswith("法官閣下，請問")
        assert court.open_hearings["hearing"].settings.title == "A"

    in_court(proceedings, hearing=HearingSection(title="A"))


@pytest.mark.parametrize("days", [1, -1])
def test_a_clock_that_jumps_starts_no_day_and_puts_nothing_on_the_record(
    in_court, monkeypatch, days
):
    async def proceedings(court):
        sitting = await court.create("default", Settings())
        status, tokens = lambda: sitting._feed.health, sitting._core.transcript
        write(sitting, 1)
        monkeypatch.setattr(time, "time_ns", lambda ns=time.time_ns: ns() + days * DAY_NS)
        write(sitting, 2)
        await until(lambda: status().clock_jumped)
        assert "".join(token.text for token in tokens) == "法官閣下" * 2
        assert 0 <= list(tokens)[-1].time - next(iter(tokens)).time < 60_000

        for sequence, state in (3, "off-record"), (5, "recess"):
            await execute(sitting, sequence, Direct(state))
            await until(lambda state=state: status().clock_jumped == (state != "recess"))
            pressed = sitting.clock.now()
            await until(lambda pressed=pressed: sitting.clock.now() > pressed + 2)
            write(sitting, sequence + 1, waited_ms=1)  # as from an agent
            assert list(tokens)[-1].off_record
        assert abs(list(tokens)[-1].time - now()) < 60_000

    in_court(proceedings, decoder=DecoderSection(settle_seconds=30))


def test_the_rounds_outlast_a_fault_and_warn_of_a_disk_that_is_nearly_full(in_court, monkeypatch):
    async def proceedings(court):
        sitting = await court.create("default", Settings())
        with monkeypatch.context() as patched:
            faults = []
            patched.setattr(court, "enforce_links", lambda: faults.append(1) / 0)
            await until(lambda: faults)
        assert not sitting._feed.health.disk_low
        monkeypatch.setattr(
            "cantosteno.server.hearings.registry._LOW_DISK_BYTES", 2 * court.config.free_bytes()
        )
        await until(lambda: sitting._feed.health.disk_low)

    in_court(proceedings)


def test_a_hearing_that_takes_long_to_read_holds_up_no_other(
    in_court, new_desk, tmp_path, monkeypatch
):
    load, has_read = sitting_module.load_hearing, threading.Event()
    monkeypatch.setattr("cantosteno.server.hearings.registry._SLOW_SECONDS", 0.01)
    monkeypatch.setattr(
        sitting_module,
        "load_hearing",
        lambda path: (path.stem != "long" or has_read.wait(PATIENCE)) and load(path),
    )

    (tmp_path / "hearings").mkdir()
    new_desk(name="long").save(tmp_path / "hearings/long.sqlite")

    async def proceedings(court):
        write(other := await court.create("default", Settings()), 1)
        await other._recorder.synced()
        assert (text_of(other), "long" in court.open_hearings) == ("法官閣下", False)
        assert not court.is_saving
        has_read.set()
        await until(lambda: court.is_saving)
        assert "long" in court.open_hearings

    in_court(proceedings, hearing=HearingSection(name="long"))

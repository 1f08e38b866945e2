"""Hearings are opened when wanted, put away when idle, and kept apart when one fails."""

import asyncio
import weakref

import pytest
from support.desk import selection
from support.session import execute, text_of, until, write

from cantosteno.errors import CantostenoError, UnavailableError
from cantosteno.hearing.commands.editing import TypeOver
from cantosteno.record.settings import Settings


def test_an_idle_hearing_gives_up_its_memory_and_opens_again_whole(in_court, monkeypatch):
    async def proceedings(court):
        sitting = await court.create("default", Settings(title="A"))
        write(sitting, 1)
        name, transcripts = sitting.name, [sitting._feed.transcript, sitting._core.transcript]
        held = [*map(weakref.ref, transcripts)]
        del sitting, transcripts
        with monkeypatch.context() as patched:
            patched.setattr("cantosteno.server.hearings.registry._IDLE_SECONDS", 0)
            await until(lambda: not any(each() for each in held))
        assert (await court.summaries())[name].settings.title == "A"
        assert text_of(await court.hearing(name)) == "法官閣下"

    in_court(proceedings)


def test_a_hearing_that_fails_is_opened_again_and_stops_no_other(in_court, caplog):
    async def proceedings(court):
        failing, other = [await court.create("default", Settings()) for _ in range(2)]
        failing._feed.publish = lambda events: int(events[0].change.added[0].text)
        write(failing, 1)
        with pytest.raises(UnavailableError):
            await failing._recorder.synced()
        await failing.stopped.wait()
        with pytest.raises(UnavailableError):
            write(failing, 2)
        write(other, 1)
        await until(lambda: court.open_hearings.get(failing.name, failing) is not failing)
        assert text_of(court.open_hearings[failing.name]) == "法官閣下restart"
        assert text_of(other) == "法官閣下"

        court.config.path_of("bad").write_text("not a hearing")
        assert (await court.summaries())["bad"] is None
        with pytest.raises(CantostenoError, match="cannot read the hearing"):
            await court.hearing("bad")

    in_court(proceedings)
    assert "ValueError" in caplog.text
    assert "法" not in caplog.text


def test_an_edit_too_long_to_learn_at_once_is_learned_between_strokes(in_court):
    async def proceedings(court):
        sitting = await court.create("default", Settings())
        for sequence in range(1, 31):
            write(sitting, sequence)
        tokens, hearing = list(sitting._core.transcript), sitting._core
        edit = TypeOver(selection(tokens), "法官閣下" * 29 + "法觀閣下")
        editing = asyncio.create_task(execute(sitting, 1, edit))
        await asyncio.sleep(0)
        assert hearing.lessons.is_behind
        await editing
        await until(lambda: not hearing.lessons.is_behind)

    in_court(proceedings)

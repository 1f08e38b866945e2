"""Which hearing a writer's strokes go to, and when they count as written."""

import asyncio
import json

import pytest
from support.desk import strokes_for
from support.session import execute, text_of, until
from support.strokes import SEAL_PARAGRAPH

from cantosteno.clock import now
from cantosteno.devices.emulator import emulated_writer
from cantosteno.devices.emulator.polled import PolledWriter
from cantosteno.devices.protocols.catalogue import DIALECTS
from cantosteno.devices.protocols.gemini_pr import GeminiPr
from cantosteno.exports import txt
from cantosteno.hearing.commands.configuring import SetWriter
from cantosteno.hearing.commands.directing import Direct
from cantosteno.record.events import NO_HOLD
from cantosteno.record.settings import Settings
from cantosteno.server.feed.client_messages import read_message
from cantosteno.server.feed.port_messages import BytesMessage, HeardMessage, PortMessage
from cantosteno.server.ingest.keyboard import PageKeyboard
from cantosteno.server.ingest.page_writer import PageWriter
from cantosteno.server.links import Link
from cantosteno.steno import LONGEST_RECESS_MS, Stroke
from cantosteno.writers import WriterSettings

LINK = Link("0" * 32, "", "reporter", "", True, 0)
MY_LORD = Stroke.parse("TPAFS")  # 法官閣下


def bytes_message(first, place, *chunks):
    """Each chunk is its bytes and their time."""
    sent = [{"event": "bytes", "bytes": data.hex(), "time": time} for data, time in chunks]
    run = {"type": "bytes", "writer": "my-laptop", "epoch": "first-run", "protocol": "gemini-pr"}
    return run | {"first": first, "place": place, "chunks": sent}


def packets(text):
    return b"".join(map(GeminiPr.encode, strokes_for(text)))


class Laptop:
    """A page with a Gemini PR writer, which can lose its connection and make another."""

    def __init__(self, live, name):
        self._live, self._name, self._first, self._place = live, name, 1, None

    async def join(self, *happenings):
        self.connection = PageWriter(self._live, LINK, self._note_saved)
        await self.connection.take(PortMessage(type="port", job="listen", writer=self._name))
        await self.send(*happenings)
        return self

    async def send(self, *happenings, waited_ms=0):
        """Each is a stroke or a port's event."""
        time = self._live.clock.now() - waited_ms
        for each in happenings:
            chunk = {"event": each, "time": time}
            if isinstance(each, Stroke):
                chunk |= {"event": "bytes", "bytes": GeminiPr.encode(each).hex()}
            run = {"writer": self._name, "chunks": [chunk]}
            await self.connection.take(
                BytesMessage(**bytes_message(self._first, self._place) | run)
            )

    def _note_saved(self, saved):
        self._first, self._place = saved.through + 1, saved.place


def is_held(live):
    return live._core.transcript.restrictions.hold != NO_HOLD


def test_a_browsers_bytes_count_once_and_by_their_time(in_court):
    async def send(live, *fields):
        answers = []
        await PageWriter(live, LINK, answers.append).take(BytesMessage(**bytes_message(*fields)))
        return answers[0].place

    async def proceedings(court):
        live = await court.create("default", Settings())
        opening, word = packets("問：你當時"), GeminiPr.encode(MY_LORD)
        place = await send(live, 1, None, (opening + word[:2], in_the_outage := live.clock.now()))
        await until(lambda: live.clock.now() > in_the_outage)
        await execute(live, 1, Direct("off-record"))
        rest = 2, place, (word[2:], in_the_outage), (packets("。"), live.clock.now() + 1)
        assert await send(live, *rest) == await send(live, *rest)
        tokens = [token for token in live._feed.transcript if token.strokes or token.kind == "gap"]
        assert "".join(token.text for token in tokens if not token.off_record) == "你當時法官閣下"
        assert [token.text for token in tokens if token.off_record] == ["。"]

    in_court(proceedings)


@pytest.mark.parametrize("place", [None, "[1,1,[1,true,null]]", "nonsense"])
def test_chunks_that_a_browser_lost_leave_a_gap_and_cost_no_later_stroke(in_court, place):
    async def proceedings(court):
        live = await court.create("default", Settings())
        writer, word = PageWriter(live, LINK, lambda _: None), GeminiPr.encode(MY_LORD)
        for first, given in (1, None), (5, place), (5, place):
            await writer.take(BytesMessage(**bytes_message(first, given, (word * 2, now()))))
        assert text_of(live) == "法官閣下" * 2 + "damage" + "法官閣下" * 2

    in_court(proceedings)


def test_viewers_are_told_how_the_browsers_port_stands(in_court):
    async def proceedings(court):
        live = await court.create("default", Settings())
        writer, told = PageWriter(live, LINK, lambda _: None), []
        opened, unplugged = (
            PortMessage(type="port", job="listen", state=state, writer="my-laptop")
            for state in ["open", "absent"]
        )
        stroke = BytesMessage(**bytes_message(1, None, (GeminiPr.encode(MY_LORD), now())))
        for message in opened, stroke, opened, unplugged, stroke:
            await writer.take(message)
            told.append(live.health.writer)
        writer.close()
        assert told == ["open", "writing", "writing", "absent", "absent"]
        assert live.health.writer == "none"

    in_court(proceedings)


@pytest.mark.parametrize(
    ("on_return", "text"),
    [
        (["alive"], "法官閣下" * 2),
        ([Stroke.parse("*")], "法官閣下"),
        (["closed", "opened"], "法官閣下" * 2 + "outage"),
    ],
)
def test_a_page_that_is_cut_off_leaves_a_gap_until_it_returns_with_everything(
    in_court, on_return, text
):
    async def proceedings(court):
        live = await court.create("default", Settings())
        laptop = await Laptop(live, "my-laptop").join("opened", MY_LORD, MY_LORD)
        laptop.connection.close()
        await until(lambda: text_of(live) == "法官閣下" * 2 + "unheard")
        assert is_held(live)
        await laptop.join(*on_return)
        assert (text_of(live), is_held(live)) == (text, "outage" in text)

    in_court(proceedings)


def test_a_hand_over_between_browsers_leaves_no_gap_unless_strokes_may_be_lost(in_court):
    async def proceedings(court):
        live = await court.create("default", Settings())
        first = await Laptop(live, "first-laptop").join("opened", MY_LORD)
        second = await Laptop(live, "second-laptop").join("opened", MY_LORD)
        await first.send("closed")
        first.connection.close()
        await second.send(MY_LORD)
        assert (text_of(live), is_held(live)) == ("法官閣下" * 3, False)

        await first.join("opened")  # Its turn may have begun while it was unplugged.
        await second.send(MY_LORD)
        await first.send("closed", waited_ms=60_000)  # Nobody may have been writing then.
        assert text_of(live) == "法官閣下" * 3 + "joined" + "法官閣下" + "outage"

    in_court(proceedings)


class Browser:
    """A page that is written on with the keyboard."""

    def __init__(self, live, name):
        self._live, self._name, self._count = live, name, 0

    async def join(self, *strokes, is_open=True, has_kept_all=True):
        """It brings these strokes with it."""
        self.connection = PageKeyboard(self._live, LINK)
        await self.say("keyboard", open=is_open, browser=self._name)
        if has_kept_all and strokes:
            await self.say("kept", unsent=True)
        await self.write(*strokes)
        if has_kept_all:
            await self.say("kept", unsent=False)
        return self

    async def write(self, *strokes):
        for stroke in strokes:
            self._count += 1
            place = {"epoch": f"{self._name}/tab", "first": self._count}
            await self.say("strokes", strokes=[sorted(stroke.keys)], **place)

    async def say(self, kind, **fields):
        message = read_message(json.dumps({"type": kind, **fields}))
        await self.connection.take(message, lambda _: None)


def gap_count(live):
    return sum(token.kind == "gap" for token in live._core.transcript)


@pytest.mark.parametrize(
    ("unsent", "has_kept_all", "text"),
    [
        ([], True, "法官閣下" * 2),
        ([Stroke.parse("*")], True, "法官閣下"),
        ([MY_LORD], False, "法官閣下" * 2 + "unheard法官閣下"),
    ],
)
def test_a_keyboard_that_is_cut_off_leaves_a_gap_until_it_returns_with_everything(
    in_court, unsent, has_kept_all, text
):
    async def proceedings(court):
        live = await court.create("default", Settings())
        browser = await Browser(live, "my-browser").join(MY_LORD, MY_LORD)
        browser.connection.close()
        (await Browser(live, "other-browser").join(is_open=False)).connection.close()
        assert (gap_count(live), is_held(live)) == (1, True)
        await browser.join(*unsent, has_kept_all=has_kept_all)
        assert (text_of(live), is_held(live)) == (text, not has_kept_all)

    in_court(proceedings)


@pytest.mark.parametrize(
    ("happening", "gaps"),
    [("nothing", 1), ("shut", 1), ("goodbye", 0), ("recess", 0), ("rejoined", 0), ("relieved", 0)],
)
def test_a_keyboard_leaves_a_gap_only_while_the_record_relies_on_it(in_court, happening, gaps):
    async def proceedings(court):
        live = await court.create("default", Settings())
        browser = await Browser(live, "my-browser").join(MY_LORD)
        connection = browser.connection
        match happening:
            case "shut":  # It can be opened again with no connection.
                await browser.say("keyboard", open=False, browser="my-browser")
            case "goodbye":
                await browser.say("leaving")
            case "recess":
                await execute(live, 1, Direct("recess"))
            case "rejoined":
                await browser.join()
            case "relieved":
                await Browser(live, "other-browser").join(MY_LORD)
        before = live._core.history.event_count
        connection.close()
        assert gap_count(live) == live._core.history.event_count - before == gaps

    in_court(proceedings)


def test_neither_of_two_browsers_can_vouch_for_a_gap_that_both_were_in(in_court):
    async def proceedings(court):
        live = await court.create("default", Settings())
        browsers = Browser(live, "my-browser"), Browser(live, "other-browser")
        for browser in browsers:  # Neither has written a stroke that arrived.
            (await browser.join()).connection.close()
        for browser in browsers:
            await browser.join()
        assert (gap_count(live), is_held(live)) == (1, True)

    in_court(proceedings)


@pytest.mark.parametrize("is_cut_off_again", [False, True])
def test_a_backlog_waits_for_a_seal_of_its_paragraph(in_court, is_cut_off_again):
    async def proceedings(court):
        live = await court.create("default", Settings())
        browser = await Browser(live, "my-browser").join(MY_LORD)
        browser.connection.close()
        await browser.join(has_kept_all=False)
        await browser.say("kept", unsent=True)
        await browser.write(*strokes_for("\n答：777"))
        assert (gap_count(live), is_held(live)) == (0, True)
        if is_cut_off_again:
            browser.connection.close()
            await browser.join(*strokes_for(SEAL_PARAGRAPH))
        else:
            await browser.write(*strokes_for(SEAL_PARAGRAPH))
            await browser.say("kept", unsent=False)
        assert (gap_count(live), is_held(live)) == (0, False)
        shown = live.reader("counsel").view().lines()
        assert txt.paragraphs(shown) == "法官閣下\n[已封存]\n"

    in_court(proceedings)


def test_another_writers_text_waits_until_all_of_a_returning_keyboards_backlog_is_in(in_court):
    async def proceedings(court):
        live = await court.create("default", Settings())
        browser = await Browser(live, "my-browser").join(MY_LORD)
        browser.connection.close()
        await Browser(live, "other-browser").join(MY_LORD)
        await browser.join(has_kept_all=False)
        await browser.say("kept", unsent=True)
        await browser.write(MY_LORD)
        assert is_held(live)
        await browser.say("kept", unsent=False)
        assert (gap_count(live), is_held(live)) == (0, False)

    in_court(proceedings)


@pytest.mark.parametrize("has_kept_it", [True, False])
def test_what_a_stentura_gained_while_no_page_had_it_for_long_is_backlog(
    in_court, monkeypatch, has_kept_it
):
    monkeypatch.setattr(DIALECTS["stentura"], "warm_up", 0.0)
    machine, answers = PolledWriter(DIALECTS["stentura"]), set()

    async def open_page(live, held_ms):
        def send(request):
            reply = machine.answer(bytes.fromhex(request.bytes)).hex()
            answers.add(asyncio.create_task(page.take(HeardMessage(type="heard", bytes=reply))))

        page = PageWriter(live, LINK, send)
        await page.take(PortMessage(type="port", job="poll", writer="my-laptop", held_ms=held_ms))
        await until(lambda: live.writers)
        return page

    async def proceedings(court):
        live = await court.create("default", Settings())
        page = await open_page(live, 0)
        machine.write(MY_LORD)
        await until(lambda: text_of(live))
        page.close()
        machine.write(MY_LORD)
        live.clock._boot += (away := LONGEST_RECESS_MS + 1000)
        page = await open_page(live, away * has_kept_it)
        await until(lambda: text_of(live) != "法官閣下")
        assert text_of(live) == "法官閣下" + ("法官閣下" if has_kept_it else "joined")
        assert live.health.backlog == (not has_kept_it)
        page.close()

    in_court(proceedings)


def test_a_writer_that_two_hearings_turn_out_to_name_goes_to_the_one_in_session(in_court, tmp_path):
    async def proceedings(court):
        hearings = [await court.create("default", Settings()) for _ in range(2)]
        for live, name in zip(hearings, ["writer", "alias"], strict=True):
            await execute(live, 1, SetWriter(WriterSettings(str(tmp_path / name))))
        (tmp_path / "alias").symlink_to(tmp_path / "writer")

        def states():
            return [live.health.writer for live in hearings]

        await until(lambda: states() == ["absent", "absent"])
        with emulated_writer(link=tmp_path / "writer") as machine:
            await until(lambda: states() == ["ambiguous", "ambiguous"])
            await execute(hearings[1], 2, Direct("recess"))
            await until(lambda: states() == ["open", "ambiguous"])
            await execute(hearings[0], 2, Direct("recess"))
            await execute(hearings[1], 3, Direct("sitting"))
            await until(lambda: states() == ["ambiguous", "open"])
            machine.write(MY_LORD)
            await until(lambda: "法官閣下" in text_of(hearings[1]))
        assert "法官閣下" not in text_of(hearings[0])

    in_court(proceedings)

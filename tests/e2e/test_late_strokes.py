"""A stroke counts by when it was written, however late it reaches the server."""

import pytest
from support.desk import strokes_for
from support.leaks import Case, now, once_passed
from support.live import eventually
from support.remote import Laptop

from cantosteno.devices.emulator import emulated_writer

QUESTION, ANSWER, ASIDE = "問：你住喺邊度？", "答：我住喺九龍塘。", "答：我唔記得。"


@pytest.fixture
def case(empty_court):
    return Case(empty_court)


@pytest.fixture
def writer(case, tmp_path):
    """A writer that keeps its strokes, which has written the question and is now out of reach."""
    with emulated_writer("stenograph", tmp_path / "writer") as writer:
        case.admin("PUT", "writer", {"port": writer.port, "protocol": "stenograph"})
        writer.play(strokes_for(QUESTION), per_minute=60_000)
        writer.wait_until_read()
        writer.unplug()
        case.viewer("reporter").until(lambda viewer: viewer.status["writer"] == "absent")
        yield writer
        case.direct("recess").admin("DELETE", "writer")


def write_unheard(writer, text):
    for stroke in strokes_for(text):
        writer.write(stroke)


def reconnect(case, writer, text):
    once_passed(1000)  # What is read within a second of its writing counts as written now.
    writer.plug_in()
    eventually(lambda: text in case.text("reporter"))


def authors(api, wanted):
    passage = api.passage(wanted)
    strokes = api("GET", "history", first=passage["first"], last=passage["last"])["strokes"]
    return {stroke["author"].partition(" (")[0] for stroke in strokes}


@pytest.mark.parametrize("state", ["off-record", "recess"])
def test_what_the_keyboard_wrote_off_the_record_stays_off_it(case, state):
    case.write(QUESTION).direct(state)
    written = now()
    case.direct("sitting").write_late((ASIDE, written))
    case.write(ANSWER)
    assert case.spoken("counsel") == case.spoken("editor") == f"{QUESTION}\n{ANSWER}"
    assert ASIDE in case.text("reporter")


@pytest.mark.parametrize("state", ["off-record", "recess", "closed"])
def test_testimony_that_arrives_after_the_court_has_risen_is_testimony(case, state):
    case.write(QUESTION)
    written = now()
    case.direct(state).write_late((ANSWER, written), (ASIDE, now()))
    assert case.spoken("counsel") == f"{QUESTION}\n{ANSWER}"
    assert case.status("counsel")["state"] == state


def test_late_strokes_keep_their_time_and_their_reporter(case):
    case.reporter("PUT", "reporter", {"name": "Lee"})
    case.write(QUESTION)
    before = now()
    case.reporter("PUT", "reporter", {"name": "Wong"})
    after = now()
    case.write_late((ANSWER, before), (ASIDE, after))
    assert [line["time"] for line in case.lines("bench")[1:]] == [before, after]
    assert [authors(case.reporter, words) for words in ("九龍", "唔記")] == [{"Lee"}, {"Wong"}]


def test_strokes_of_unknown_time_count_if_the_court_sat_throughout(case):
    case.write(QUESTION).write_late((ANSWER, None))
    assert case.spoken("counsel") == f"{QUESTION}\n{ANSWER}"


def test_strokes_of_unknown_time_wait_for_the_reporter_if_the_court_rose(case):
    case.write(QUESTION).direct("recess").direct("sitting").write_late((ANSWER, None))
    assert case.spoken("counsel") == QUESTION
    assert case.status("reporter")["untimed"]
    passage = case.reporter.passage("我住喺九龍塘。")
    case.reporter("POST", "on-the-record", passage)
    assert "我住喺九龍塘。" in case.text("counsel")


@pytest.mark.parametrize("state", ["off-record", "recess"])
def test_what_a_writer_kept_across_a_break_is_not_taken_for_testimony(case, writer, state):
    case.direct(state)
    write_unheard(writer, ASIDE)
    case.direct("sitting")
    reconnect(case, writer, ASIDE)
    assert case.spoken("counsel") == case.spoken("editor") == QUESTION
    writer.play(strokes_for(ANSWER), per_minute=60_000)
    eventually(lambda: case.spoken("counsel") == f"{QUESTION}\n{ANSWER}")


def test_the_reporter_is_asked_about_testimony_that_a_writer_kept_into_a_recess(case, writer):
    write_unheard(writer, ANSWER)
    reconnect(case.direct("recess"), writer, ANSWER)
    assert case.status("reporter").get("untimed")
    case.reporter("POST", "on-the-record", case.reporter.passage("我住喺九龍塘。"))
    assert "我住喺九龍塘。" in case.text("counsel")


def test_what_a_writer_kept_during_a_sitting_is_testimony_with_no_wait(case, writer):
    write_unheard(writer, ANSWER)
    reconnect(case, writer, ANSWER)
    assert case.text("counsel") == f"{QUESTION}\n{ANSWER}"


def test_an_agents_strokes_count_by_when_they_were_written(new_court, broker, tmp_path):
    court = new_court(protocol=None, extra=broker.section).start()
    reporter, viewer = court.api("reporter"), court.viewer("reporter")

    def write(text):
        now()
        laptop.writer.play(strokes_for(text), per_minute=60_000)
        laptop.writer.wait_until_read()
        once_passed(1000)  # An agent's times are late by however long its batch is on the way.

    with Laptop(tmp_path, broker, court, "gemini-pr") as laptop:
        laptop.start()
        reporter("PUT", "reporter", {"name": "Lee"})
        write(QUESTION)
        viewer.until_it_reads(QUESTION)
        broker.stop()
        write(ANSWER)
        reporter("PUT", "state", {"state": "off-record"})
        risen = now()
        write(ASIDE)
        reporter("PUT", "state", {"state": "sitting"})
        reporter("PUT", "reporter", {"name": "Wong"})
        write("問：好。")
        reporter("PUT", "state", {"state": "recess"})
        broker.start()
        viewer.until(lambda viewer: "問：好。" in viewer.text)
    counsel = court.viewer("counsel").until(lambda _: True)
    spoken = [line for line in counsel.text.splitlines() if "：" in line]
    assert (spoken, ASIDE in viewer.text) == ([QUESTION, ANSWER, "問：好。"], True)
    assert next(line["time"] for line in counsel.lines if "龍" in str(line)) < risen
    assert [authors(reporter, words) for words in ("九龍", "好")] == [{"Lee"}, {"Wong"}]

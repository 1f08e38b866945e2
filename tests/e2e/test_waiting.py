"""Counsel and the public wait while a seal may have been meant, and the public for its delay."""

import time
from functools import partial

import pytest
from support.desk import strokes_for
from support.leaks import SEALED, Case, once_passed
from support.live import RefusedError
from support.strokes import END_SEAL, GO_ON, OFF_RECORD, ON_RECORD, SEAL

from cantosteno.devices.emulator import emulated_writer

QUESTION, ANSWER = "問：你住喺邊度？", "答：我住喺九龍塘。"
MISSTRUCK_SEAL = "{TPAOPBGZ}"


@pytest.fixture
def case(empty_court):
    return Case(empty_court).write(QUESTION)


def assert_waiting(case):
    for role in "counsel", "public":
        assert "九龍" not in case.text(role)
        assert not getattr(case, role)("GET", "search", q="九龍")["count"]
        assert case.status(role)["waiting"]
    assert ANSWER in case.text("bench")


def assert_going_on(case):
    for role in "counsel", "public":
        assert ANSWER in case.text(role)
        assert not case.status(role)["waiting"]


@pytest.mark.parametrize(
    "misstroke",
    [MISSTRUCK_SEAL, "{#TPAOPBGSZ}", "{TEUPBGZ}", "{#TEUPBGDZ}"],
    ids=["seal less a key", "seal and a key", "off the record less a key", "and a key"],
)
def test_a_stroke_one_key_from_a_restriction_stops_the_feed(case, misstroke):
    counsel = case.viewer("counsel")
    case.write(f"{misstroke}\n{ANSWER}\n問：")
    assert_waiting(case)
    counsel.until(lambda viewer: viewer.status["waiting"])
    assert (counsel.text, "龍" in str(counsel.messages)) == (QUESTION, False)
    assert case.status("editor")["hold"]["cause"] == "misstroke"


def test_any_other_untranslated_stroke_stops_nobody(case):
    assert_going_on(case.write(f"{{STKPWHRAOEUFRPB}}\n{ANSWER}\n問："))


@pytest.mark.parametrize("who", ["stroke", "reporter", "editor", "bench"])
def test_the_reporter_an_editor_or_the_bench_can_say_to_go_on(case, who):
    counsel = case.write(f"{MISSTRUCK_SEAL}\n{ANSWER}\n問：").viewer("counsel")
    assert "九龍" not in counsel.text
    if who == "stroke":
        case.write(GO_ON)
    else:
        getattr(case, who)("POST", "decisions", {"decision": "go-on"})
    counsel.until(lambda viewer: ANSWER in viewer.text and not viewer.status["waiting"])
    assert_going_on(case)


def test_those_who_wait_cannot_end_the_wait_or_export_past_it(case):
    case.write(f"{MISSTRUCK_SEAL}\n{ANSWER}\n問：")
    assert "九龍" not in case.export("counsel")
    for api in case.counsel, case.public:
        with pytest.raises(RefusedError, match="403"):
            api("POST", "decisions", {"decision": "go-on"})
    assert_waiting(case)


def test_deciding_to_seal_hides_what_was_waiting_until_the_seal_is_ended(case):
    counsel = case.viewer("counsel")
    case.write(f"{MISSTRUCK_SEAL}\n答：我住喺")
    assert case.text("counsel") == QUESTION
    case.bench("POST", "decisions", {"decision": "seal"})
    case.write(f"九龍塘。{END_SEAL}\n問：好。")
    counsel.until(lambda viewer: viewer.text.endswith(f"{SEALED}\n問：好。"))
    assert "龍" not in str(counsel.messages)
    assert not case.status("counsel")["waiting"]


def test_writing_the_seal_again_at_once_needs_no_decision(case):
    case.write(f"{MISSTRUCK_SEAL}{{*}}{SEAL}\n{ANSWER}{END_SEAL}\n問：好。")
    assert case.text("counsel") == f"{QUESTION}\n{SEALED}\n問：好。"
    assert not case.status("counsel")["waiting"]


def test_ending_a_seal_that_never_began_takes_the_passage_back_and_asks(case):
    counsel = case.write(f"問：幾多樓？\n{ANSWER}").viewer("counsel")
    assert ANSWER in counsel.text
    case.write(f"{END_SEAL}\n問：好。")
    assert_waiting(case)
    counsel.until_it_reads(QUESTION)
    assert case.status("reporter")["hold"]["cause"] == "unbegun"
    case.editor("POST", "decisions", {"decision": "seal"})
    counsel.until_it_reads(f"{QUESTION}\n{SEALED}\n{SEALED}\n問：好。")


def test_a_seal_may_have_been_lost_while_the_writer_was_unplugged(case, tmp_path):
    with emulated_writer("gemini-pr", tmp_path / "writer") as writer:
        bench = case.viewer("bench")
        case.admin("PUT", "writer", {"port": str(writer.port)})
        bench.until(lambda viewer: viewer.status["writer"] == "open")
        writer.play(strokes_for("問：好。"), per_minute=60_000)
        bench.until(lambda viewer: viewer.text.endswith("好。"))
        case.write(GO_ON)
        writer.unplug()
        bench.until(lambda viewer: viewer.status["writer"] == "absent")
        writer.plug_in()
        bench.until(lambda viewer: viewer.status["writer"] == "open")
        writer.play(strokes_for(f"{ANSWER}\n問："), per_minute=60_000)
        bench.until(lambda viewer: viewer.text.endswith(f"{ANSWER}\n問："))
        assert_waiting(case)
        case.editor("POST", "decisions", {"decision": "go-on"})
        assert_going_on(case)
        case.direct("recess").admin("DELETE", "writer")


def test_the_wait_outlasts_a_restart(empty_court, case):
    case.write(f"{MISSTRUCK_SEAL}\n{ANSWER}\n問：")
    empty_court.start_again()
    assert_waiting(case)
    case.bench("POST", "decisions", {"decision": "go-on"})
    assert_going_on(case)


def seconds_until_public(case, words, act):
    """From just before `act`, with a delay of a second that all earlier text has served."""
    case.bench("PUT", "public", {"on": True, "delay": 1})
    public = case.viewer("public")
    once_passed(1000)
    assert words not in case.text("public")
    started = time.monotonic()
    act()
    public.until(lambda viewer: words in viewer.text)
    return time.monotonic() - started


def test_what_is_put_on_the_record_starts_the_public_delay_then(case):
    reporter = case.write(f"{OFF_RECORD}我唔記得{ON_RECORD}\n問：").reporter
    passage = reporter.passage("我唔記得")
    put = partial(reporter, "POST", "on-the-record", passage)
    assert seconds_until_public(case, "我唔記得", put) >= 1


def test_what_was_waiting_starts_the_public_delay_at_the_decision(case):
    case.write(f"{MISSTRUCK_SEAL}\n{ANSWER}\n問：")
    assert seconds_until_public(case, ANSWER, lambda: case.write(GO_ON)) >= 1


def test_turning_the_public_feed_off_and_on_keeps_its_delay(case):
    case.bench("PUT", "public", {"on": True, "delay": 600})
    for is_on in False, True:
        case.bench("PUT", "public", {"on": is_on})
        assert case.bench("GET", "")["settings"]["public_delay"] == 600
    assert "九龍" not in case.write(f"{ANSWER}\n問：").text("public")


def test_the_public_learns_of_a_recess_with_the_text_before_it(case):
    case.bench("PUT", "public", {"on": True, "delay": 1})
    public = case.viewer("public")
    case.write(ANSWER).direct("recess")
    assert case.status("counsel")["state"] == "recess"
    public.until(lambda viewer: viewer.status["state"] == "recess")
    assert ANSWER in case.text("public")

"""A global is as private as the places that it first changed."""

import pytest
from support.desk import selection
from support.strokes import END_SEAL, OFF_RECORD, ON_RECORD, SEAL

from cantosteno.hearing.commands.editing import PutOnRecord
from cantosteno.hearing.commands.replacing import ApplyGlobal
from cantosteno.hearing.commands.restricting import Lift

GLOBAL = "個司機", "司機周大文"


def listed(desk, role):
    return [each.rule.replacement for each in desk.reader(desk.feed(), role).standing_globals()]


def test_a_redo_leaves_open_text_alone_once_the_first_place_is_sealed(desk):
    desk.write("答：我見到個司機。").settle().replace_all(*GLOBAL)
    undo = desk.write("之後個司機走咗。").settle().undo().events[-1].number
    desk.seal([*desk.tokens("見"), *desk.tokens("之")]).undo(undo)
    assert (desk.events[-1].places, desk.events[-1].places_left) == (1, 1)
    assert desk.text == "答：我見到司機周大文。之後個司機走咗。"


@pytest.mark.parametrize(("lifted", "count"), [(max, 1), (min, 2)])
def test_a_redo_leaves_a_later_place_whose_seal_has_been_lifted(desk, lifted, count):
    desk.write(f"答：好。{SEAL}我見到個司機。").settle().replace_all(*GLOBAL)
    desk.write(f"{END_SEAL}好。{SEAL}之後個司機走咗。{END_SEAL}好。").settle()
    undo = desk.undo().events[-1].number
    desk.do(Lift(lifted(desk.transcript.restrictions.seals))).undo(undo)
    assert desk.text.count("周大文") == count
    assert "我見到司機周大文" in desk.text


def test_a_global_leaves_the_editors_list_when_its_place_leaves_the_record(desk):
    desk.write(f"答：好。{OFF_RECORD}我見到個司機。{ON_RECORD}答：好。").settle()
    desk.do(PutOnRecord(selection(desk.tokens("我見到個司機。"))), "reporter")
    rescue = desk.events[-1].number
    assert listed(desk.replace_all(*GLOBAL, role="reporter"), "editor") == ["司機周大文"]
    desk.undo(rescue, "reporter")
    assert (listed(desk, "editor"), listed(desk, "reporter")) == ([], ["司機周大文"])


@pytest.mark.parametrize("is_restarted", [False, True])
@pytest.mark.parametrize(
    ("start", "end", "later"),
    [(SEAL, END_SEAL, "個司機"), (OFF_RECORD, ON_RECORD, "個司機"), ("", "", "司機周大文")],
)
def test_a_first_place_that_the_reporter_undoes_counts_where_it_is_written_again(
    new_desk, start, end, later, is_restarted
):
    desk = new_desk().write("答：我見到個司機").replace_all(*GLOBAL)
    desk.write(f"{{*/*/*}}{start}個司機。{end}").settle()
    assert "周大文" in desk.text
    desk = new_desk(desk.stop().events) if is_restarted else desk
    assert desk.write("\n問：個司機走咗。").settle().text.endswith(f"問：{later}走咗。")


@pytest.mark.parametrize(("start", "later"), [(SEAL, "個司機"), ("", "司機周大文")])
def test_a_global_with_no_place_is_as_sealed_as_what_is_being_written(desk, start, later):
    desk.write(f"答：好。{start}我見到").settle()
    desk.do(ApplyGlobal(*GLOBAL, False, (), desk.transcript.event_count))
    desk.write(f"個司機。{END_SEAL if start else ''}\n問：個司機走咗。").settle()
    assert desk.text == f"答：好。我見到司機周大文。\n問：{later}走咗。"

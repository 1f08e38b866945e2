"""Text that counsel or the public must wait for."""

import pytest
from support.desk import selection
from support.strokes import END_SEAL, GO_ON, ON_RECORD, SEAL

from cantosteno.exports import txt
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph, SetHeading
from cantosteno.hearing.commands.restricting import DecideHold
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.delay import Release
from cantosteno.record.read.views import View
from cantosteno.server.feed.status import Health, status_for


def all_so_far(desk):
    return Release(desk.transcript.written_through, desk.transcript.event_count)


def public_text(desk, released):
    return txt.paragraphs(View(PageLayout(desk.transcript), "public", released).lines())


@pytest.mark.parametrize("beside", ["1", "2"], ids=["within", "at the live end"])
def test_inserted_paragraphs_start_the_public_delay_when_they_are_typed(desk, beside):
    before = all_so_far(desk.write("問：1\n答：2").settle())
    desk.do(InsertParagraphs(selection(desk.tokens(beside)), (Paragraph("秘密", "官"),)))
    assert {*"12秘密官"} & {*public_text(desk, before)} == {*"12"}
    assert "官：秘密" in public_text(desk, all_so_far(desk))


def test_an_unbegun_seal_goes_back_to_its_misstroke_however_long_ago(desk):
    desk.write(f"問：1{{TPAOPBGZ}}{GO_ON}777")
    for _ in range(5):
        desk.do(InsertParagraphs(selection(desk.last()), (Paragraph("好" * 5000, "答"),)))
        desk.write("8")
    assert desk.write(f"\n問：9{END_SEAL}").text_for("counsel") == "問：1"


@pytest.mark.parametrize(
    ("missed", "ended"), [("{TPAOPBGZ}", ON_RECORD), ("{TEUPBGZ}", END_SEAL)], ids=["seal", "pause"]
)
def test_ending_another_restriction_does_not_end_the_one_that_was_missed(desk, missed, ended):
    desk.write(f"問：1{missed}777{ended}888").do(DecideHold("seal")).write("999")
    assert desk.text_for("counsel") == "問：1[已封存]"


NEW_TESTIMONY = "我住喺九龍塘窩打老道三樓"


@pytest.mark.parametrize(
    "reword",
    [
        lambda desk: desk.edit(desk.tokens("7"), NEW_TESTIMONY),
        lambda desk: desk.edit(desk.tokens("7" * 14), f"{NEW_TESTIMONY[:6]}7{NEW_TESTIMONY[6:]}7"),
        lambda desk: desk.do(SetHeading(selection(desk.tokens("7")), "note", NEW_TESTIMONY)),
        lambda desk: desk.replace_all("7" * 14, NEW_TESTIMONY),
    ],
    ids=["added", "in place", "heading", "global"],
)
def test_new_testimony_starts_the_public_delay_however_it_is_typed(desk, reword):
    before = all_so_far(desk.write(f"問：1\n答：{'7' * 14}\n問：2").settle())
    reword(desk)
    assert {*f"12{NEW_TESTIMONY}"} & {*public_text(desk, before)} == {*"12"}
    assert {*NEW_TESTIMONY} < {*public_text(desk, all_so_far(desk))}


@pytest.mark.parametrize("correction", [NEW_TESTIMONY[:10], "Queen Elizabeth Hospital", ""])
def test_a_short_correction_reaches_the_public_at_once_in_every_place(desk, correction):
    before = all_so_far(desk.write("答：7，1234568901\n" * 4).settle())
    desk.edit(desk.tokens("7"), correction).replace_all("7", correction)
    assert public_text(desk, before) == f"答：{correction}，1234568901\n" * 4


@pytest.mark.parametrize("by_global", [False, True], ids=["correction", "global"])
def test_a_sealed_spelling_is_not_used_for_text_that_is_only_waiting(new_desk, by_global):
    def shown_after(surname):
        desk = new_desk().write(f"{SEAL}答：我見到黃美玲。{END_SEAL}").settle()
        *name, _ = desk.last(4)
        if by_global:
            desk.replace_all("".join(token.text for token in name), f"{surname}鎂羚")
        else:
            desk.edit(name, f"{surname}鎂羚")
        desk.gap().write(f"\n答：我見到黃美玲。{GO_ON}").settle()
        return desk.text_for("counsel").splitlines()[-1]

    assert shown_after("黃") == shown_after("王")
    assert "鎂" not in shown_after("黃")


def after_a_global(desk):
    return desk.write("\n答：7，2\n").settle().text_for("counsel").splitlines()[-1]


@pytest.mark.parametrize("redone", [False, True])
@pytest.mark.parametrize("sealed", ["九龍塘", "龍塘，1"])
def test_a_global_stops_for_open_text_once_its_places_are_sealed(desk, sealed, redone):
    desk.write("答：7，1").settle().replace_all("7", "九龍塘")
    if redone:
        desk.undo().undo()
    desk.seal(desk.tokens(sealed))
    assert after_a_global(desk) == "答：7，2"
    assert desk.write(f"{SEAL}\n答：7，3").settle().text.endswith("九龍塘，3")


def test_a_global_goes_on_while_one_of_its_places_is_open(desk):
    desk.write("答：7，1，7，3").settle().replace_all("7", "九龍塘").seal(desk.tokens("九龍塘，1"))
    assert after_a_global(desk) == "答：九龍塘，2"


@pytest.mark.parametrize(("decision", "shown"), [("go-on", "九龍塘"), ("seal", "7")])
def test_a_global_for_held_text_follows_the_decision(desk, decision, shown):
    desk.write("問：1").gap().write("\n答：7，1").settle().replace_all("7", "九龍塘")
    desk.do(DecideHold(decision)).write(END_SEAL * (decision == "seal"))
    assert after_a_global(desk) == f"答：{shown}，2"


def test_the_public_learns_of_a_resumed_hearing_only_with_its_text(desk):
    def revision(released):
        return status_for(View(PageLayout(desk.transcript), "public", released), Health()).revision

    unfinished = all_so_far(desk.write("問：1").settle())
    certified = all_so_far(desk.write("2").do(Direct("recess")).certify())
    resumed = all_so_far(desk.do(Direct("sitting")).write("\n答：3").settle())
    assert [*map(revision, (unfinished, certified, resumed))] == [None, 1, None]

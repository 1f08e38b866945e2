"""Text that counsel or the public must wait for."""

import pytest
from support.desk import selection
from support.strokes import END_SEAL, GO_ON, ON_RECORD

from cantosteno.exports import txt
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph
from cantosteno.hearing.commands.restricting import DecideHold
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.delay import Release
from cantosteno.record.read.views import View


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

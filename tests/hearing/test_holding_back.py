"""Text that counsel or the public must wait for."""

import pytest
from support.desk import selection

from cantosteno.exports import txt
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph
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

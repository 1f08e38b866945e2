"""No change shows an anonymised name in pieces, and what it uncovers serves the public delay."""

import random
from contextlib import suppress

import pytest
from support.desk import selection

from cantosteno.errors import CantostenoError
from cantosteno.exports import txt
from cantosteno.hearing.commands.configuring import ChangeParticulars
from cantosteno.hearing.commands.editing import ClearAsNoName, SetParagraph
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph, SetHeading
from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.delay import Release
from cantosteno.record.read.views import View

ORDER = Anonymise("陳美玲", "X")


def saying(desk, words):
    desk.write("答：法官閣下，好好好，法官閣下。").settle()
    return desk.edit(desk.last(9)[:3], words)


def paragraph(desk, words, speaker):
    return desk.do(SetParagraph(selection(desk.tokens(words)), speaker))


def release(desk):
    """All that there is now has served the delay."""
    return Release(desk.transcript.written_through, desk.transcript.event_count)


def public(desk, released):
    return txt.paragraphs(View(PageLayout(desk.transcript), "public", released).lines()).strip()


def test_undoing_a_join_cannot_cut_a_name(desk):
    paragraph(paragraph(saying(desk, "陳美玲"), "玲", "官"), "玲", None).do(ORDER)
    with pytest.raises(CantostenoError, match="within an anonymised name"):
        desk.undo()
    assert desk.text_for("counsel") == "答：法官閣下，X，法官閣下。"


each_cut = pytest.mark.parametrize(
    "command",
    [
        lambda place: SetParagraph(place, "官"),
        lambda place: SetHeading(place, "note"),
        lambda place: InsertParagraphs(place, (Paragraph("好"),), before=True),
    ],
    ids=["speaker", "heading", "insertion"],
)


@each_cut
def test_a_name_that_runs_over_a_split_cannot_be_cut_there(desk, command):
    paragraph(saying(desk, "陳美玲").do(ORDER), "玲", "")
    with pytest.raises(CantostenoError, match="within an anonymised name"):
        desk.do(command(selection(desk.tokens("玲"))))


@each_cut
@pytest.mark.parametrize(
    ("name", "rest"), [("陳小姐", "小姐"), ("玲姐", "姐"), ("阿玲", "玲"), ("Ms Chan", "Chan")]
)
def test_a_name_cannot_be_cut_from_its_title(desk, command, name, rest):
    saying(desk, name).do(ORDER)
    with pytest.raises(CantostenoError, match="within an anonymised name"):
        desk.do(command(selection(desk.tokens(rest))))


def test_undoing_a_join_cannot_cut_a_name_from_its_title(desk):
    paragraph(paragraph(saying(desk, "陳小姐"), "小", "官"), "小", None).do(ORDER)
    with pytest.raises(CantostenoError, match="within an anonymised name"):
        desk.undo()


def test_what_only_reads_as_a_nickname_can_be_cut_once_it_is_cleared(desk):
    saying(desk, "好美哥哥").do(ORDER).do(ClearAsNoName(selection(desk.tokens("美"))))
    assert "好美\n官：哥哥" in paragraph(desk, "哥哥", "官").text_for("counsel")


def test_a_paragraph_may_go_between_two_speakers_who_each_say_the_name(desk):
    desk.write("問：法官閣下\n答：法官閣下").settle().do(ORDER)
    desk.edit(desk.tokens("法官閣下"), "陳美玲").edit(desk.tokens("法官閣下"), "美玲")
    desk.do(InsertParagraphs(selection(desk.tokens("陳")), (Paragraph("好。", "官"),), True))
    assert desk.text_for("counsel") == "問：X\n官：好。\n答：X"


@pytest.mark.parametrize("seed", range(10))
def test_no_run_of_changes_to_paragraphs_shows_any_of_a_name(desk, seed):
    draw = random.Random(seed)
    name = saying(desk, "陳美玲").do(ORDER).tokens("陳美玲")
    typed = desk.transcript.event_count
    for _ in range(40):
        place = selection([draw.choice(name)])
        edits = [edit.number for edit in desk.hearing.history.edits if edit.number > typed]
        commands = [
            *(SetParagraph(place, speaker) for speaker in ("", "官", None)),
            *(SetHeading(place, style) for style in ("note", "speech")),
            InsertParagraphs(
                place, (Paragraph("好", draw.choice(["", "官"])),), draw.random() < 0.5
            ),
        ]
        with suppress(CantostenoError):
            if edits and draw.random() < 0.4:
                desk.undo(draw.choice(edits[-3:]))
            else:
                desk.do(draw.choice(commands))
        assert not set("陳美玲") & set(desk.text_for("counsel"))


@pytest.mark.parametrize(
    ("correct", "words"),
    [
        (lambda desk: desk.edit(desk.tokens("陳美林"), "黃志強"), "黃志強"),
        (lambda desk: desk.edit(desk.tokens("美林"), "述書副本"), "陳述書副本"),
        (lambda desk: desk.edit(desk.tokens("陳"), ""), "美林"),
        (lambda desk: desk.replace_all("陳美林", "黃志強"), "黃志強"),
        (lambda desk: desk.undo(), "好好好"),
    ],
    ids=["typed", "lengthened", "shortened", "global", "undone"],
)
def test_a_corrected_near_miss_starts_the_public_delay(desk, new_desk, correct, words):
    released = release(saying(desk, "陳美林").do(ORDER))
    assert public(desk, released) == "答：法官閣下，□□□，法官閣下。"
    correct(desk)
    for each in desk, new_desk(desk.events):
        assert public(each, released) == "答：法官閣下，[已封存]，法官閣下。"
    assert words in desk.text_for("counsel")
    assert public(desk, release(desk)) == desk.text_for("counsel")


def test_a_near_miss_that_is_put_on_the_list_of_names_starts_the_public_delay(desk):
    released = release(saying(desk, "陳美林").do(ORDER))
    desk.do(ChangeParticulars({"names": ("陳美林",)}))
    assert "□□□" in public(desk, released)
    assert "陳美林" in public(desk, release(desk))


def test_a_correction_that_uncovers_nothing_reaches_the_public_at_once(desk):
    released = release(saying(desk, "陳美林").do(ORDER))
    desk.edit(desk.tokens("林"), "玲").edit(desk.tokens("玲"), "玲女士")
    desk.edit(desk.tokens("閣下"), "大人")
    assert public(desk, released) == "答：法官閣下，X女士，法官大人。"

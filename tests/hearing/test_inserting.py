"""There is room for new text wherever it goes, and it changes none of the words around it."""

import pytest
from support import strokes
from support.desk import selection

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.editing import SetParagraph
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph, SetHeading

WORDS = "甲乙丙丁戊己庚辛壬癸"


def insert(desk, token, text=WORDS, speaker="法官", before=False):
    desk.do(InsertParagraphs(selection([token]), (Paragraph(text, speaker),), before))
    return desk.events[-1]


def words_of(event):
    return [token for token in event.change.added if token.text]


@pytest.fixture
def split(desk):
    return desk.write("答：我知道。").settle().do(SetParagraph(selection(desk.tokens("知")), ""))


@pytest.mark.parametrize(("beside", "before"), [("我", False), ("知", True)])
def test_a_paragraph_with_no_label_keeps_its_speaker(split, beside, before):
    insert(split, split.tokens(beside)[0], before=before)
    assert split.text == f"答：我\n法官：{WORDS}\n答：知道。"
    assert split.undo().text == "答：我\n知道。"


def test_it_keeps_its_speaker_beyond_a_note(desk):
    desk.write("答：我點頭知道。").settle().do(SetHeading(selection(desk.tokens("點頭")), "note"))
    insert(desk, desk.tokens("我")[0])
    assert desk.text == f"答：我\n法官：{WORDS}\n點頭\n答：知道。"
    insert(desk.undo(), desk.tokens("點")[0])
    assert desk.text == f"答：我\n點\n法官：{WORDS}\n頭\n答：知道。"


@pytest.mark.parametrize(("sequel", "last"), [("知道。", "答：知道。"), ("\n問：好。", "問：好。")])
def test_what_is_written_after_a_time_off_the_record_keeps_its_speaker(desk, sequel, last):
    desk.write(f"答：我{strokes.OFF_RECORD}\n問：好{strokes.ON_RECORD}{sequel}").settle()
    before = desk.text_for("counsel").splitlines()
    insert(desk, desk.tokens("我")[0])
    assert desk.text_for("counsel").splitlines() == [
        "答：我",
        f"法官：{WORDS}",
        *before[1:-1],
        last,
    ]


def test_it_keeps_its_speaker_under_a_seal(split):
    insert(split.seal(split.tokens("知道")), split.tokens("我")[0])
    assert split.text == f"答：我\n法官：{WORDS}\n答：知道。"
    assert split.undo().text == "答：我\n知道。"


def test_a_sealed_label_is_not_repeated_in_the_open(split):
    split.seal([next(iter(split.transcript)), *split.tokens("我")])
    with pytest.raises(CantostenoError, match="named under a seal"):
        insert(split, split.tokens("我")[0])


def test_it_keeps_its_speaker_when_the_labelled_paragraph_becomes_a_note(desk):
    desk.write("問：好。\n答：點頭知道。").settle().do(
        SetParagraph(selection(desk.tokens("知")), "")
    )
    desk.do(SetHeading(selection(desk.tokens("點頭")), "note"))
    assert desk.text == "問：好。\n點頭\n答：知道。"
    assert desk.undo().text == "問：好。\n答：點頭\n知道。"


def test_the_rest_keeps_its_speaker_through_a_run_of_insertions(desk):
    (anchor,) = desk.write("答：我知道。").settle().tokens("我")
    for speaker in ("答", "法官"):
        anchor = words_of(insert(desk, anchor, speaker=speaker))[-1]
    assert desk.text == f"答：我\n答：{WORDS}\n法官：{WORDS}\n答：知道。"

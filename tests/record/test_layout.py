import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.desk import selection

from cantosteno.errors import CantostenoError
from cantosteno.exports.document import text_of
from cantosteno.hearing.commands.directing import Certify, Direct
from cantosteno.hearing.commands.editing import SetParagraph
from cantosteno.record.pages.breaking import LINE_WIDTH, width_of, wrapped

PIECES = [*"法官𨋢，。？」）、「（", "……", "——", " ", " check", "$35,000.50", "P12(a)"]


def typed(desk, text):
    return desk.write("問：好").edit(desk.last(), text)


def lines_of(desk):
    return [text_of(line) for line in desk.view().lines()]


def citations(desk):
    return {line["id"]: (line["page"], line["line"]) for line in desk.view("bench").lines()}


@given(st.lists(st.sampled_from(PIECES), min_size=20, max_size=80))
def test_chinese_line_breaking(new_desk, pieces):
    text = "".join(f"字{piece}字" for piece in pieces)
    lines = lines_of(typed(new_desk(), text))
    assert "".join(lines) == text
    for line in lines:
        assert 20 + width_of(line.rstrip()) <= LINE_WIDTH
        assert line[0] not in "，。？」）、…— "
        assert line[-1] not in "「（"
    for whole in "check", "$35,000.50", "P12(a)", "……":
        assert sum(line.count(whole) for line in lines) == text.count(whole)


def test_a_line_holds_thirty_characters_and_a_run_with_no_break_is_cut(desk):
    assert [*map(len, lines_of(typed(desk, "𨋢" * 60 + "1" * 100)))] == [28, 28, 4, 46, 46, 8]
    assert wrapped("12:3, 14:25, 16:7\n甲乙丙", 70) == ["12:3, 14:25,", "16:7", "甲乙丙"]


@pytest.mark.parametrize(("margin", "last"), [("numbers", (2, 5)), ("letters", (2, 8))])
def test_a_page_has_25_numbered_or_22_lettered_lines(new_desk, margin, last):
    desk = new_desk(margin=margin).write("問：好\n" * 30)
    assert list(citations(desk).values())[-1] == last


def test_certified_pages_never_move(desk):
    typed(desk, "甲" * 28 + "乙" * 28 + "丙" * 28 + "丁" * 28).do(Direct("closed")).certify()
    frozen = citations(desk)
    desk.edit(desk.tokens("甲"), "甲甲甲").edit(desk.tokens("乙" * 28), "")
    desk.do(SetParagraph(selection(desk.tokens("丙丙")), "答"))
    desk.edit(desk.tokens("丁"), "丁" * 40)
    assert citations(desk).items() >= frozen.items()
    lengths = [(len(text_of(line)), "added" in line) for line in desk.view().lines()[:-1]]
    assert lengths == [(30, 0), (0, 0), (26, 0), (2, 1), (31, 0), (31, 1), (5, 1)]


def test_certifying_needs_a_recess_something_new_and_the_flags_accepted(desk):
    desk.write("問：法官閣下{*DZ}")
    with pytest.raises(CantostenoError, match="recess or close"):
        desk.certify()
    with pytest.raises(CantostenoError, match="1 places are unresolved"):
        desk.do(Direct("recess")).do(Certify("李速記"))
    desk.certify().edit(desk.tokens("下"), "下")
    with pytest.raises(CantostenoError, match="nothing new"):
        desk.certify()


def test_confirming_raw_steno_on_a_certified_page_is_a_correction(desk):
    (raw,) = desk.write("{STKPWHRAOEUFRPB}").last()
    desk.do(Direct("closed")).certify().edit([raw], raw.text).certify()
    (erratum,) = desk.transcript.certificates[1].errata
    assert (erratum.was, erratum.now) == (f"[{raw.text}]", raw.text)

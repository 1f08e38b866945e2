"""Which lines a witness's extract has."""

import pytest
from support.desk import selection

from cantosteno.errors import CantostenoError
from cantosteno.exports.request import ExportRequest
from cantosteno.exports.selection import chosen_spans
from cantosteno.hearing.calling.entries import named_in
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph
from cantosteno.record.case.lists import ListedWitness
from cantosteno.record.pages.wording import wording

PLAIN = [
    "PW1 陳先生",
    "ＰＷ１陳先生",
    "pw1-陳先生",
    "PW1 - Chan",
    "PW1. A Chan",
    "PW1(宣誓)",
    "PW1 (sworn)",
    "PW1 (X)",
]
OTHERS = {
    "PW1-2": ["PW1-2 李先生", "ＰＷ１－２李先生", "PW1–2 李先生"],
    "PW1.2": ["PW1.2 黃先生", "ＰＷ１．２"],
    "PW1/2": ["PW1/2"],
    "PW1之2": ["PW1之2 何先生"],
    "PW1A": ["PW1A 張先生", "ＰＷ１ａ張先生"],
    "PW1-B": ["PW1-B 林先生"],
    "PW1A-2": ["PW1A-2"],
    "PW1(a)": ["PW1(a) 周先生", "PW1（A）周先生", "PW1 (a)"],
    "PW1(a)(ii)": ["PW1(a)(ii)"],
    "PW1(2)": ["PW1（2）"],
    "PW1-23": ["PW1-23"],
    "PW10": ["PW10"],
    "PW2": ["PW2 吳先生（PW1之兄）"],
}


def extract(desk, witness):
    view = desk.view()
    spans = chosen_spans(view, ExportRequest("txt", "reporter", witness=witness))
    return [wording(view.tokens(*span)) for span in spans]


@pytest.fixture
def called(desk):
    headings = [*PLAIN, *(heading for group in OTHERS.values() for heading in group)]
    paragraphs = [Paragraph(each, style="witness") for each in (*headings, "完")]
    return desk.write("問：好").do(InsertParagraphs(selection(desk.last()), tuple(paragraphs)))


def test_a_number_finds_no_witness_whose_number_only_begins_with_it(called):
    assert extract(called, "PW1") == extract(called, "ｐｗ１") == PLAIN
    assert {number: extract(called, number) for number in OTHERS} == OTHERS


def test_nor_one_whose_number_only_ends_with_it(called):
    assert extract(called, "2") == OTHERS["PW2"]
    with pytest.raises(CantostenoError, match="no witness"):
        extract(called, "23")


def test_a_longer_number_does_not_count_as_calling_a_listed_witness():
    listed = [ListedWitness(number=number, name="甲") for number in ("PW1", "PW1-2")]
    assert named_in(listed, PLAIN) == listed[:1] * len(PLAIN)
    assert named_in(listed, [*OTHERS["PW1-2"], *OTHERS["PW1.2"]]) == listed[1:] * 3

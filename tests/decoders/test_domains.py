import random
import re

import docx
import pytest
from support.program import fails, run
from support.strokes import OFF_RECORD, ON_RECORD

from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.training.common.transcripts import read_transcript

SHIP = "譽曦號"  # jyu hei hou, which no model would spell so
SUBJECTS = ["船長", "大副", "水手", "引水員", "船東", "技工", "證人", "被告"]
DEEDS = ["上咗", "離開", "檢查過", "見到", "維修緊", "駕駛", "影低咗", "返到"]
TIMES = ["朝早", "下晝", "夜晚", "凌晨", "當日", "之後"]


def past_transcript():
    lines = [f"答：{s}{t}{d}{SHIP}。" for s in SUBJECTS for t in TIMES for d in DEEDS]
    random.Random(0).shuffle(lines)
    return lines


def test_a_courts_own_domain_is_built_measured_and_used(tmp_path):
    (tmp_path / "day1.txt").write_text("\n".join(past_transcript()), "utf-8")
    said = run("train", "domain", "marine", tmp_path / "day1.txt", "--data", tmp_path)
    before, after = map(float, re.search(r"([\d.]+)% before, ([\d.]+)% after", said).groups())
    assert before < 90 < after

    line = "ngo mei gin gwo jyu hei hou 。"
    assert SHIP not in run("decode", stdin=line)
    assert (
        run("decode", "--domain", "marine", "--data", tmp_path, stdin=line) == f"我未見過{SHIP}。\n"
    )


def test_a_word_document_is_read_with_its_tables(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("問：你")
    paragraph.add_run("好").bold = True
    document.add_table(1, 1).cell(0, 0).text = "答：好"
    document.save(tmp_path / "day.DOCX")
    assert list(read_transcript(tmp_path / "day.DOCX", "utf-8")) == ["問：你好", "答：好"]


def test_a_hearing_gives_a_domain_only_what_the_public_may_read(new_desk, tmp_path):
    desk = new_desk(public=True)
    desk.write("問：你住喺邊度？\n答：我住喺觀塘{STKPWHRAOEUFRPB}，好近。")
    desk.seal(desk.tokens("觀塘")).write(f"{OFF_RECORD}私下傾{ON_RECORD}陳美玲女士。")
    desk.do(Anonymise("陳美玲", "X")).settle().write("未講完")
    with desk.in_use(tmp_path / "case.sqlite") as path:
        lines = list(read_transcript(path, "utf-8"))
    expected = "你住喺邊度？ 我住喺 ，好近。 （不作記錄） （恢復記錄） X女士。"
    assert list(filter(None, lines)) == expected.split()


@pytest.mark.parametrize(
    ("name", "file", "complaint"),
    [
        ("../up", "day.txt", "cannot name a domain"),
        ("small", "day.txt", "needs at least 500 Chinese characters"),
        ("broken", "day.docx", "day.docx is not a Word document"),
    ],
)
def test_what_cannot_make_a_domain_is_refused(tmp_path, name, file, complaint):
    (tmp_path / file).write_text("問：你好。", "utf-8")
    assert complaint in fails("train", "domain", name, tmp_path / file, "--data", tmp_path)
    assert not list(tmp_path.rglob("*.arpa"))

"""The front pages, the certificate, and each form in which a transcript is filed."""

import io
import json
import re
import zipfile
from datetime import UTC, datetime, timedelta

import docx
import pypdfium2
import pytest
from docx.oxml.ns import qn
from msgspec.structs import replace
from pypdf import PdfReader
from support.desk import selection
from support.filing.trial import CROSS, PARTICULARS, write_trial
from support.strokes import END_SEAL, RECESS, SEAL, at

from cantosteno.errors import CantostenoError
from cantosteno.exports.document import text_of
from cantosteno.exports.front import fitting
from cantosteno.exports.front.filling import opening_pages
from cantosteno.exports.making import count_hearing, export_hearing, read_document
from cantosteno.exports.request import ExportRequest
from cantosteno.hearing.commands.configuring import ChangeParticulars
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.editing import TypeOver
from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.record.case.lists import Appearance, Party
from cantosteno.record.case.templates import Templates
from cantosteno.server.config import load_config

CONFIGURATION = '''
[templates]
title = "{court}"
certificate = """
{certifier}核證
"""
[hearing]
templates.title = "# {title}"
[[hearing.appearances]]
Role = "控方"
name = "周頌恩"
days = [1, 3]
'''
FORMS = {
    "pdf": {"format_": "pdf"},
    "condensed": {"format_": "pdf", "condensed": True},
    "docx": {"format_": "docx"},
    "reflowing": {"format_": "docx", "reflow": True},
}


@pytest.fixture(scope="module")
def events(new_desk):
    return write_trial(new_desk(**PARTICULARS)).certify().stop().events


@pytest.fixture
def trial(new_desk, events, tmp_path):
    desk = new_desk(events, **PARTICULARS)
    desk.time = at("2027-03-04 10:00")

    def using(work, format_="numbered", role="bench", indexes=False, **options):
        with desk.in_use(tmp_path / "case.sqlite") as path:
            return work(path, ExportRequest(format_, role, indexes=indexes, **options))

    desk.using = using
    desk.export = lambda *arguments, **options: using(export_hearing, *arguments, **options)
    desk.copy = lambda **options: desk.export(**options).content.decode()
    desk.change = lambda **changes: desk.do(ChangeParticulars(changes))
    return desk


def test_a_certified_copy_has_its_front_pages_heads_marks_and_certificate(trial):
    title, appearances, *pages, certificate = trial.copy().split("\f")
    assert re.search("香港特別行政區\n +訴\n +鄧啟昌　第一被告\n +禤煒晞　第二被告", title)
    assert re.search("辯方：郭詠詩大律師\n.*第二被告\n.*法律援助署\n.*第1–2天", appearances)
    assert "傳譯員 Interpreter：黎可欣\n傳譯語言 Language：印尼語" in appearances
    assert "PW1 陳美玲（宣誓）　盤問 Cross-examined by 馬志遠大律師" in pages[1].splitlines()[0]
    [(number, _)] = re.findall("(\\d+)  答：我見到佢。(.*) ※", pages[1])
    assert any(f"2:{number}  「佢」速記員標記" in page for page in pages)
    assert re.search("本人李速記核證.*簽署 Signature.*Record hash", certificate, re.DOTALL)


def test_an_extract_lists_only_its_own_days_appearances_and_knows_who_is_asking(trial):
    copy = trial.copy(day=3)
    assert ("湯浩然" in copy, "郭詠詩" in copy) == (True, False)
    assert "Cross-examined by 馬志遠" in trial.copy(pages="2")


def test_a_sealed_heading_names_nobody_at_the_head_of_a_page(trial):
    trial.do(Direct("sitting", new_day=True)).write(f"{CROSS}2\n問：好。{SEAL}{CROSS}4\n問：")
    trial.write(END_SEAL + "\n問：好。" * 30 + RECESS)
    pages = trial.copy(role="counsel", day=4).split("\f")
    assert ["Cross-examined" in page for page in pages[2:4]] == [True, False]
    assert "湯浩然" not in "".join(pages)


@pytest.mark.parametrize(
    ("changes", "erratum"),
    [
        ({"parties": (Party("香港特別行政區"),)}, "原文：第2方 第一被告 鄧啟昌；"),
        ({"appearances": PARTICULARS["appearances"][1:]}, "原文：控方 周頌恩"),
        ({"interpreter": "某甲"}, "原文：黎可欣  改為：某甲"),
        ({"templates": Templates(certificate="無誤")}, "改為：無誤"),
    ],
)
def test_the_certificate_vouches_for_the_front_pages(trial, changes, erratum):
    certified = trial.copy()
    draft = trial.change(**changes).copy()
    assert ("Uncertified" in draft, "簽署" in draft) == (True, False)
    assert erratum in trial.certify().copy()
    assert trial.copy(revision=1) == certified


def test_what_is_listed_for_later_days_leaves_the_certificate_standing(trial):
    certified, (first, *others) = trial.copy(), PARTICULARS["appearances"]
    later = Appearance("控方", "某甲", days=(4,))
    trial.change(appearances=(replace(first, days=(1, 2, 3)), *others, later), witnesses=())
    assert trial.copy() == trial.copy(revision=1) == certified


def test_confirming_a_flagged_word_does_not_change_a_certified_copy(trial):
    certified = trial.copy()
    trial.do(TypeOver(selection(trial.tokens("見到佢")[-1:]), "佢"))
    assert not trial.tokens("見到佢")[-1].flags
    assert trial.copy() == certified


def test_counsels_old_revision_withholds_what_has_since_been_taken_out(trial):
    trial.change(templates=Templates(certificate="某乙作證\n{signature}")).certify()
    trial.change(parties=PARTICULARS["parties"][:2], interpreter="", templates=Templates())
    copy = trial.copy(role="counsel", revision=2)
    assert not re.search("禤煒晞|黎可欣|某乙", copy)
    assert re.search("revision 2　有刪節.*鄧啟昌.*已封存.*簽署", copy, re.DOTALL)


@pytest.mark.parametrize("format_", ["numbered", "pdf", "docx", "json", "rtf"])
def test_an_order_made_after_certifying_reaches_every_particular(trial, format_):
    named = "陳美玲"
    trial.change(
        case_number="",
        title=f"{named}案",
        parties=(Party(named, f"{named}之母"),),
        appearances=(Appearance(named, named, named, named),),
        interpreter=named,
        language=named,
        templates=Templates(certificate=f"{named} {{pages}}"),
    )
    made = trial.certify().do(Anonymise(named, "X")).export(format_, "public", revision=2)
    assert made.name.startswith("X案_days-1-3_rev-2_public.")
    if format_ == "pdf":
        pdf = PdfReader(io.BytesIO(made.content))
        words = str([pdf.outline, pdf.metadata, [page.extract_text() for page in pdf.pages]])
        assert "PW1 X（宣誓）" in str(pdf.outline)
    elif format_ == "docx":
        with zipfile.ZipFile(io.BytesIO(made.content)) as parts:
            words = str([parts.read(name).decode(errors="ignore") for name in parts.namelist()])
    else:
        words = re.sub(r"\\u(-?\d+)\?", lambda u: chr(int(u[1]) % 2**16), made.content.decode())
    assert ("X之母" in words, "Redacted" in words) == (True, True)
    assert not re.search("[陳美玲]", words)


def test_an_alias_in_a_template_is_no_field(trial):
    trial.change(templates=Templates("陳美玲")).do(Anonymise("陳美玲", "{X}"))
    assert "｛X｝" in trial.copy(role="counsel").split("\f")[0]


def test_the_configuration_gives_lists_and_the_courts_own_templates(tmp_path):
    (path := tmp_path / "court.toml").write_text(CONFIGURATION, "utf-8")
    settings = load_config(path).hearing_settings()
    assert settings.appearances == (Appearance("控方", "周頌恩", days=(1, 3)),)
    assert settings.templates == Templates("# {title}", certificate="{certifier}核證\n")
    for mistake, complaint in ("days", "unknown key"), ("certifier", "certificate, line 1"):
        path.write_text(CONFIGURATION.replace(mistake, "other"), "utf-8")
        with pytest.raises(CantostenoError, match=complaint):
            load_config(path)


def test_a_template_cannot_leave_out_what_the_copy_is_and_a_value_stays_text(trial):
    own = Templates("{title}\n案號 | {case_number}\n語言{language}", certificate="## 無誤")
    trial.change(title="# {judge} | ---", language="", templates=own).certify()
    title, *_, certificate = trial.copy(day=1).split("\f")
    assert "# {judge} | ---\n案號：DEMO 123/2027\n節錄 Extract：第1天\n紀錄雜湊值" in title
    assert "Certified, revision 2" in title
    assert re.search("無誤.*簽署", certificate, re.DOTALL)


NAMES = [
    f"{surname}{given}" for surname in "陳李張黃" for given in ("大文", "小明", "志強", "家豪")
]


@pytest.mark.parametrize(("count", "sheet_count"), [(16, 1), (199, 7)])
def test_a_crowded_title_page_keeps_its_names_whole_and_its_foot(trial, count, sheet_count):
    bench = [
        "高等法院首席法官甲乙丙",
        "高等法院上訴法庭法官丁戊己",
        "The Hon Madam Justice Geng Xin",
    ]
    parties = [Party(NAMES[n % 16], f"第{n + 1}被告", 2) for n in range(count)]
    title = "香港特別行政區訴" + "、".join(NAMES)
    trial.change(title=title, judge="、".join(bench), parties=(Party("律政司"), *parties)).certify()
    document, _ = trial.using(read_document)
    sheets = fitting.fitted_sheets(opening_pages(document)[0], document)
    assert len(sheets) == sheet_count
    for sheet in sheets:
        assert sum(each.height for each in sheet) <= fitting.HEIGHT + 0.01
        assert sheet[-1].lines[-1][1] == document.record_hash
    for name, kind in [*((name, "title") for name in NAMES), *((name, "row") for name in bench)]:
        lines = (text for s in sheets for f in s if f.block.kind == kind for _, text in f.lines)
        assert any(name in line for line in lines), name


def pdf_lines(content, height):
    """What stands where each linked citation leads."""
    reader, pages = PdfReader(io.BytesIO(content)), pypdfium2.PdfDocument(content)
    texts = [page.get_textpage() for page in pages]
    for number, page in enumerate(reader.pages):
        for link in page.get("/Annots", ()):
            left, bottom, right, top = map(float, link["/Rect"])
            cited = texts[number].get_text_bounded(left + 1, bottom + 2, right - 1, top - 2)
            target, _, _, y, _ = link["/Dest"]
            text = texts[reader.get_page_number(target.get_object())]
            yield cited.strip(" ,"), text.get_text_bounded(0, y - height, 600, y - 4)


def word_lines(content):
    body = docx.Document(io.BytesIO(content)).element.body
    starts = {each.get(qn("w:name")): each for each in body.iter(qn("w:bookmarkStart"))}
    for link in body.iter(qn("w:hyperlink")):
        runs = starts[link.get(qn("w:anchor"))].itersiblings(qn("w:r"))
        yield link.text, "".join(run.text for run in runs)


def test_every_citation_leads_to_the_same_line_in_each_form(trial):
    view, heights = trial.view("bench"), {"pdf": 22, "condensed": 11}
    lines = {view.layout.cite(line["id"]): text_of(line) for line in view.lines()}
    sections = json.loads(trial.copy(format_="json", indexes=True))["sections"]
    for form, options in FORMS.items():
        content = trial.export(**options, indexes=True).content
        found = list(pdf_lines(content, heights[form]) if form in heights else word_lines(content))
        assert sorted(cited for cited, _ in found) == sorted(re.findall(r"\d+:\d+", str(sections)))
        for cited, text in found:
            assert lines[cited].replace(" ", "") in text.replace(" ", ""), (form, cited)


def test_the_condensed_pdf_has_four_pages_to_a_sheet_and_nested_bookmarks(trial):
    pdf = PdfReader(io.BytesIO(trial.export(**FORMS["condensed"]).content))
    assert re.findall(r"第(\d)頁", pdf.pages[2].extract_text()) == list("1234")
    assert pdf.page_labels[:3] == ["Title page", "Appearances", "1-4"]
    _, _, day, (witness, (chief, (exhibit,), *_)), *_, last = pdf.outline
    titles = [each.title[:4] for each in (day, witness, chief, exhibit, last)]
    assert titles == ["第1天　", "PW1 ", "主問：周", "證物P1", "核證書 "]
    with pytest.raises(CantostenoError, match="only for the format pdf"):
        trial.export("docx", condensed=True)


def test_the_reflowing_copy_has_whole_paragraphs_in_styles_and_todays_date(trial):
    made = trial.export(**FORMS["reflowing"], day=1)
    file = docx.Document(io.BytesIO(made.content))
    styles = {each.text.partition("\t")[0]: each for each in reversed(file.paragraphs)}
    names = [styles[f"1:{line}"].style.name for line in (2, 3, 4, 5)]
    assert names == ["Heading 2", "Heading 3", "Question", "Answer"]
    assert styles["1:5"].text == "1:5\t" + trial.text.splitlines()[4]
    assert datetime.now(UTC) - file.core_properties.created < timedelta(hours=1)
    assert made.name == "DEMO-123-2027_day-1_rev-1_bench_reflowing.docx"


def test_each_examination_in_the_reflowing_copy_has_its_own_page_head(trial):
    file = docx.Document(io.BytesIO(trial.export(**FORMS["reflowing"], day=1).content))
    heads = [each.header.paragraphs[0].text for each in list(file.sections)[1:]]
    asking = [head.partition(" by ")[2][:3] for head in heads]
    assert asking == ["周頌恩", "馬志遠", "郭詠詩", "周頌恩", "", ""]
    firsts = [next(each.iter_inner_content()).text for each in list(file.sections)[1:4]]
    assert [text.partition("\t")[2][:5] for text in firsts] == [
        "官：請傳第",
        "盤問：馬志",
        "盤問：郭詠",
    ]


def test_a_hearing_with_no_text_has_a_reflowing_copy(desk, tmp_path):
    request = ExportRequest("docx", "bench", indexes=False, reflow=True)
    content = export_hearing(desk.save(tmp_path / "case.sqlite"), request).content
    assert "Uncertified" in docx.Document(io.BytesIO(content)).paragraphs[-1].text


def test_a_title_that_only_joins_the_parties_is_not_repeated_above_them(trial):
    for title, count in ("香港特別行政區訴鄧啟昌及禤煒晞", 1), ("鄧啟昌的保釋申請", 2):
        assert trial.change(title=title).copy().split("\f")[0].count("鄧啟昌") == count


def test_a_file_named_for_its_hearing_obeys_an_order(new_desk, tmp_path):
    desk = new_desk(name="chan-mei-ling").write("問：好").do(Anonymise("陳美玲", "X")).stop()
    made = export_hearing(desk.save(tmp_path / "case.sqlite"), ExportRequest("txt", "counsel"))
    assert made.name == "X_day-1_draft_counsel.txt"


def test_counts_leave_out_labels_spaces_and_what_is_sealed(trial):
    trial.do(Direct("sitting", new_day=True))
    trial.write(f"答：我有 3.5 kg。{SEAL}\n答：好。{END_SEAL}").settle()
    *days, total = trial.using(count_hearing).counts
    assert (total.day, total.pages) == (None, sum(day.pages for day in days))
    headings = len("第4天2027年3月4日")
    counsels, _ = trial.using(count_hearing, role="counsel", day=4).counts
    assert (counsels.pages, counsels.lines, days[-1].characters - counsels.characters) == (1, 4, 2)
    note = trial.text.splitlines()[-3]
    assert counsels.characters == headings + len(note) + len("我有3.5kg。")

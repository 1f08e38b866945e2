"""Reading a case's papers, finding what is in them, and decoding with them."""

import io
import random
import re
import subprocess
from collections import Counter
from zipfile import ZipFile, ZipInfo

import docx
import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC
from support.filing.bundles import Scan, bundle
from support.live import CANTOSTENO
from support.program import fails, run

from cantosteno.assets import asset
from cantosteno.decoders.lines import LineDecoder
from cantosteno.decoders.papers.reading import check_size, read_paper
from cantosteno.decoders.papers.study import PapersInUse, study
from cantosteno.decoders.sources.case_text import CountedText
from cantosteno.decoders.sources.glossary import Glossary
from cantosteno.errors import CantostenoError
from cantosteno.training.cantonese.evaluation import line_of


@pytest.fixture(scope="module")
def sample(request):
    return request.path.parents[1] / "data/papers.txt"


@pytest.fixture(scope="module")
def studied(sample, model):
    return study([read_paper(sample)], model)


def decoded(model, theory, said, **known):
    return LineDecoder(model, theory, **known).decode(" ".join(t.given for t in line_of(said))).text


def test_names_places_companies_and_terms_are_found_and_counted(studied):
    found = {(each.text, each.kind): each.count for each in studied.findings}
    assert found.items() >= {
        (("邢啟聰", "name"), 2),
        (("禤煒晞", "name"), 2),
        (("穆罕默德·汗", "name"), 1),
        (("Siti Nurhaliza", "name"), 1),
        (("曜泓貿易有限公司", "company"), 2),
        (("Golden Wave Limited", "company"), 1),
        (("鑫濠大廈", "place"), 2),
        (("Nathan Road", "place"), 1),
        (("幻晶糖", "term"), 3),
        (("K仔", "term"), 1),
        (("CCTV", "term"), 1),
    }
    assert sum(kind == "name" for _, kind in found) <= 5


@pytest.mark.parametrize("said", ["我見到禤煒晞", "請問邢先生", "我去咗鑫濠大廈", "曜泓有好多員工"])
def test_the_papers_spell_what_no_model_would(model, theory, studied, said):
    assert decoded(model, theory, said) != said == decoded(model, theory, said, papers=studied)


def test_the_papers_only_rank_characters_that_have_the_sound(model, theory, studied):
    assert decoded(model, theory, "我見到陳偉明", papers=studied)[3] == "陳"


@pytest.mark.parametrize("word", ["茹菓", "志明", "世昌"])
def test_a_word_that_the_papers_often_have_is_not_overruled_by_a_common_one(model, theory, word):
    dice = random.Random(0)
    lines = ["".join(dice.sample("本人當時見到他們", 4)) + word + c for c in "在是有和的" * 4]
    papers = study(["\n".join(lines)], model)._replace(findings=())
    assert decoded(model, theory, f"我見到{word}喺度", papers=papers)[3:5] == word


@pytest.mark.parametrize("said", ["我見到黃先生", "黃先生去咗邊"])
def test_a_given_name_outranks_a_spelling_that_the_text_often_had(model, theory, said):
    papers = study([f"{said.replace('黃', '王')}。" * 40], model)._replace(findings=())
    assert "王" in decoded(model, theory, said, papers=papers)
    assert decoded(model, theory, said, papers=papers, names=["黃大文"]) == said


@pytest.mark.parametrize("surname", "章蔣利賀")
def test_a_given_surname_outranks_a_commoner_one_before_a_title(model, theory, surname):
    for said in f"我見到{surname}先生行出嚟", f"{surname}醫生去咗邊":
        assert decoded(model, theory, said, names=[f"{surname}大文"]) == said
    assert decoded(model, theory, "呢位先生", names=["韋大文"]) == "呢位先生"


@pytest.mark.parametrize(
    ("name", "ordinary"),
    [
        ("韋志強", "因為醫生話"),
        ("韋志強", "作為警員"),
        ("童志明", "陪同律師"),
        ("仇志明", "要求警員"),
    ],
)
def test_a_surname_does_not_displace_the_end_of_a_word(model, theory, name, ordinary):
    for said in ordinary, f"我見到{name[0]}醫生":
        assert decoded(model, theory, said, names=[name]) == said


def test_a_surname_does_not_displace_the_start_of_a_title(model, theory):
    for said in "請問戴大律師", "請問陳大律師":
        assert decoded(model, theory, said, names=["戴大文"]) == said


def test_a_name_that_a_person_gave_outranks_the_papers_spelling(model, theory, studied):
    assert decoded(model, theory, "禤偉希", papers=studied) == "禤煒晞"
    assert decoded(model, theory, "禤偉希", papers=studied, names=["禤偉希"]) == "禤偉希"


def _docx(path, lines):
    document = docx.Document()
    document.add_table(1, 1).cell(0, 0).text = lines[0]
    for line in lines[1:]:
        paragraph = document.add_paragraph(line[:5])
        paragraph.add_run(line[5:]).bold = True
    document.save(path)


def _pdf(path, lines):
    """The page is narrow, so that lines break inside names."""
    pdf = FPDF(format=(110, 297))
    pdf.add_font("sans", fname=asset("fonts/cantosteno-sans.woff2"))
    pdf.set_font("sans")
    pdf.add_page()
    for line in lines:
        pdf.multi_cell(0, text=line, new_x="LMARGIN", align="L")
    pdf.output(path)


def _rtf(path, lines):
    """As Word writes it: Big5 where it can, and otherwise UTF-16."""

    def escaped(character):
        if coded := character.encode("cp950", "ignore"):
            return "".join(f"\\'{byte:02x}" for byte in coded)
        halves = memoryview(character.encode("utf-16-le")).cast("h")
        return "".join(f"\\u{half}?" for half in halves)

    body = "\\par\n".join("".join(map(escaped, line)) for line in lines)
    fonts = r"{\fonttbl{\f0\fnil\fcharset136 PMingLiU;}}"
    path.write_text(rf"{{\rtf1\ansi\ansicpg1252{fonts}\f0 {body}}}")


def _rtf_with_a_picture(path, lines):
    """Word writes a second byte as ASCII where it can, and may end a line after any byte."""
    _rtf(path, lines)
    source = re.sub(r"\\'([4-7][0-9a-f])", lambda byte: _in_rtf(int(byte[1], 16)), path.read_text())
    picture = r"{\pict\pngblip " + f"{'89ab' * 32}\n" * 1000 + "}"
    path.write_text(source.replace(r"\'a4", "\\'a4\n").replace(r"\par", rf"{picture}\par"))


def _in_rtf(byte):
    return "\\" * (chr(byte) in "\\{}") + chr(byte)


def _strict_template(path, lines):
    _docx(path, lines)
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, content in parts.items():
            strict = content.replace(
                b"schemas.openxmlformats.org/word", b"purl.oclc.org/ooxml/word"
            )
            archive.writestr(name, strict.replace(b"document.main", b"template.main"))


def _as_typed(path, lines):
    text = "\r\n\r\n".join(lines).replace("邢啟聰被", "邢啟\u200b聰被").replace("·", "‧")
    path.write_text(text.replace("CCTV", "ＣＣＴＶ").replace("大廈", "⼤廈"), "utf-8-sig")


@pytest.mark.parametrize(
    "save", [_docx, _strict_template, _pdf, _rtf, _rtf_with_a_picture, _as_typed]
)
def test_every_format_gives_the_same_findings(save, sample, studied, model, tmp_path):
    save(path := tmp_path / "paper.doc", sample.read_text("utf-8").splitlines())
    assert study([read_paper(path)], model).findings == studied.findings


def test_a_word_file_gives_its_header_and_notes_and_each_text_box_once(tmp_path):
    spaces = f"{docx.oxml.ns.nsdecls('w')} xmlns:mc='compatibility'"
    box = "<w:p><w:r><w:t>文字框</w:t></w:r></w:p>"
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "頁首"
    document.add_paragraph("Tai")._p.append(
        docx.oxml.parse_xml(
            f"<w:r {spaces}><w:noBreakHyphen/><w:t>man</w:t>"
            f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>"
        )
    )
    document.save(path := tmp_path / "a.docx")
    with ZipFile(path, "a") as archive:
        archive.writestr("word/footnotes.xml", f"<w:p {spaces}><w:t>註腳</w:t></w:p>")
    assert read_paper(path).splitlines() == ["Tai-man", "文字框", "註腳", "頁首"]


def test_an_rtf_file_gives_its_header_notes_and_text_boxes(tmp_path):
    (path := tmp_path / "a.rtf").write_text(
        r"{\rtf1\headery720{\header\pard {\b head}er}body{\*\footnote note \}}"
        r"{\shp{\*\shpinst{\shptxt box}}}}"
    )
    assert read_paper(path).splitlines() == ["body", "box", "header", "note }"]


@pytest.mark.parametrize("stamp", ["Scanned with CamScanner", "第 1 頁，共 2 頁"])
def test_a_scan_is_refused_though_its_pages_have_a_header(tmp_path, stamp):
    (path := tmp_path / "scan.pdf").write_bytes(bundle(Scan(stamp), ""))
    with pytest.raises(CantostenoError, match="If it is a scan"):
        read_paper(path)


def test_the_pages_that_are_scans_are_named_and_blank_ones_are_not(tmp_path):
    pages = "證人禤煒晞供稱", Scan(""), Scan("第 3 頁"), "", "5", Scan("6"), "完"
    (path := tmp_path / "bundle.pdf").write_bytes(bundle(*pages))
    done = subprocess.run(
        [*CANTOSTENO, "prepare", path], capture_output=True, text=True, check=True
    )
    assert done.stdout == "禤煒晞\tname\t1\n"
    assert f"{path}: these pages have no text, and were not read: 2-3, 6." in done.stderr


def test_a_name_is_whole_though_a_page_ends_in_it(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(bundle("本人於當日晚上十時在大廈門外見到禤", "煒晞。"))
    assert read_paper(path).endswith("見到禤煒晞。")


@pytest.mark.parametrize("name", ["José García-Muñoz", "Đặng Thị Hồng", "Łukasz Nowak"])
def test_a_name_keeps_its_accented_letters(model, name):
    assert [each.text for each in study([f"證人{name}供稱"], model).findings] == [name]


def test_a_charge_sheet_lists_its_people_and_not_its_headings(model, tmp_path):
    (path := tmp_path / "a.txt").write_text(
        "STATEMENT OF OFFENCE\n被告人\n歐陽 婉嫦\n證人陳述書\n"
        "他串謀詐騙鉑瀚環球（香港）有限公司，把錢存入滙豐銀行。\n"
        "On 6 March, Detective Inspector LEE Ka-ho met Maria dela Cruz at Flat B, in Hong Kong.\n"
        "She works for Golden Wave Co., Ltd. and for GRAND OCEAN LIMITED."
    )
    assert {each.text: each.kind for each in study([read_paper(path)], model).findings} == {
        **dict.fromkeys(["歐陽婉嫦", "LEE Ka-ho", "Maria dela Cruz"], "name"),
        **dict.fromkeys(["鉑瀚環球(香港)有限公司", "滙豐銀行"], "company"),
        **dict.fromkeys(["Golden Wave Co., Ltd", "GRAND OCEAN LIMITED"], "company"),
    }


def test_what_is_unticked_goes_whole_and_takes_nothing_else_with_it(model, studied):
    for _ in PapersInUse(glossary := Glossary(model)).use(studied, ["", "曜泓", "曜泓貿易"]):
        pass
    assert [glossary.papers.times_seen(*pair) for pair in ("貿易", "煒晞")] == [0, 2]


def test_simplified_characters_are_converted_and_traditional_ones_left(sample, tmp_path):
    (path := tmp_path / "a.txt").write_text(OpenCC("hk2s").convert(sample.read_text("utf-8")))
    assert "證人禤煒晞供稱" in read_paper(path)
    assert "余" in read_paper(sample)


def test_each_part_of_a_bundle_is_converted_or_left_by_its_own_characters(tmp_path):
    english, chat = "The facts are agreed.\n" * 1000, "我们见过这个证人\n后面\n他说钱已经转了\n"
    (path := tmp_path / "a.txt").write_text(f"{english}證人供稱\n余先生\n{chat}余小姐\n證人余志強")
    assert read_paper(path).splitlines()[1000:] == [
        *[
            "證人供稱",
            "余先生",
            "我們見過這個證人",
            "後面",
            "他説錢已經轉了",
            "余小姐",
            "證人余志強",
        ]
    ]


def _zipped(*names):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(ZipInfo(name), "<a/>")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "has no text. If it is a scan"),
        (b"\xff\xd8\xff\xe0", "is a picture"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Word file"),
        (b"\xffWPC\x10", "is a WordPerfect file"),
        (b"\xef\xbb\xbf <!DOCTYPE html><p>", "is HTML"),
        (b'{\n "lines": []}', "is JSON"),
        (b"RIFF\n\0\0\0WAVE", "is a recording"),
        (_zipped("[Content_Types].xml", "xl/workbook.xml"), "is an Excel workbook"),
        (_zipped("mimetype", "content.xml"), "is an OpenDocument file"),
        (_zipped("day.docx"), "is a ZIP archive"),
        (_zipped("[Content_Types].xml", "word/document.xml"), "not a Word document"),
        (b"%PDF-1.7 cut short", "cannot be read as a PDF"),
        (b"PK\3\4 cut short", "not a Word document"),
        ("控罪書".encode("big5"), "save it as UTF-8"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, content, complaint):
    _pdf(path := tmp_path / "paper", [])
    path.write_bytes(content or path.read_bytes())
    with pytest.raises(CantostenoError, match=complaint):
        read_paper(path)


def test_the_limits_are_named():
    check_size(200, 200 * 2**20, 5_000_000)
    for beyond, limit in ((201, 0, 0), "200 files"), ((1, 0, 5_000_001), "5,000,000 characters"):
        with pytest.raises(CantostenoError, match=limit):
            check_size(*beyond)


def test_reading_stops_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("cantosteno.decoders.papers.reading.MOST_CHARACTERS", 9)
    (path := tmp_path / "a.txt").write_text("甲乙丙丁\n\n戊己庚辛\n")
    assert len(read_paper(path)) == 9
    path.write_bytes("甲乙丙丁\n".encode() * 10_000 + b"\xff")
    with pytest.raises(CantostenoError, match="9 characters at most"):
        read_paper(path)


def test_the_commands_list_the_findings_and_decode_with_them(sample, tmp_path):
    assert "禤煒晞\tname\t2" in run("prepare", sample, sample).splitlines()
    assert run("decode", "--papers", sample, stdin="hyun wai hei") == "禤煒晞\n"
    assert "none.pdf: No such file" in fails("prepare", sample, tmp_path / "none.pdf")


@given(st.lists(st.tuples(st.integers(0, 2), st.text("甲乙丙·", max_size=6)), max_size=12))
def test_the_counts_are_always_those_of_the_passages_as_they_now_stand(changes):
    text = CountedText()
    for key, symbols in changes:
        text.put(key, symbols)
    pairs = Counter(s[at : at + 2] for s in dict(changes).values() for at in range(len(s)))
    assert all(text.times_seen(a, b) == pairs[a + b] for a in "甲乙丙" for b in "甲乙丙")
    assert text.leaders == Counter(pair[1] for pair in +pairs if len(pair.strip("·")) == 2)
    for key in range(3):
        text.put(key, "")
    assert (text.total, text.counts, text.followers) == (0, {}, {})

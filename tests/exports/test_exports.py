import html
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing
from itertools import pairwise
from typing import get_args

import docx
import pysubs2
import pytest
from fontTools.ttLib import TTFont
from msgspec.structs import replace
from pypdf import PdfReader
from striprtf.striprtf import rtf_to_text
from support.desk import strokes_for
from support.program import fails, run
from support.strokes import OFF_RECORD, ON_RECORD, TRIAL, WITNESS, at

from cantosteno.assets import asset
from cantosteno.errors import CantostenoError
from cantosteno.exports.document import speaker_of, text_of
from cantosteno.exports.making import export_hearing, export_unstored
from cantosteno.exports.request import ExportRequest, Format
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.renaming import RenameSpeaker
from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.hearing.offline import replay
from cantosteno.record.store.reading import hash_of

FORMATS = get_args(Format)
HOSTILE = ["<script>a</script>", r"{\rtf1 \par}", "0:01 --> 0:02", r"{\an8}\N&lt;", "𨋢許功 (x)"]


def read_back(format_, content):
    """The words of an export, as a reader of that format gets them."""
    match format_:
        case "pdf":
            return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
        case "docx":
            return "\n".join(each.text for each in docx.Document(io.BytesIO(content)).paragraphs)
        case "rtf":
            text = rtf_to_text(content.decode("ascii"))
            return text.encode("utf-16", "surrogatepass").decode("utf-16")
        case "srt":
            cues = pysubs2.SSAFile.from_string(content.decode(), format_)
            return "\n".join(cue.text for cue in cues).replace("\u2060", "")
        case "vtt":
            cues = pysubs2.SSAFile.from_string(content.decode(), format_)
            return html.unescape("\n".join(cue.text for cue in cues))
        case "json":
            return str(json.loads(content)) + json.loads(content)["text"]
    return content.decode()


@pytest.fixture
def export(tmp_path):
    def export(desk, format_="numbered", role="bench", **options):
        with desk.in_use(tmp_path / "case.sqlite") as path:
            return export_hearing(path, ExportRequest(format_, role, **options)).content

    return export


@pytest.fixture
def trial(new_desk):
    desk = new_desk(title="示範案", case_number="DEMO 1/2027", names=("禤煒晞",))
    desk.time = at("2027-03-01 10:00")
    desk.write(TRIAL)
    desk.time = at("2027-03-02 09:30")
    desk.write(f"{WITNESS}PW2 禤煒晞\n" + "問：請你睇證物P12(a)。\n答：我見到佢行過馬路，\n" * 14)
    return desk.write("{TPAFS}" * 20).settle()


@pytest.mark.parametrize("format_", FORMATS)
def test_testimony_stays_text_and_a_draft_says_so(new_desk, export, format_):
    desk = new_desk(title=HOSTILE[0], speakers={"STKPWHR": HOSTILE[1]})
    for text in HOSTILE:
        desk.write("問：好").edit(desk.last(), text)
    words = read_back(format_, export(desk, format_))
    for text in HOSTILE:
        assert re.search(re.escape(f"{HOSTILE[1]}：") + " ?" + re.escape(text), words)
    assert "Uncertified draft" in words


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize("role", ["counsel", "public"])
def test_no_export_holds_what_its_role_may_not_see(new_desk, export, format_, role):
    desk = new_desk(title="陳美玲案", names=("陳美玲",))
    desk.write(f"{WITNESS}陳美玲\n答：陳美玲有QQQ。{OFF_RECORD}ZZZ{ON_RECORD}")
    desk.do(Direct("closed")).certify().edit(desk.tokens("有"), "喺").certify()
    desk.seal(desk.tokens("QQQ")).do(Anonymise("陳美玲", "X"))
    content = export(desk, format_, role)
    words = read_back(format_, content)
    assert "X喺[已封存]。" in words
    if format_ == "docx":
        with zipfile.ZipFile(io.BytesIO(content)) as parts:
            words += parts.read("docProps/core.xml").decode()
    elif format_ == "pdf":
        words += str(PdfReader(io.BytesIO(content)).metadata)
    assert not re.search("[陳美玲]|X有|QQ|ZZ", words)
    assert b"cxs " not in content
    assert "ZZZ" not in read_back(format_, export(desk, format_, "reporter"))


@pytest.mark.parametrize("format_", ["numbered", "pdf", "docx"])
def test_pages_and_lines_are_the_screens(trial, export, format_):
    words = read_back(format_, export(trial, format_, indexes=False))
    _, *pages = re.split(r"第\d頁", words)
    lines = trial.view("bench").lines()
    assert len(pages) == lines[-1]["page"] == 3
    for number, page in enumerate(pages, 1):
        rows = [row for row in page.splitlines() if re.search("[\u4e00-\u9fff]", row)]
        rows = [row for row in rows if "Uncertified" not in row]
        for row, line in zip(rows, (n for n in lines if n["page"] == number), strict=False):
            assert text_of(line) in row
            assert (speaker_of(line) or "") in row
            assert format_ == "pdf" or row.split()[0] == str(line["line"])


def test_rtf_cre_has_styles_times_and_strokes(trial, export):
    content = export(trial, "rtf", "editor").decode()
    assert content.startswith(r"{\rtf1\ansi{\*\cxrev100}{\*\cxtranscript}")
    assert re.search(r"\\s1[^;]* Question;", content)
    assert r"\s1\li480\fi-480 {\*\cxt 10:00:00:00}{\*\cxs STKPWHR}\u21839?" in content
    assert content.count(r"{\*\cxs TPAFS}") == 20


@pytest.mark.parametrize("format_", ["srt", "vtt"])
def test_cues_are_timed_from_the_first_line_and_never_overlap(trial, export, format_):
    cues = pysubs2.SSAFile.from_string(export(trial, format_).decode(), format_)
    assert len(cues) == len(trial.view().lines())
    assert (cues[0].start, cues[14].start) == (0, 23.5 * 3_600_000)
    assert all(one.start < one.end <= other.start for one, other in pairwise(cues))


@pytest.mark.parametrize(
    ("options", "first", "last"),
    [
        ({"day": 1}, (1, 1), (1, 14)),
        ({"day": 2}, (2, 1), (3, 8)),
        ({"witness": "pw1"}, (1, 3), (1, 13)),
        ({"witness": "禤煒晞", "pages": "３－"}, (3, 1), (3, 8)),
        ({"pages": "1-2"}, (1, 1), (2, 25)),
        ({"day": 2, "margin": "letters"}, (2, 1), (3, 11)),
    ],
)
def test_an_extract_keeps_its_citations(trial, export, options, first, last):
    lines = json.loads(export(trial, "json", **options))["lines"]
    assert [(line["page"], line["line"]) for line in (lines[0], lines[-1])] == [first, last]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"day": 3}, "no day 3; the last is 2"),
        ({"witness": "PW9"}, "They are: PW1 陳先生"),
        ({"pages": "9-2"}, "no lines in that range"),
        ({"pages": "two"}, "give pages as"),
        ({"revision": 1}, "no revision 1"),
    ],
)
def test_an_extract_that_is_not_there_is_named(trial, export, options, complaint):
    with pytest.raises(CantostenoError, match=complaint):
        export(trial, **options)


def test_the_indexes_cite_witnesses_exhibits_and_words(trial, export):
    *_, witnesses, exhibits, words = json.loads(export(trial, "json"))["sections"].values()
    assert witnesses[:2] == [["PW1 陳先生（宣誓）", "1:3"], ["　　主問", "1:4"]]
    ((description, citations),) = exhibits
    assert description == "證物P12(a) 閉路電視"
    assert citations.startswith("1:5, 1:7, 2:3, 2:5")
    assert dict(words)["屋企"] == "1:10"
    assert dict(words)["馬路"].startswith("2:4, 2:6")
    assert "1J" in export(trial, margin="letters").decode()


def test_a_character_that_the_font_lacks_is_never_a_blank(desk, export):
    desk.write("答：好").edit(desk.last(), "𨋢\U0002a6d5😀")
    assert "𨋢[U+2A6D5][U+1F600]" in read_back("pdf", export(desk, "pdf"))


def test_corrections_make_a_draft_and_then_a_revision_with_errata(trial, export, tmp_path):
    first = json.loads(export(trial.do(Direct("closed")).certify(), "json"))
    assert first["hash"] == hash_of(tmp_path / "case.sqlite", len(trial.events)).hex()
    trial.edit(trial.tokens("屋企"), "公司")
    revisions = [json.loads(export(trial, "json", day=day))["revision"] for day in (None, 1, 2)]
    assert revisions == [None, None, 1]

    second = json.loads(export(trial.certify(), "json"))
    assert (second["revision"], second["hash"] != first["hash"]) == (2, True)
    change = "原文：傳譯員：我喺屋企。\n改為：傳譯員：我喺公司。"
    assert second["sections"]["勘誤表 Errata"] == [["1:10　第2版", change]]
    assert json.loads(export(trial, "json", revision=1)) == first
    with pytest.raises(CantostenoError, match="only the latest revision"):
        export(trial, role="counsel", revision=1)
    trial.seal(trial.tokens("公司"))
    assert "公司" not in export(trial, role="counsel", revision=2).decode()


SWAP = "UPDATE events SET number = -number WHERE number IN (5, 6);" + (
    "UPDATE events SET number = 11 + number WHERE number < 0"
)


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("UPDATE events SET body = replace(body, '屋', '握')", r"event \d+ has been altered"),
        ("UPDATE events SET body = '{' WHERE number = 9", "event 9 is damaged"),
        ("DELETE FROM events WHERE number = 9", "event 9 is missing"),
        (SWAP, "event 5 is out of order"),
        ("DELETE FROM events WHERE number > 20", "its end has been cut off"),
    ],
)
def test_verify_finds_an_altered_missing_or_reordered_event(desk, tmp_path, script, complaint):
    desk.write(TRIAL).do(Direct("closed")).certify()
    path = desk.write("好").save(tmp_path / "case.sqlite")
    record_hash = hash_of(path, desk.transcript.certificates[0].number).hex()
    with closing(sqlite3.connect(path)) as file:
        file.executescript(f"DROP TRIGGER no_update; DROP TRIGGER no_delete; {script}")
    assert re.search(complaint, fails("verify", path, record_hash))


def test_verify_is_not_fooled_by_a_chain_that_was_rebuilt(desk, tmp_path):
    path = desk.write("答：係。").do(Direct("closed")).certify().save(tmp_path / "case.sqlite")
    record_hash = hash_of(path, len(desk.events)).hex()
    assert "intact" in run("verify", path, f" {record_hash[:32]}\n{record_hash[32:].upper()}")
    desk.events[3] = replace(desk.events[3], author="someone else")
    assert "rewritten" in fails("verify", desk.save(tmp_path / "forged.sqlite"), record_hash)
    assert "64 hexadecimal" in fails("verify", path, "abc")


def test_a_copy_that_names_someone_says_that_it_is_restricted(desk, export):
    desk.write("答：陳美玲。").settle().do(Anonymise("陳美玲", "X", "public"))
    notices = [json.loads(export(desk, "json", role))["notice"] for role in ("counsel", "public")]
    assert ["restricted" in notice for notice in notices] == [True, False]


@pytest.mark.parametrize(("label", "is_redacted"), [("陳美玲", True), ("證人", False)])
def test_a_name_hidden_only_in_a_label_makes_a_copy_redacted(desk, export, label, is_redacted):
    desk.write("答：係。").settle().do(Anonymise("陳美玲", "X")).do(RenameSpeaker("答", label))
    notices = [json.loads(export(desk, "json", role))["notice"] for role in ("counsel", "bench")]
    assert ["Redacted" in notice for notice in notices] == [is_redacted, False]


@pytest.mark.parametrize("format_", FORMATS)
def test_strokes_with_no_times_and_no_strokes_at_all_make_every_format(desk, format_):
    request = ExportRequest(format_, "reporter")
    assert b"1970" not in export_unstored(desk.hearing.history, request)
    replay(desk.hearing, [(0, stroke) for stroke in strokes_for("問：法官閣下\n答：係。")])
    words = read_back(format_, export_unstored(desk.hearing.history, request))
    assert "法官閣下" in words
    assert "1970" not in words


def test_the_font_has_hong_kongs_own_characters():
    with TTFont(asset("fonts/cantosteno-sans.woff2")) as font:
        assert set(map(ord, "𨋢𠺢𡁵𠻹禤邨埗鰂嚿㗎𤋮𧘇")) <= font.getBestCmap().keys()

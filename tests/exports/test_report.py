"""The report by issue: its quotations, its citations, and what a spreadsheet makes of its cells."""

import csv
import io

import docx
import pytest
from support.filing.trial import PARTICULARS, write_trial

from cantosteno.errors import CantostenoError
from cantosteno.exports.making import read_document
from cantosteno.exports.report import quoting
from cantosteno.exports.report.making import report_on_hearing
from cantosteno.exports.report.request import Issue, NotedPassage, NoteText, ReportRequest
from cantosteno.exports.report.spreadsheet import as_text
from cantosteno.exports.request import ExportRequest
from cantosteno.hearing.commands.restricting import Anonymise

ISSUES = Issue(1, "身分", "#f6b4ae"), Issue(2, "=Alibi", "#9fdcb0")
TYPED = '=1+1, "𨋢"\n\tsecond line'


def noted(tokens, *issues, text=""):
    texts = (NoteText("", text),)
    return NotedPassage(tokens[0].id, tokens[-1].id, len(tokens), issues, texts)


def made(path, notes, role="counsel", format_="csv"):
    wanted = ReportRequest(format_, ISSUES, tuple(notes))
    return report_on_hearing(wanted, path, ExportRequest("json", role, unfinished=True))


def rows(path, notes, role="counsel"):
    content = made(path, notes, role).content
    assert content.startswith(b"\xef\xbb\xbf")
    headings, *others = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    return [dict(zip((h.split()[-1] for h in headings), row, strict=True)) for row in others]


def word_text(path, notes, role="counsel"):
    file = docx.Document(io.BytesIO(made(path, notes, role, "docx").content))
    return "\n".join(each.text for each in [*file.paragraphs, *file.sections[0].footer.paragraphs])


@pytest.mark.parametrize("margin", ["numbers", "letters"])
def test_every_line_is_quoted_and_cited_as_an_export_has_it(new_desk, tmp_path, margin):
    desk = write_trial(new_desk(margin=margin, **PARTICULARS), exchanges=1).certify()
    path = desk.stop().save(tmp_path / "case.sqlite")
    document, _ = read_document(path, ExportRequest("pdf", "counsel"))
    notes = [NotedPassage(line["id"], line["tokens"][-1]["id"]) for line in document.lines]
    found, printed = rows(path, notes), [*map(document.row_of, document.lines)]
    assert [(row["Citation"], row["Quotation"]) for row in found] == [
        (f"[{row.citation}]", row.label + row.text) for row in printed
    ]
    assert (found[-2]["Day"], found[-2]["Date"]) == ("3", "2027-03-03")
    assert "Siti Rahayu" in next(row["Witness"] for row in found if "明白" in row["Quotation"])
    assert "not a transcript" in found[0]["Status"]
    assert "revision 1" in found[0]["Status"]


def test_passages_go_under_each_of_their_issues_with_their_notes(desk, tmp_path):
    desk.write("問：你喺邊度？\n答：我喺屋企。").settle()
    across = [*desk.tokens("邊度？"), *desk.tokens("我喺")]
    notes = [noted(desk.tokens("屋企")), noted(across, "=Alibi", "身分", text=TYPED + "\x00")]
    path = desk.save(tmp_path / "case.sqlite")
    columns = "Issue", "Citation", "Speaker", "Quotation", "Notes"
    both = "[1:1–1:2]", "問", "邊度？\n答：我喺", f"'{TYPED}\ufffd"
    assert [tuple(map(row.get, columns)) for row in rows(path, notes)] == [
        ("(1) 身分", *both),
        ("(2) =Alibi", *both),
        ("未分類 No issue", "[1:2]", "答", "屋企", ""),
    ]
    text = word_text(path, notes)
    assert (text.count("1:1–1:2"), text.count(TYPED)) == (2, 2)
    assert "Uncertified draft" in text


def test_a_quotation_obeys_a_later_seal_order_or_deletion(desk, tmp_path):
    desk.write("問：證人喺裏面。\n答：我見到陳大文，同意。").settle()
    name = "".join(token.text for token in desk.last(7)[:3])
    notes = [noted(desk.tokens(words)) for words in ("裏面", name[1:], "同意", "意")]
    desk.seal(desk.tokens("證人喺裏面")).do(Anonymise(name, "X", "counsel")).edit(
        desk.tokens("意"), ""
    )
    path = desk.save(tmp_path / "case.sqlite")
    assert [(row["Quotation"], row["Remark"]) for row in rows(path, notes)] == [
        ("[已封存]", ""),
        ("X", ""),
        ("同", quoting.PARTLY_GONE),
        ("", quoting.GONE),
    ]
    text = word_text(path, notes)
    assert "裏面" not in text
    assert name[1:] not in text
    bench = rows(path, notes, "bench")[0]
    assert (bench["Quotation"], bench["Remark"]) == ("裏面", quoting.SEALED)
    assert "restricted material" in bench["Status"]


def test_what_is_held_or_not_yet_public_is_neither_quoted_nor_cited(desk, tmp_path):
    desk.write("問：好。").gap().write("答：我喺屋企。").settle()
    notes, path = [noted(desk.tokens("屋企"))], desk.save(tmp_path / "case.sqlite")
    for role in "counsel", "public":
        [row] = rows(path, notes, role)
        assert (row["Quotation"], row["Citation"], row["Remark"]) == ("", "", quoting.NOT_RELEASED)


def test_a_report_that_would_be_too_long_is_refused(desk, tmp_path):
    path = desk.write("問：好。\n" * 11).save(tmp_path / "case.sqlite")
    with pytest.raises(CantostenoError, match="50,000 lines at most"):
        made(path, [NotedPassage(0, 2**53 - 1)] * 5000)


def test_a_cell_that_a_spreadsheet_would_change_is_marked_as_text():
    formulas = "=A1", "+1", "-x", "@SUM(1)", " =1", "＝1", "\t=1", "\nx", "#N/A"
    values = "007", "1/2", "12:30", "3:05 PM", "1E5", "50%", "HK$5", "3月4日", "4 Mar", "TRUE"
    assert [cell for cell in formulas + values if as_text(cell) != f"'{cell}"] == []
    plain = "", "我喺屋企", "3個人", "a=b", "see 12:3", "May", "(1) 身分"
    assert tuple(map(as_text, plain)) == plain

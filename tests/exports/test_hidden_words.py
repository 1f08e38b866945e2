"""Two hearings that differ only in hidden words give counsel and the public the same files."""

import io
import re
import zipfile
from typing import get_args

import pytest
from support.filing.trial import CHIEF, CROSS, EXHIBIT, SWORN
from support.strokes import (
    END_SEAL,
    EXCUSED,
    OFF_RECORD,
    ON_RECORD,
    RECESS,
    SEAL,
    WITNESS,
    at,
)

from cantosteno.exports.making import export_hearing
from cantosteno.exports.report.making import report_on_hearing
from cantosteno.exports.report.request import NotedPassage, ReportFormat, ReportRequest
from cantosteno.exports.request import ExportRequest, Format
from cantosteno.hearing.commands.configuring import ChangeParticulars
from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.record.case.lists import Appearance, ListedExhibit, ListedWitness, Party
from cantosteno.record.case.templates import Templates
from cantosteno.record.tokens import ENDLESS

# Each has a name, its letters, an address, and a word that is corrected under the seal.
TWINS = ("陳美玲", "Chan Mei Ling", "觀塘", "葵芳"), ("譚惠貞", "Taam Wai Ching", "屯門", "荃灣")
CHOICES = [
    *({"format": each} for each in get_args(Format)),
    {"format": "pdf", "condensed": True},
    {"format": "docx", "reflow": True},
    {"format": "numbered", "witness": "PW1"},
    {"format": "numbered", "revision": 2},
]
_TIME_OF_MAKING = re.compile(rb"/CreationDate \(.*?\)|/ID \[.*?\]|<dcterms:\w+ .*?</dcterms:\w+>")


def trial(new_desk, name, letters, address, correction):
    desk = new_desk(
        public=True,
        title=f"香港特別行政區 訴 {name}",
        case_number=f"DEMO 1/2027 ({letters})",
        court=f"{name}案特別法庭",
        names=(name, letters),
        terms=(f"{name}有限公司", address),
        speakers={"STPHAO": f"{name[0]}小姐"},
        parties=(Party("香港特別行政區"), Party(name, f"又名阿{name[2]}", 2)),
        appearances=(Appearance("辯方", "馬志遠大律師", name, f"{letters} & Co"),),
        interpreter=f"{name[0]}太",
        witnesses=(ListedWitness(name, "PW1", "辯方"),),
        exhibits=(ListedExhibit("P1", f"{name}的日記"),),
        templates=Templates(certificate=f"本人核證{name}案的謄本。"),
    )
    desk.time = at("2027-03-01 10:00")
    desk.write(f"{WITNESS}{SWORN}{CHIEF}\n問：你係咪777？\n答：係。{{STPHAO}}我同意。{EXHIBIT}")
    desk.edit(desk.tokens("777"), name)
    desk.write(f"\n問：你住喺邊度？{SEAL}\n答：我住喺{address}，唔係888。{END_SEAL}")
    desk.write(f"\n問：跟住呢？{OFF_RECORD}{address}{ON_RECORD}{CROSS}\n答：我去咗999。")
    desk.edit(desk.tokens("999"), f"{correction}搵{name[1:]}。")
    desk.write(EXCUSED + RECESS).certify()
    desk.edit(desk.tokens("888"), correction).edit(desk.tokens("同意"), f"係{name[0]}小姐")
    desk.do(ChangeParticulars({"title": f"律政司司長 訴 {name}"}))
    desk.certify().seal(desk.tokens(correction))
    return desk.do(Anonymise(f"{name} ({letters})", "X")).stop()


def parts_of(made):
    """Without the time at which it was made."""
    parts = {"name": made.name.encode(), "content": made.content}
    if made.name.endswith(".docx"):
        with zipfile.ZipFile(io.BytesIO(parts.pop("content"))) as file:
            parts |= {name: file.read(name) for name in file.namelist()}
    return {name: _TIME_OF_MAKING.sub(b"", content) for name, content in parts.items()}


@pytest.fixture(scope="module")
def records(new_desk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("twins")
    return [trial(new_desk, *words).save(folder / f"{n}.sqlite") for n, words in enumerate(TWINS)]


@pytest.fixture(autouse=True)
def _one_hash(monkeypatch):
    """A certificate's hash is of the whole log, and so differs."""
    monkeypatch.setattr("cantosteno.record.store.stored_view.hash_of", lambda *_: bytes(32))


@pytest.mark.parametrize("choice", CHOICES, ids=lambda choice: "-".join(map(str, choice.values())))
def test_no_byte_of_a_copy_depends_on_hidden_words(records, choice):
    for role in "counsel", "public":
        one, other = (export_hearing(path, ExportRequest(role=role, **choice)) for path in records)
        assert parts_of(one) == parts_of(other)


@pytest.mark.parametrize("kind", get_args(ReportFormat))
def test_no_byte_of_a_report_by_issue_depends_on_hidden_words(records, kind):
    wanted = ReportRequest(kind, (), (NotedPassage(1, ENDLESS - 1),))
    request = ExportRequest("json", "counsel")
    one, other = (report_on_hearing(wanted, path, request) for path in records)
    assert parts_of(one) == parts_of(other)


def test_the_benchs_copies_have_those_words(records):
    for path, words in zip(records, TWINS, strict=True):
        copy = export_hearing(path, ExportRequest("numbered", "bench")).content.decode()
        assert [each for each in words if each not in copy] == []

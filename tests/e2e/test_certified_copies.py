"""A copy claims no more than its certificate vouches for, and reading changes nothing."""

import json
import re
import shutil

import pytest
from support.case import Case
from support.desk import strokes_for
from support.live import Court, RefusedError, eventually
from support.program import fails, run
from support.strokes import END_SEAL, EXCUSED, ON_RECORD, RECESS, SEAL, WITNESS, at

from cantosteno.clock import now
from cantosteno.devices.emulator import emulated_writer

EXCHANGE = "問：你當時喺邊度？\n答：我喺屋企。"
CERTIFIED, DRAFT, GAP = "Certified, revision", "Uncertified draft", "[紀錄中斷]"


@pytest.fixture
def case(empty_court):
    return Case.open(empty_court, title="甲 訴 乙", judge="何法官")


def contents_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_publics_copy_is_not_certified_while_the_delay_cuts_it_short(new_desk, tmp_path):
    desk = new_desk(public=True, public_delay=600)
    desk.time = now() - 3_600_000
    desk.write("問：你當時喺邊度？\n答：我冇").settle()
    desk.time = now()
    desk.write(f"去過嗰度。{RECESS}").certify()
    with desk.in_use(tmp_path / "hearing.sqlite") as record:
        copy = run("export", record, "--role", "public")
    assert re.findall(r"答：(\S*)", copy) == ["我冇"]
    assert (CERTIFIED in copy, "Record hash" in copy, "Incomplete" in copy) == (False, False, True)


def test_the_publics_copy_is_certified_once_all_of_it_has_been_released(case):
    case.api("bench")("PUT", "public", {"on": True, "delay": 3600})
    record_hash = case.write(EXCHANGE).direct("recess").certify()["hash"]
    copy = case.export("public")
    assert "屋企" not in copy
    assert (CERTIFIED in copy, record_hash in copy, "Incomplete" in copy) == (False, False, True)

    case.api("bench")("PUT", "public", {"on": True, "delay": 0})
    eventually(lambda: "休庭" in case.text_for("public"))
    copy = case.export("public")
    assert (CERTIFIED in copy, record_hash in copy, "Incomplete" in copy) == (True, True, False)


@pytest.mark.parametrize(("field", "old"), [("judge", "何法官"), ("title", "甲 訴 乙")])
def test_a_new_cover_needs_a_new_certificate(case, field, old):
    first = case.write(EXCHANGE).direct("recess").certify()
    case.reporter("PATCH", "", {field: "另一個"})
    copy = case.export()
    assert (DRAFT in copy, first["hash"] in copy) == (True, False)

    second = case.certify()
    assert (second["revision"], second["errata"]) == (2, 1)
    copy = case.export()
    assert f"{CERTIFIED} 2" in copy
    assert second["hash"] in copy
    assert f"原文：{old}  改為：另一個" in copy


def test_closing_a_certified_hearing_leaves_its_copy_as_it_was(case):
    case.write(EXCHANGE).direct("recess").certify()
    certified = case.export()
    assert f"{CERTIFIED} 1" in certified
    assert case.direct("closed").export() == certified


def test_one_witnesss_copy_has_no_witness_with_a_longer_number(case):
    for number, answer in (1, "我喺屋企"), (10, "我喺公司"), (11, "我喺學校"):
        case.write(f"{WITNESS}PW{number} 陳先生\n答：{answer}。{EXCUSED}")
    assert re.findall("答：(.*)。", case.export(witness="PW1", format="txt")) == ["我喺屋企"]


def test_one_witnesss_copy_ends_at_the_next_witness_whose_heading_is_sealed(case):
    case.write(f"{WITNESS}PW1 陳先生\n答：我喺屋企。")
    case.write(f"{SEAL}{WITNESS}PW2 李先生{END_SEAL}\n答：我喺公司。")
    copy = case.export("counsel", witness="PW1", format="txt")
    assert re.findall("答：(.*)。", copy) == ["我喺屋企"]


@pytest.fixture(scope="module")
def closed(tmp_path_factory):
    """A hearing that was certified and closed, on a server that has since stopped."""
    with Court(tmp_path_factory.mktemp("closed"), protocol=None, hearing=False) as court:
        case = Case.open(court.start())
        record_hash = case.write(EXCHANGE).direct("closed").certify()["hash"]
        court.stop()
        yield case, record_hash


def test_a_closed_hearing_verifies_and_exports_from_a_read_only_folder(closed, tmp_path):
    (case, record_hash), archive = closed, tmp_path / "archive"
    archive.mkdir()
    record = archive / case.record.name
    shutil.copy(case.record, record)
    record.chmod(0o444)
    archive.chmod(0o555)
    # Root may write there all the same, and a file that came and went moves the folder's time.
    before = contents_of(archive), archive.stat().st_mtime_ns
    assert "It certifies revision 1." in run("verify", record, record_hash)
    assert record_hash in run("export", record)
    assert (contents_of(archive), archive.stat().st_mtime_ns) == before


def test_reading_a_closed_hearing_adds_nothing_to_it(closed):
    case, record_hash = closed
    stored = case.record.read_bytes()
    case.court.start()
    assert case.api("counsel")("GET", "search", q="屋企")["count"] == 1
    assert case.viewer("bench").until(lambda _: True).text.startswith(EXCHANGE)
    assert case.history("屋企") == []
    assert record_hash in case.export()
    for route in (
        *("", "contents", "counts", "certificates", "restrictions", "globals", "entries"),
        *("papers", "outlines", "briefs", "recordings", "nearest/doubt"),
    ):
        case.reporter("GET", route)
    passage = case.passage("屋企")
    span = {"first": passage["first"], "last": passage["last"]}
    assert case.reporter("POST", "retranslations/preview", span)["places"] == []
    case.reporter("POST", "orders/preview", {"name": "陳美玲"})
    case.court.stop()
    assert case.record.read_bytes() == stored


def attach(case, writer, protocol, text):
    screen = case.viewer("reporter")
    case.admin("PUT", "writer", {"port": str(writer.port), "protocol": protocol})
    screen.until(lambda _: screen.status.get("writer") == "open")
    writer.play(strokes_for(text), per_minute=60_000)
    return screen.until_it_reads(text)


def test_the_reporter_can_clear_a_gap_and_the_record_says_who_did(case, tmp_path):
    with emulated_writer("gemini-pr", tmp_path / "writer") as writer:
        screen = attach(case, writer, "gemini-pr", EXCHANGE)
        writer.unplug()
        screen.until(lambda _: GAP in screen.text)
    gap = case.direct("recess").passage("紀錄中斷")
    unresolved = case.reporter("GET", "certificates")["unresolved"]
    checked = case.reporter("POST", "gap-checks", gap)["event"]
    assert GAP not in case.text
    assert case.reporter("GET", "certificates")["unresolved"] == unresolved - 1
    (edit,) = case.history("屋企", "休庭")
    assert (edit["number"], edit["kind"], edit["was"]) == (checked, "gap-checked", GAP)
    assert "reporter" in edit["author"]
    assert case.text_for("counsel") == case.text

    case.reporter("POST", f"edits/{checked}/undo")
    for route, more in ("gap-checks", {}), ("edits", {"text": ""}):
        with pytest.raises(RefusedError, match=r"403|only the reporter"):
            case.editor("POST", route, case.passage("紀錄中斷") | more)
    assert GAP in case.text


@pytest.mark.parametrize("protocol", ["stentura", "passport"])
def test_no_gap_stays_where_the_writer_proves_that_nothing_was_lost(case, tmp_path, protocol):
    with emulated_writer(protocol, tmp_path / "writer") as writer:
        screen = attach(case, writer, protocol, EXCHANGE)
        writer.unplug()
        screen.until(lambda _: screen.status["writer"] not in ("open", "writing"))
        writer.plug_in()
        screen.until(lambda _: screen.status["writer"] == "open")
        writer.play(strokes_for("問：係咪？"), per_minute=60_000)
        screen.until(lambda _: screen.text.endswith("？") and screen.text.count("問") == 2)
        assert case.text == case.text_for("counsel") == f"{EXCHANGE}\n問：係咪？"
        case.direct("recess")


def test_the_cover_gives_only_the_dates_on_which_the_court_sat(desk, tmp_path):
    for moment, written in (
        ("2027-03-01 10:00", EXCHANGE + RECESS),
        ("2027-03-02 10:00", ON_RECORD + RECESS),
        ("2027-03-04 10:00", ON_RECORD + EXCHANGE + RECESS),
        ("2027-03-09 10:00", ON_RECORD + RECESS),
    ):
        desk.time = at(moment)
        desk.write(written)
    copy = run("export", desk.save(tmp_path / "hearing.sqlite"), "--role", "bench")
    assert re.search("Dates：(.*)", copy)[1] == "2027年3月1日、2027年3月4日"


def test_certify_cites_a_line_as_the_page_does(empty_court):
    case = Case.open(empty_court, margin="letters")
    case.write("答：係。\n" * 2 + "答：法官閣下{*DZ}").direct("recess")
    assert "1C\t下\tmarked" in fails("certify", "Lee", *case.options)


def test_a_job_dictionary_that_is_deleted_is_no_longer_in_force(case):
    case.reporter(
        "PUT", "dictionaries/job", json.dumps({"KAT": "商品目錄"}).encode(), reporter="Lee"
    )
    case.write("答：{KAT}。")
    case.reporter("DELETE", "dictionaries/job", reporter="Lee")
    assert case.write("答：{KAT}。").text.count("商品目錄") == 1
    with pytest.raises(RefusedError, match="409 no job dictionary"):
        case.reporter("DELETE", "dictionaries/job", reporter="Lee")


def test_one_witnesss_copy_has_no_witness_with_a_longer_name(case):
    headings = "PW1 陳美", "PW2 陳美玲", "PW3 陳美玲小姐", "PW1 陳美大律師"
    for heading, answer in zip(headings, ("屋企", "公司", "學校", "醫院"), strict=True):
        case.write(f"{WITNESS}PW9\n答：我喺{answer}。{EXCUSED}").edit("PW9", heading)
    for name, answers in ("陳美", ["屋企", "醫院"]), ("陳美玲", ["公司", "學校"]):
        assert re.findall("答：我喺(.*)。", case.export(witness=name, format="txt")) == answers

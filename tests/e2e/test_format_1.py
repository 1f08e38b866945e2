"""A hearing that the last release of format 1 recorded, with the copies that it then gave.

Its text is model-written. It has two days, two certificates, seals, an order, and edits of every
kind. `events` in format-1-trial.json has their numbers.
"""

import json
import lzma
from pathlib import Path

import pytest
from support.case import Case
from support.live import Court, RefusedError
from support.program import run

DATA = Path(__file__).parents[1] / "data"
STORED = lzma.decompress((DATA / "format-1-trial.sqlite.xz").read_bytes())
THEN = json.loads((DATA / "format-1-trial.json").read_text("utf-8"))
EVENTS, TEXT = THEN["events"], THEN["texts"]["reporter"]


def put_record(folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    (record := folder / f"{name}.sqlite").write_bytes(STORED)
    return record


def assert_both_certificates_verify(record):
    for revision, record_hash in enumerate(THEN["hashes"], 1):
        assert f"It certifies revision {revision}." in run("verify", record, record_hash)


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    with Court(tmp_path_factory.mktemp("court"), protocol=None, hearing=False) as court:
        put_record(court.data / "hearings", "hearing")
        yield Case(court.start(), "hearing")


def test_the_commands_export_and_verify_it_unchanged_and_write_nothing(tmp_path):
    record = put_record(tmp_path, "hearing")
    assert run("export", record, "--role", "bench") == THEN["copies"]["bench 2"]
    assert_both_certificates_verify(record)
    assert (list(tmp_path.iterdir()), record.read_bytes()) == ([record], STORED)


def test_a_server_reads_it_whole_and_then_carries_on_with_it(case):
    assert case.text == TEXT
    for_counsel = case.text_for("counsel")
    assert not [word for word in ("九龍塘", "三千", "休息", "張") if word in for_counsel]
    assert for_counsel == THEN["texts"]["counsel"]
    certificates = case.editor("GET", "certificates")["certificates"]
    assert [each["hash"] for each in certificates] == THEN["hashes"]
    standing = [each["event"] for each in case.editor("GET", "globals")]
    assert standing == [EVENTS["standing"], EVENTS["sound"]]
    kinds = {edit["number"]: edit["kind"] for edit in case.history("PW1", "我唔知道")}
    named = ("typed", "standing", "undo_of_edit", "split", "deleted")
    assert [kinds[EVENTS[name]] for name in named] == ["typed", "global", "undo", "split", "typed"]
    assert case.record.read_bytes() == STORED

    case.knowing("黃大文").direct("sitting").write("問：黃先生住喺邊度？\n答：")
    assert case.text.endswith("問：王先生住喺邊度？\n答：")
    for name in "typed", "once", "split", "deleted", "undo_of_edit", "erratum":
        case.undo(EVENTS[name])
    with pytest.raises(RefusedError, match="409"):
        case.undo(EVENTS["undone_global"])
    case.undo(EVENTS["standing"])
    case.edit("九點", "十點")
    for words in (
        "問：你當時喺邊度？\n答：我喺屋企。\n問：你識唔識黃先生？",
        "問：架車去咗邊度？\n答：架車左轉入去。\n問：邊個睇到？\n答：張小姐見到，我唔知道。",
        "答：我十點番工",
        "問：黃先生住喺邊度？\n答：",
    ):
        assert words in case.text

    assert case.direct("closed").certify()["revision"] == 3
    assert case.export(revision=1) == THEN["copies"]["bench 1"]
    case.court.stop()
    assert_both_certificates_verify(case.record)

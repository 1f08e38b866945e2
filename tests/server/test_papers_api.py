"""A case's papers on a running server, and starting from another hearing's set-up."""

from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest
from support.case import Case
from support.filing.bundles import Scan, bundle
from support.live import PATIENCE, Court, RefusedError, eventually
from support.program import run

NAME = "禤煒晞"


@pytest.fixture(scope="module")
def court(tmp_path_factory):
    with Court(tmp_path_factory.mktemp("court"), protocol=None, hearing=False) as court:
        yield court.start()


def spells_the_name(case):
    """What was written is taken back, or it would teach the name itself."""
    is_right = case.write(f"答：{NAME}").text.endswith(NAME)
    case.write("{*/*/*/*}")
    return is_right


def folder_of(case):
    return case.court.data / f"hearings/{case.name}.files/papers"


@contextmanager
def upload_begun(case, size):
    """Only the first byte is sent."""
    with closing(HTTPConnection("127.0.0.1", case.court.port, timeout=PATIENCE)) as connection:
        headers = {"Authorization": f"Bearer {case.reporter.token}", "Content-Length": size}
        connection.request("POST", f"/v1/hearings/{case.name}/papers", b"a", headers)
        yield connection


def test_papers_serve_one_hearing_through_a_restart_until_they_go(court, request, tmp_path):
    case, other = Case.open(court), Case.open(court)
    paper = (request.path.parents[1] / "data/papers.txt").read_bytes()
    added = case.reporter("POST", "papers", paper, name="控罪書.txt")
    with pytest.raises(RefusedError, match=r"400 scan\.txt has no text"):
        case.reporter("POST", "papers", b" 1 ", name="scan.txt")
    listed = case.admin("GET", "papers")
    assert [each["name"] for each in listed["papers"]] == ["控罪書.txt"]
    assert {"text": NAME, "kind": "name", "count": 2, "ticked": True} in listed["found"]
    assert (spells_the_name(case), spells_the_name(other)) == (True, False)

    for role in "editor", "bench", "counsel":
        with pytest.raises(RefusedError, match="403"):
            case.api(role)("GET", "papers")
    assert "控罪書" not in str(case.api("bench")("GET", ""))

    case.reporter("PUT", "papers/ticks", {"ticked": {NAME: False}})
    case.reporter("GET", "papers")
    assert not spells_the_name(case)
    case.reporter("PUT", "papers/ticks", {"ticked": {NAME: True}})
    case.direct("recess")
    other.reporter("POST", "papers", paper)
    next(folder_of(other).iterdir()).rename(left_by_a_crash := folder_of(other) / ".arriving")
    court.start_again()
    case.direct("sitting").reporter("GET", "papers")
    assert spells_the_name(case)
    assert other.reporter("GET", "papers")["papers"][0]["missing"]
    eventually(lambda: not left_by_a_crash.exists())
    other.reporter("POST", "papers", paper)
    assert other.reporter("GET", "papers")["found"] == listed["found"]

    run("backup", tmp_path / "backup", "--config", court.config)
    (copy,) = (tmp_path / f"backup/hearings/{case.name}.files/papers").iterdir()
    assert NAME in copy.read_text("utf-8")
    case.reporter("DELETE", f"papers/{added['id']}")
    assert case.reporter("GET", "papers") == {"papers": [], "found": [], "studying": False}
    assert not list(folder_of(case).iterdir())
    assert not spells_the_name(case)


def test_an_upload_that_stalls_holds_up_nobody_and_leaves_nothing(court):
    case = Case.open(court)
    with upload_begun(case, 1000):
        (arriving,) = eventually(lambda: [*folder_of(case).glob(".*")])
        added = case.admin("POST", "papers", bundle(f"證人{NAME}供稱", Scan(""), Scan("")))
        (listed,) = case.reporter("GET", "papers", wait=False)["papers"]
        assert added["scanned_pages"] == listed["scanned_pages"] == "2-3"

        with upload_begun(case, 200 * 2**20) as too_much:
            assert b"200 MB at most" in too_much.getresponse().read()
        case.admin("DELETE", f"papers/{added['id']}")
        assert [*folder_of(case).iterdir()] == [arriving]
    eventually(lambda: not arriving.exists())
    assert "ClientDisconnect" not in court.log


def test_a_correction_is_offered_only_while_it_stands_and_to_text_that_is_as_secret(court):
    case = Case.open(court).knowing("陳志明").write("答：我識陳志明。\n答：我見到陳志明。\n問：")

    def offered(edit):
        return (case.editor("GET", f"edits/{edit}/earlier") or {}).get("replacement")

    assert offered(edit := case.edit("明", "銘")) == "陳志銘"
    case.seal("見到陳志銘")
    assert offered(edit) is None
    case.seal("識陳志明")
    assert offered(edit) == "陳志銘"
    case.edit("銘", "鳴")
    assert offered(edit) is None


def test_a_hearing_starts_from_anothers_set_up_with_its_orders(court):
    first = Case.open(court, title="R v X", judge="Lee J", names=[NAME], theory="default")
    first.editor("PUT", "entries", {"outline": "SKWRAOEUPBT", "text": "{聯名戶口}"})
    first.admin("POST", "orders", {"name": NAME, "alias": "X"})
    first.admin("PUT", "public", {"on": True})
    second = Case.open(court, like=first.name, judge="Chan J")
    settings = second.admin("GET", "")["settings"]
    assert [settings[key] for key in ("title", "judge", "public")] == ["R v X", "Chan J", False]
    second.write(f"答：{NAME}{{SKWRAOEUPBT}}\n問：")
    assert second.text.startswith(f"答：{NAME}{{聯名戶口}}")
    assert second.text_for("counsel").startswith("答：X{聯名戶口}")
    with pytest.raises(RefusedError, match="404"):
        Case.open(court, like="none")
    assert Case.open(court, like=first.name, theory="default").name != first.name
    with pytest.raises(RefusedError, match=r"400 theory: .* default"):
        Case.open(court, like=first.name, theory="maajik")

"""From listing a case's people on the admin's page to downloading its signed transcript."""

import pytest
from playwright.sync_api import expect
from support.filing.trial import CROSS, PASSWORD, new_key
from support.hearings import OwnHearing
from support.live import RefusedError
from support.pages import photograph, press
from support.program import run
from support.strokes import RECESS, WITNESS

PASTE = """(cell, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def box(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def save(section, answer="Saved."):
    section.page.evaluate("document.getElementById('toast')?.remove()")
    section.get_by_role("button", name="Save").click()
    expect(section.page.locator("#toast")).to_contain_text(answer)


def test_a_case_is_listed_called_certified_signed_and_counted(court, new_page, tmp_path):
    parties = [{"name": "香港特別行政區"}, {"name": "鄧啟昌", "role": "被告", "side": 2}]
    hearing = OwnHearing(court, title="示範案", parties=parties)
    hearing.manage(page := new_page(size=(1180, 1250)))
    press(page, "People and exhibits")
    sides = box(page, "Parties").get_by_label("Side")
    expect(sides.last).to_have_value("2")
    box(page, "Parties").get_by_label("Name").last.evaluate(PASTE, "甲\t被告\tAgainst\n乙\t被告")
    states = sides.evaluate_all("all => all.map((each) => [each.value, each.validity.valid])")
    assert states[2:] == [["2", True], ["", False]]

    counsel = box(page, "Appearances")
    typed = {"Role": "辯方", "Name": "馬大律師", "Acts for": "被告", "Days": "three"}
    for label, text in typed.items():
        counsel.get_by_label(label).fill(text)
    save(counsel, "Write days as")
    counsel.get_by_label("Days").fill("１－２，4")
    save(counsel)
    expect(counsel.get_by_label("Days")).to_have_value("1-2, 4")

    exhibits = box(page, "Exhibit list").get_by_label("Description")
    exhibits.evaluate(PASTE, "草圖\n相片")
    expect(exhibits.last).to_have_value("相片")

    witnesses = box(page, "Witness list")
    witnesses.get_by_label("Number").evaluate(PASTE, "PW2\t李先生\r\nPW1\t陳先生\r\npw1\t某人\r\n")
    save(witnesses, "Witness list: The number PW1 is listed twice.")
    witnesses.get_by_role("button", name="Delete this row").last.click()
    witnesses.get_by_role("button", name="Move up").last.click()
    save(witnesses)
    photograph(page, "admin-lists")
    hearing.reporter.write(f"{WITNESS}{CROSS}1\n問：你喺邊度？{RECESS}")
    assert hearing.text("bench").startswith("PW1 陳先生盤問：馬大律師（代表被告）")

    press(page, "Transcript")
    templates = box(page, "Templates")
    templates.get_by_text("Change the wording").click()
    templates.get_by_label("Last page's template").fill("核證無誤\n{nobody}")
    save(templates, "Last page's template: Line 2 is wrong.")
    templates.get_by_label("Last page's template").fill("{certifier}核證無誤")
    save(templates)
    own = {"title": "", "appearances": "", "certificate": "{certifier}核證無誤"}
    assert hearing.settings["templates"] == own
    hearing.reporter("POST", "certificates", {"certifier": "李速記", "accept": 99})

    key, certificate = new_key()
    file = {"name": "key.p12", "mimeType": "application/x-pkcs12", "buffer": key.content}
    page.get_by_label("Key to sign with").set_input_files(file)
    press(page, "Download")
    expect(page.locator("#toast")).to_contain_text("The password is wrong")
    page.get_by_label("Its password").fill(PASSWORD)
    page.get_by_label("Format").select_option("pdf condensed")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == "示範案_day-1_rev-1_counsel_condensed_signed.pdf"
    expect(page.get_by_label("Its password")).to_have_value("")
    (trusted := tmp_path / "authority.pem").write_bytes(certificate)
    record = court.data / f"hearings/{hearing.name}.sqlite"
    said = run("verify", record, download.value.path(), "--trust", trusted)
    assert ("the key of 示範速記員" in said, "matches revision 1" in said) == (True, True)
    with pytest.raises(RefusedError, match="403"):
        hearing.api("editor", may_save=True)("POST", "export", {"key": ""})

    press(page, "Count for billing")
    expect(page.get_by_role("row", name="Total").get_by_role("cell").nth(2)).to_have_text("4")
    photograph(page, "admin-signing")
    court.stop()
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        assert PASSWORD.encode() not in path.read_bytes()
        assert key.content[-64:] not in path.read_bytes()

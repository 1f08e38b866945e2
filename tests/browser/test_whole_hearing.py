"""One hearing from its opening to its certificate, with every role's page open at once."""

import re

from playwright.sync_api import expect
from pypdf import PdfReader
from support.live import eventually
from support.pages import (
    all_text,
    compose,
    expect_state,
    line_with,
    photograph,
    press,
    submit_dialog,
)
from support.program import run
from support.strokes import END_SEAL, EXCUSED, OFF_RECORD, ON_RECORD, READ_BACK, SEAL, WITNESS

from cantosteno.devices.emulator import emulated_writer

NAME = "{KHUPB/PHEF/HREUPBG}"
MORNING = f"""控方：法官閣下，控方傳召第一證人。{WITNESS}控方第一證人 禤煒晞（宣誓）{{#SKWRAOUZ}}
問：禤先生，2024年3月15號朝早八點左右，你喺邊度？
答：我同{NAME}喺觀塘道嘅巴士站等車，跟住見到一架白色客貨車由中線切入慢線，撞到前面一架電單車。
問：你住喺邊度？
答：我住喺{SEAL}附近嘅屋邨，十八樓{END_SEAL}。{OFF_RECORD}
官：冷氣太凍。{ON_RECORD}
問：請你睇一睇證物P12(a)。呢張係咪你影嘅相？
答：（點頭）係。嗰陣我想買{{#A*/*DZ}}一部相機，{NAME}幫我影嘅。
問：你記唔記得嗰架車嘅車牌？
答：記得，係UV 3829，我即刻用手機影低咗"""


def test_a_hearing_is_opened_written_edited_read_and_certified(new_court, new_page, tmp_path):
    court = new_court(protocol=None, hearing=False).start()
    admin = new_page(size=(1280, 800), language="zh")
    admin.goto(re.search(r"Admin: (\S+)", court.log)[1])

    def tab(name):
        admin.locator("#tabs").get_by_role("button", name=name).click()

    def fill(**values):
        for name, value in values.items():
            admin.locator(f"[name='{name}']").last.fill(value)

    press(admin, "開啟新聆訊")
    fill(
        case_number="DEMO 1/2024",
        title="示範：不小心駕駛案（虛構）",
        court="示範法庭",
        names="禤煒晞",
    )
    admin.locator("[name=domain]").select_option("traffic")
    submit_dialog(admin)
    admin.locator("[name=STPHAO]").fill("黃大律師")
    admin.keyboard.press("Enter")
    expect(admin.locator("#toast")).to_have_text("已儲存。")
    photograph(admin, "admin-case")

    with emulated_writer("gemini-pr", tmp_path / "machine") as court.writer:
        tab("速記機")
        fill(port=str(court.writer.port))
        admin.locator("[name=protocol]").select_option("gemini-pr")
        press(admin, "接駁")
        eventually(lambda: "The port is open" in court.log)

        tab("連結")
        pages = {}
        for role in "reporter", "editor", "bench", "public":
            admin.locator("[name=role]").select_option(role)
            press(admin, "產生連結")
            size = (390, 760) if role == "public" else (1280, 800)
            pages[role] = new_page(size=size, language="zh", device_scale_factor=1.5)
            pages[role].goto(admin.locator("dialog .secret").text_content())
            photograph(admin, "admin-link")
            admin.keyboard.press("Escape")
        reporter, editor, bench, public = pages.values()
        expect_state(public, "unpublished")
        tab("封存及匿名")
        admin.get_by_label("姓名").fill("陳美玲")
        press(admin, "發出匿名令")
        expect(admin.get_by_role("cell", name="陳美玲")).to_be_visible()

        court.write(MORNING + READ_BACK)
        for page in reporter, editor, bench:
            expect(line_with(page, "用手機影低咗")).to_be_visible()
        expect(public.locator("#transcript")).to_be_empty()
        expect(reporter.locator("#read-back")).to_contain_text("問：你記唔記得")
        photograph(reporter, "reporter")
        tab("連結")
        admin.get_by_label("向公眾開放").check()
        press(admin, "儲存")
        expect(line_with(public, "我同X喺")).to_be_visible()
        photograph(admin, "admin-access")

        editor.keyboard.press("Alt+g")
        editor.get_by_label("尋找").fill("can mei ling")
        editor.get_by_label("方式").select_option("sound")
        editor.get_by_label("改為").fill("陳美翎")
        editor.keyboard.press("Enter")
        expect(editor.locator(".matches li")).to_have_count(2)
        photograph(editor, "editor-global")
        editor.keyboard.press("Enter")
        expect(line_with(bench, "陳美翎")).to_have_count(2)
        line_with(editor, "相機").get_by_text("買", exact=True).click()
        editor.keyboard.press("Alt+h")
        expect(editor.locator("#panel table")).to_be_visible()
        expect(editor.locator("#toast")).to_have_count(0)
        photograph(editor, "editor")
        compose(editor, "maai", "賣")
        editor.keyboard.press("Enter")
        expect(line_with(public, "我想賣")).to_be_visible()

        plate = line_with(editor, "UV 3829")
        plate.get_by_text("U", exact=True).click()
        plate.get_by_text("29", exact=True).click(modifiers=["Shift"])
        editor.keyboard.press("Alt+l")
        expect(editor.locator("blockquote")).to_have_text("UV 3829")
        editor.keyboard.press("Enter")
        expect(line_with(public, "記得，係已封存")).to_be_visible()
        bench.keyboard.press("/")
        bench.keyboard.type("车")
        expect(bench.locator("#panel mark").first).to_have_text("車")
        bench.keyboard.press("Enter")
        photograph(bench, "bench")
        photograph(public, "public")
        assert ["冷氣" in all_text(page) for page in pages.values()] == [True, False, False, False]
        assert not re.search("十八樓|3829|[美翎]", all_text(public))

        court.write(f"。{EXCUSED}")
        expect(line_with(bench, "證人退席")).to_be_visible()
    press(admin, "結束聆訊")
    submit_dialog(admin)
    tab("核證及匯出")
    fill(certifier="示範速記員")
    admin.locator("[name=accept]").check()
    photograph(admin, "admin-certify")
    admin.get_by_role("button", name="核證", exact=True).click()
    record_hash = admin.locator(".secret").text_content()
    expect(bench.locator("#draft")).to_have_text("經核證，第1版")
    (record,) = court.data.glob("hearings/*.sqlite")
    assert "certifies revision 1" in run("verify", record, record_hash)

    press(bench, "匯出")
    with bench.expect_download() as download:
        press(bench, "下載")
    cover, first_page = (page.extract_text() for page in PdfReader(download.value.path()).pages[:2])
    assert record_hash in cover
    assert "我同X喺" in first_page

    tab("連結")
    admin.get_by_role("row", name="公眾").get_by_role("button").click()
    submit_dialog(admin)
    expect_state(public, "refused")
    expect(public.locator("#transcript")).to_be_empty()

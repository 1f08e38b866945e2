"""IT staff and the reporter are told of trouble at once, and Prometheus learns no secret."""

import re

import pytest
from playwright.sync_api import expect
from support.desk import strokes_for
from support.live import RefusedError, eventually
from support.pages import expect_state, expect_text, photograph

TITLE, QUESTION, ANSWER = "香港特別行政區訴陳大文", "問：你好。", "答：法官閣下，我明白。"


def test_a_disk_that_fills_and_returns_shows_on_the_page_and_in_the_metrics(new_court, page):
    court = new_court(extra=f'[hearing]\ntitle = "{TITLE}"\n[decoder]\nsettle_seconds = 30').start()
    admin = court.api("admin")
    page.goto(court.url("reporter"))
    court.write(QUESTION)
    expect_text(page, QUESTION)
    well = court.metrics()
    assert well["cantosteno_stroke_seconds_count"] == len(strokes_for(QUESTION))
    assert well["cantosteno_stroke_seconds_sum"] > well["cantosteno_save_seconds_sum"] > 0
    assert well['cantosteno_viewers{role="reporter"}'] == 1
    assert well['cantosteno_writers{state="writing"}'] == 1
    assert well["cantosteno_disk_free_bytes"] > 0
    assert court.get("/readyz") == court.get("/healthz") == (200, '{"status":"ok"}')

    with court.full_disk():
        court.write(ANSWER)
        expect_state(page, "not-saving")
        expect(page.locator("#saving")).to_have_text("NOT saving")
        expect(page.locator("#notice")).to_contain_text("Keep writing")
        photograph(page, "not-saving")
        assert court.get("/healthz") == (503, '{"status":"not saving"}')
        held = len(strokes_for(ANSWER))
        eventually(lambda: court.metrics()['cantosteno_queue_depth{queue="events"}'] == held)
        assert court.metrics()['cantosteno_troubled_hearings{trouble="not-saving"}'] == 1
        assert court.metrics()["cantosteno_save_failures_total"] > 0
        with pytest.raises(RefusedError, match=r"503 .*File too large"):
            admin("PUT", "dictionaries/job", b" " * 10_000)

    expect_text(page, f"{QUESTION}\n{ANSWER}")
    expect(page.locator("#saving")).to_have_text("On disk")
    expect(page.locator("#notice")).to_be_hidden()
    assert court.get("/healthz")[0] == 200
    _, text = court.get("/metrics")
    assert text.isascii()
    labels = {*re.findall(r'(\w+)="', "".join(re.findall("^cantosteno.*", text, re.MULTILINE)))}
    assert labels == {"le", "queue", "role", "state", "trouble"}

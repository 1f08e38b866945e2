"""Every stroke that a viewer has seen is on disk."""

import random
import re
import signal
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path

import pytest
from power import Disk, tracing
from support.desk import strokes_for
from support.kills import Ordeal
from support.live import eventually
from support.strokes import SEAL_PARAGRAPH
from websockets.exceptions import ConnectionClosed

from cantosteno.record.store.log import HearingLog
from cantosteno.record.store.reading import read_events, read_summary

SPEECH = strokes_for("問：你當時見到啲乜嘢？\n答：我見到佢行過馬路，跟住就上咗車。") * 60


def test_sigkill_loses_no_stroke_that_a_viewer_saw(new_court):
    court, dice = new_court(), random.Random(0)
    for _ in range(3):
        viewer = court.start().viewer().until(lambda _: True)
        before, stop = court.stored_strokes(), threading.Event()
        flow = takewhile(lambda _, stop=stop: not stop.is_set(), SPEECH)
        court.writer.wait_for_reader()
        writing = threading.Thread(target=court.writer.play, args=(flow, 12_000), daemon=True)
        writing.start()
        enough = len(viewer.tokens) + dice.randint(20, 80)
        viewer.until(lambda viewer, enough=enough: len(viewer.tokens) >= enough)
        court.stop(signal.SIGKILL)
        stop.set()
        with suppress(ConnectionClosed):
            viewer.until(lambda _: False)

        rejoined = court.start().viewer().until(lambda _: True)
        writing.join()
        seen = {number for token in viewer.tokens for number in token.get("strokes", ())}
        stored = court.stored_strokes()
        assert seen <= stored.keys()
        new = sorted(seen - before.keys())
        assert [stored[number] for number in new] == [*map(str, SPEECH[: len(new)])]
        now = {token["id"]: token["text"] for token in rejoined.tokens}
        assert all(now[t["id"]] == t["text"] for t in viewer.tokens if "provisional" not in t)
        assert "restart" in [now[i] for i in now if i > viewer.tokens[-1]["id"]]
        assert court.stop() == 0


def test_the_sync_comes_before_the_send(new_court, program, tmp_path):
    trace = tmp_path / "trace"
    calls = "trace=read,write,writev,sendto,pwrite64,fsync,fdatasync"
    # Slowing each sync gives a send that does not wait for it every chance to go first.
    slowly = "inject=fsync,fdatasync:delay_enter=20000"
    strace = [program("strace"), "-fyo", trace, "--seccomp-bpf", "-e", calls, "-e", slowly]
    court = new_court(wrapper=strace, extra="[decoder]\nsettle_seconds = 30").start()
    viewer = court.viewer().until(lambda _: True)
    # The writer's joining is saved too, and its sync is not one of the strokes'.
    eventually(lambda: any(event.origin for event in read_events(court.record)))
    for count in range(1, 11):
        court.write("{TPAFS}")
        viewer.until_it_reads("法官閣下" * count)
    court.stop()

    steps = {
        "B": r'read\(\d+</dev/pts/\d+>, "\\200',
        "W": r"pwrite64\(\d+<.*-wal>",
        "S": r"\bf(data)?sync\b.*\) += 0",
        "P": r"socket:.*patch",
    }
    lines = trace.read_text().splitlines()
    story = "".join(name for line in lines for name in steps if re.search(steps[name], line))
    assert re.search("^[WS]*(BW+SP){10}", story), story


def test_sigkill_loses_no_stroke_or_edit_that_was_answered(new_court):
    ordeal = Ordeal(new_court(protocol=None), SPEECH[1:], random.Random(0))
    ordeal.kill()
    ordeal.check()


def test_no_power_cut_loses_what_was_shown_or_spoils_the_file(new_court, program, tmp_path):
    failing = ["-e", "inject=fsync,fdatasync:error=EIO:when=20"]  # SQLite may be built for either.
    court = new_court(wrapper=[*tracing(program("strace"), tmp_path / "trace"), *failing]).start()
    viewer, editor = court.viewer(), court.api("editor")
    for count in range(1, 13):
        court.write("{TPAFS}")
        viewer.until(lambda viewer, count=count: viewer.text.count("法官") == count)
        editor("POST", "edits", editor.passage("閣下") | {"text": "大人"})
    court.stop()

    events, disk, dice = (
        list(read_events(court.record)),
        Disk(court.record.parent),
        random.Random(0),
    )
    for _ in disk.play(tmp_path / "trace"):
        for share in 0, 0.9:
            left = Path(tempfile.mkdtemp(dir=tmp_path)) / court.record.name
            disk.leave_in(left.parent, survives=lambda share=share: dice.random() < share)
            if left.exists():
                read_summary(left)
            with closing(HearingLog(left)):
                found = list(read_events(left))
            assert found == events[: max(len(found), disk.acknowledged)]
    assert (disk.failed_syncs, disk.acknowledged) == (1, len(events) - 1)


def test_while_the_disk_refuses_nothing_is_shown_and_nothing_is_lost(court):
    viewer = court.viewer()
    court.write("問：你好。")
    viewer.until_it_reads("問：你好。")

    with court.full_disk():
        court.write("答：法官閣下，我明白。")
        viewer.until(lambda viewer: not viewer.status["saving"])
        assert court.viewer().until(lambda _: True).text == viewer.text == "問：你好。"
        assert "NOT being saved" in court.log

    viewer.until_it_reads("問：你好。\n答：法官閣下，我明白。")
    viewer.until(lambda viewer: viewer.status["saving"])
    court.stop(signal.SIGKILL)
    assert "".join(token.text for token in court.transcript()) == "你好。法官閣下，我明白。"


@pytest.mark.parametrize(
    ("act", "role", "meanwhile", "afterwards"),
    [
        ("seal", "counsel", "問：你好。\n答：我住喺", "問：你好。\n答：我住喺[已封存]。"),
        ("stroke", "counsel", "問：你好。", "問：你好。\n[已封存]"),
        ("order", "counsel", "", "問：你好。\n答：我住喺X。法官閣下"),
        ("feed off", "public", "", ""),
    ],
    ids=["seal", "stroke", "order", "feed off"],
)
def test_withdrawing_text_does_not_wait_for_the_disk(new_court, act, role, meanwhile, afterwards):
    court = new_court(extra="[hearing]\npublic = true\n").start()
    admin, reader, token = court.api("admin"), court.api(role), court.token(role)
    viewer, bench = court.viewer(token=token), court.viewer("bench")
    court.write("問：你好。\n答：我住喺沙田。")
    viewer.until_it_reads("問：你好。\n答：我住喺沙田。")
    place = admin("GET", "search", q="沙田")["hits"][0]
    acts = {
        "seal": lambda: admin("POST", "seals", {"first": place["first"], "last": place["last"]}),
        "stroke": lambda: court.write(SEAL_PARAGRAPH),
        "order": lambda: admin("POST", "orders", {"name": "沙田"}),
        "feed off": lambda: admin("PUT", "public", {"on": False}),
    }

    with ThreadPoolExecutor() as threads, court.full_disk():
        if act == "order":  # The others are themselves the first to be refused.
            court.write("{TPAFS}")
            viewer.until(lambda viewer: not viewer.status["saving"])
        acting = threads.submit(acts[act])
        viewer.until(lambda viewer: "沙田" not in viewer.text)
        assert court.viewer(token=token).until(lambda _: True).text == viewer.text == meanwhile
        assert reader("GET", "search", q="沙田")["count"] == 0
        assert "沙田" in bench.until(lambda viewer: not viewer.status["saving"]).text
    acting.result()
    viewer.until(lambda viewer: viewer.status["saving"]).until_it_reads(afterwards)


def test_after_a_failed_sync_each_stroke_is_stored_once(new_court, program):
    # strace counts by thread, and the recorder's thread makes no sync but those of strokes.
    failing = "inject=fsync,fdatasync:error=EIO:when=12..13"
    strace = [program("strace"), "-fo/dev/null", "--seccomp-bpf", "-e", "fsync,fdatasync"]
    court = new_court(wrapper=[*strace, "-e", failing]).start()
    viewer = court.viewer()
    for count in range(1, 21):
        court.write("{TPAFS}")
        viewer.until_it_reads("法官閣下" * count)
    assert False in [message.get("saving") for message in viewer.messages]
    court.stop(signal.SIGKILL)
    assert list(court.stored_strokes().values()) == ["TPAFS"] * 20

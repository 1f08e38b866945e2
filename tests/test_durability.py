"""Every stroke that a viewer has seen is on disk."""

import random
import re
import resource
import signal
import threading
from contextlib import suppress
from itertools import takewhile

from support.desk import strokes_for
from websockets.exceptions import ConnectionClosed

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


def test_while_the_disk_refuses_nothing_is_shown_and_nothing_is_lost(court):
    viewer = court.viewer()
    court.write("問：你好。")
    viewer.until_it_reads("問：你好。")

    _, most = resource.prlimit(court.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(court.process.pid, resource.RLIMIT_FSIZE, (4096, most))
    court.write("答：法官閣下，我明白。")
    viewer.until(lambda viewer: not viewer.status["saving"])
    assert court.viewer().until(lambda _: True).text == viewer.text == "問：你好。"
    assert "NOT being saved" in court.log

    resource.prlimit(court.process.pid, resource.RLIMIT_FSIZE, (most, most))
    viewer.until_it_reads("問：你好。\n答：法官閣下，我明白。")
    assert viewer.status["saving"]
    court.stop(signal.SIGKILL)
    assert "".join(token.text for token in court.transcript()) == "你好。法官閣下，我明白。"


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

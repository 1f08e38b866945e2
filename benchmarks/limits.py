"""Each limit from both sides, with every process under a cap on its memory and CPU time."""

import json
import re
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from support.live import CANTOSTENO, Court, RefusedError
from websockets.exceptions import ConnectionClosed

from benchmarks.correcting import text_to_correct
from benchmarks.shared.timing import Row, Rows, Run, duration, megabytes, seconds_for
from cantosteno.correctors.edits import LONGEST_REQUEST

MB = 2**20
MEMORY_CAP = f"--data={2048 * MB}"
CAPPED = ["prlimit", MEMORY_CAP, "--cpu=60"]
_RTF = rb"{\rtf1\ansi{\*\cxrev100}\cxdict"


def limits(run: Run) -> Rows:
    with Court(run.folder, wrapper=CAPPED).start() as court:
        reporter = court.api("reporter")
        _send(court, 100)  # The client's first use is slow.
        for size, outcome in (64 * 1024, "taken"), (64 * 1024 + 1, "65536"):
            yield tried("A message", "WebSocket", size, outcome, _send, court, size)
        order = json.dumps({"epoch": "at the limit", "first": 1, "strokes": [["S-"]]}).encode()
        for size, outcome in (MB, "taken"), (MB + 1, "limit of 1 MB"):
            post = partial(reporter, "POST", "strokes", order.ljust(size))
            yield tried("A body", "HTTP", size, outcome, post, {"Content-Type": "application/json"})
        for size, outcome in (64 * MB, "taken"), (64 * MB + 1, "limit of 64 MB"):
            put = partial(reporter, "PUT", "dictionaries/english", _json_of(size))
            yield tried("A JSON dictionary", "HTTP", size, outcome, put)
        peak = f"{megabytes(court.process.pid, 'VmHWM'):.0f} MB"
        yield Row("The server's peak memory with it", "HTTP", 64 * MB, "bytes", peak)
        for language in "zh", "yue", "ko":
            correct = partial(reporter, "POST", f"/correct/{language}")
            for size, outcome in (LONGEST_REQUEST, "taken"), (LONGEST_REQUEST + 1, "20000"):
                body = {"text": text_to_correct(language, size)}
                row = tried(f"A `{language}` correction", "HTTP", size, outcome, correct, body)
                yield row._replace(unit="characters")

    for size, outcome in (64 * MB, "taken"), (64 * MB + 1, "limit of 64 MB"):
        (path := run.folder / "large.rtf").write_bytes(_rtf_of(size))
        yield tried("An RTF dictionary", "command", size, outcome, _convert, path)
    for depth, outcome in (100, "taken"), (101, "more than 100"), (10**7, "more than 100"):
        inner = b"{" * (depth - 1) + b"a" + b"}" * (depth - 1)
        (path := run.folder / "deep.rtf").write_bytes(_RTF + rb"{\*\cxs KAT}" + inner + b"}")
        yield tried("RTF nesting", "command", depth, outcome, _convert, path)._replace(unit="deep")


def tried(
    what: str, through: str, size: int, outcome: str, attempt: Callable[..., object], *given: object
) -> Row:
    """`outcome` is words that the refusal must have."""
    answers = []

    def try_it() -> None:
        try:
            attempt(*given)
            answers.append("taken")
        except (RefusedError, ConnectionClosed) as refusal:
            answers.append(str(refusal))

    figure = duration(seconds_for(try_it))
    assert re.search(outcome, answers[0]), (what, size, answers)
    return Row(
        what, through, size, "bytes", f"{'taken' if outcome == 'taken' else 'refused'} in {figure}"
    )


def _send(court: Court, size: int) -> None:
    viewer = court.viewer().until(lambda _: True)
    viewer.socket.send(json.dumps({"type": "lines", "request": 1}).ljust(size))
    viewer.until(lambda viewer: "request" in viewer.messages[-1])


def _convert(path: Path) -> None:
    path.with_suffix(".json").unlink(missing_ok=True)
    command = [*CAPPED, *CANTOSTENO, "dictionary", "convert", path, path.with_suffix(".json")]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RefusedError(done.stderr)


def _outlines(count: int):
    strokes = [f"{a}{b}{c}" for a in "STKPWHR" for b in "AOEU" for c in "FRPBLGTSDZ"]
    base = len(strokes)
    return (
        f"{strokes[n % base]}/{strokes[n // base % base]}/{strokes[n // base**2]}"
        for n in range(count)
    )


def _json_of(size: int) -> bytes:
    entries = ",".join(f'"{outline}":"testimony"' for outline in _outlines(size // 26 - 1))
    return f"{{{entries}}}".encode().ljust(size)


def _rtf_of(size: int) -> bytes:
    entries = "".join(f"{{\\*\\cxs {outline}}}testimony\n" for outline in _outlines(size // 30 - 2))
    return (_RTF + entries.encode()).ljust(size - 1, b"\n") + b"}"

"""Many viewers of one hearing, and many hearings on one server."""

import itertools
import multiprocessing
import random
import socket
import time
from contextlib import ExitStack
from functools import partial
from multiprocessing.connection import Connection

from support.live import Court, eventually

from benchmarks.shared.gallery import PATCH, Gallery
from benchmarks.shared.inputs import speech
from benchmarks.shared.timing import Row, Rows, Run, cpu_seconds, delays, spread, without_own_pauses
from cantosteno.devices.emulator import emulated_writer

STROKES, ROUND = 300, 20
STROKES_A_SECOND, SECONDS = 5, 10
# The reporter is last, so their tape line is the last thing sent for each stroke.
COURTROOM = {"public": 3, "counsel": 4, "bench": 1, "editor": 1, "reporter": 1}


def viewers(run: Run) -> Rows:
    """A second server gets the same strokes with one viewer, which gives the cost of the rest."""
    with (
        Court(run.subfolder("crowded")).start() as crowded,
        Court(run.subfolder("empty")).start() as empty,
        Gallery(PATCH) as lone,
    ):
        lone.join(empty, "counsel")
        strokes = speech(run)
        for size in 10, 100, 1000:
            with Gallery(PATCH) as crowd, Gallery(PATCH) as plain:
                crowd.join(crowded, "counsel", count=size)
                raw, orders = _raw_loop(plain, size)
                pids = crowded.process.pid, empty.process.pid, raw.pid
                for gallery in crowd, lone, plain:
                    gallery.settle()
                before, times = [*map(cpu_seconds, pids)], []
                for _ in range((STROKES if size == 1000 else STROKES // 5) // ROUND):
                    some = list(itertools.islice(strokes, ROUND))
                    times += delays(crowded.writer.write, partial(crowd.wait, size), some)
                    delays(empty.writer.write, lone.wait, some, pause=0.01)
                    lengths = [crowd.bytes // crowd.messages] * ROUND
                    delays(orders.send, partial(plain.wait, size), lengths, pause=0.01)
                crowd.read(0)
                ours, alone, theirs = (
                    cpu_seconds(p) - b for p, b in zip(pids, before, strict=True)
                )
                raw.kill()
            row = partial(Row, through="WebSocket", size=size, unit="viewers")
            yield row("A stroke reaches the last viewer", figure=spread(times))
        each, raw_each = (ours - alone) / (crowd.messages - lone.messages), theirs / plain.messages
        yield row(
            "CPU per delivery",
            figure=f"{each * 1e6:.1f} µs, {each / raw_each:.2f} times a raw loop's; "
            f"{ours / crowd.messages / raw_each:.2f} with decoding and syncing counted in",
        )


def _raw_loop(gallery: Gallery, size: int) -> tuple[multiprocessing.Process, Connection]:
    """Another process, which sends a message of each length that it is given to every socket."""

    def serve() -> None:
        sockets = [listener.accept()[0] for _ in range(size)]
        for each in sockets:
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while True:
            message = (b"{" + PATCH).ljust(theirs.recv())
            for each in sockets:
                each.send(message)

    ours, theirs = multiprocessing.Pipe()
    with socket.create_server(("127.0.0.1", 0), backlog=size) as listener:
        process = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
        process.start()
        for _ in range(size):
            gallery.seat(socket.create_connection(listener.getsockname()))
    return process, ours


def hearings(run: Run) -> Rows:
    for what, decoder, sizes in ("", "", (2, 20, 50)), (", `fast`", "fast = true", (5, 50)):
        folder = run.subfolder(sizes[0])
        with (
            Court(folder, None, f"[decoder]\n{decoder}", hearing=False).start() as court,
            Gallery() as gallery,
            ExitStack() as writers,
        ):
            seats = {}
            for size in sizes:
                while len(seats) < size:
                    writer = writers.enter_context(emulated_writer())
                    seats[_courtroom(court, gallery, writer.port)] = writer
                    writer.wait_for_reader()
                start, before = time.perf_counter(), cpu_seconds(court.process.pid)
                times = _sit(run, gallery.settle(), seats, SECONDS if size > 9 else SECONDS // 3)
                load = (cpu_seconds(court.process.pid) - before) / (time.perf_counter() - start)
                yield Row(
                    f"A stroke to 10 viewers, at 5 a second in every hearing{what}",
                    "WebSocket",
                    size,
                    "hearings",
                    f"{spread(times)}, {load:.0%} of a core",
                )


def _courtroom(court: Court, gallery: Gallery, port: str) -> int:
    """Returns the reporter's seat."""
    admin = court.api("admin", hearing="")
    admin.hearing = admin("POST", "/hearings", {})["hearing"]
    admin("PUT", "public", {"on": True})
    admin("PUT", "writer", {"port": port})
    eventually(lambda: admin("GET", "")["status"]["writer"] == "open")
    return [gallery.join(court, role, admin.hearing, n) for role, n in COURTROOM.items()][-1]


def _sit(run: Run, gallery: Gallery, writers: dict, seconds: int) -> list[float]:
    """Each reporter keeps their own uneven time, however far behind the server falls."""
    dice, count = random.Random(0), STROKES_A_SECOND * seconds
    schedule = sorted(
        ((beat + dice.random()) / STROKES_A_SECOND, seat, stroke)
        for index, seat in enumerate(writers)
        for beat, stroke in enumerate(itertools.islice(speech(run, 290 * index), count))
    )
    written: dict[int, list[float]] = {seat: [] for seat in writers}
    with without_own_pauses():
        start = time.perf_counter()
        for due, seat, stroke in schedule:
            while (wait := start + due - time.perf_counter()) > 0:
                gallery.read(wait)
            written[seat].append(time.perf_counter())
            writers[seat].write(stroke)
        gallery.wait(len(schedule))
    return [arrived - written[seat].pop(0) for seat, arrived in gallery.arrivals]

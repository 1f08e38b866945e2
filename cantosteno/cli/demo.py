"""A fictional trial, played from an emulated machine through the real pipeline."""

import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from typing import get_args

from cantosteno.assets import asset
from cantosteno.devices.emulator import emulated_writer
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.roles import Role
from cantosteno.server.config import Config, HearingSection
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.ingest.keyboard_gaps import KEYBOARD
from cantosteno.server.links import EVERY_HEARING, link_url
from cantosteno.server.net.settings import ServerSection
from cantosteno.server.run import serve
from cantosteno.steno import Stroke
from cantosteno.text import read_lines
from cantosteno.writers import WriterSettings

_HEARING = HearingSection(
    name="demo",
    title="示範：不小心駕駛案（虛構）",
    case_number="DEMO 1/2024",
    court="示範法庭",
    domain="traffic",
    names=("鄧啟昌", "禤煒晞"),
    public=True,
    public_delay=10,
)


def run_demo(
    port: int, strokes_per_minute: float, on_ready: Callable[[dict[Role, str]], None]
) -> None:
    """Serve until interrupted. `on_ready` gets a link for each role."""
    pen = StrokeWriter(Theory.load(), Readings.shipped())
    strokes = list(pen.write(read_lines(asset("demo-trial.txt"))))
    machine = emulated_writer()  # It stays plugged in until the process ends.
    with tempfile.TemporaryDirectory(prefix="cantosteno-demo-") as data:
        config = Config(
            ServerSection(port=port, data=data), _HEARING, writer=WriterSettings(machine.port)
        )

        def link_for(registry: HearingRegistry, role: Role) -> str:
            hearing = EVERY_HEARING if role == "admin" else _HEARING.name
            return link_url(config.server.address, hearing, registry.links.create(hearing, role))

        def start(registry: HearingRegistry) -> None:
            on_ready({role: link_for(registry, role) for role in get_args(Role)})
            trial = (
                _giving_way(strokes, registry.open_hearings[_HEARING.name]),
                strokes_per_minute,
            )
            threading.Thread(target=machine.play, args=trial, daemon=True).start()

        serve(config, start)


def _giving_way(strokes: list[Stroke], live: LiveHearing) -> Iterator[Stroke]:
    """The trial waits while a visitor has the keyboard open."""
    for stroke in strokes:
        while any(source.startswith(KEYBOARD) for source in list(live.writers)):
            time.sleep(0.1)
        yield stroke

"""A fictional trial, played from an emulated machine through the real pipeline."""

import tempfile
import threading
from collections.abc import Callable

from cantosteno.assets import asset
from cantosteno.devices.emulator import EmulatedWriter
from cantosteno.devices.serial_link import WriterSettings
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.server.access import Grant, Links, viewer_url
from cantosteno.server.config import Config, HearingSection, ServerSection
from cantosteno.server.run import serve
from cantosteno.text import read_lines

_HEARING = HearingSection(
    name="demo",
    title="示範：不小心駕駛案（虛構）",
    domain="traffic",
    names=["鄧啟昌", "禤煒晞"],
)


def run_demo(port: int, strokes_per_minute: float, on_ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `on_ready` gets the viewer's address."""
    pen = StrokeWriter(Theory.load(), Readings.shipped())
    strokes = list(pen.write(read_lines(asset("demo-trial.txt"))))
    machine = EmulatedWriter()  # It stays plugged in until the process ends.
    with tempfile.TemporaryDirectory(prefix="cantosteno-demo-") as data:
        config = Config(
            ServerSection(port=port, data=data), _HEARING, writer=WriterSettings(machine.port)
        )

        def start(bound_port: int) -> None:
            token = Links(config.data).create(Grant(_HEARING.name, "editor"))
            on_ready(viewer_url(config.server.host, bound_port, token))
            threading.Thread(
                target=machine.play, args=(strokes, strokes_per_minute), daemon=True
            ).start()

        serve(config, start)

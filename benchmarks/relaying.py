"""The public's feed, through the broker and a relay. It needs mosquitto."""

import itertools
import shutil
import time
from functools import partial

from support.live import Court
from support.relays import Relay
from support.remote import Mosquitto

from benchmarks.shared.gallery import PATCH, Gallery, connect
from benchmarks.shared.inputs import speech
from benchmarks.shared.timing import Row, Rows, Run, delays, spread

_EDITS = 100


def relayed_viewers(run: Run) -> Rows:
    """An edit is timed, since the public sees a stroke only once its text has settled."""
    mosquitto = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
    settings = "[decoder]\nsettle_seconds = 0.1\n[hearing]\npublic = true\nrelayed = true\n"
    with (
        Mosquitto(run.folder, mosquitto).start() as broker,
        Court(run.folder, extra=broker.section + settings).start() as court,
        Relay(run.folder / "relay", broker, court).start() as relay,
    ):
        token, editor = court.token("public"), court.api("editor")
        court.writer.play(itertools.islice(speech(run), 20), per_minute=60_000)
        time.sleep(1)
        place = editor("GET", "lines")["lines"][-1]["tokens"][-1]["id"]
        edit = {"first": place, "last": place, "seen": 2**40}
        wordings = ({**edit, "text": text} for text in itertools.cycle("甲乙"))
        for size in 10, 100, 1000:
            with Gallery(PATCH) as gallery:
                for _ in range(size):
                    gallery.seat(connect(relay.port, token))
                time.sleep(1)
                wait = partial(gallery.settle().wait, size)
                times = delays(
                    partial(editor, "POST", "edits"), wait, itertools.islice(wordings, _EDITS)
                )
            yield Row(
                "An edit reaches the last viewer", "MQTT relay", size, "viewers", spread(times)
            )

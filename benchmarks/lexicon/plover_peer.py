"""Run by a Python that has Plover, which is only ever a peer. It uses nothing of this project's.

`load FILE` prints the seconds that loading takes. `export FILE` saves Plover's own dictionary in
that file's format. `write` reads a run of strokes a line, and prints each one's text as JSON.
"""

import json
import sys
import time

from plover import system
from plover.dictionary.base import create_dictionary, load_dictionary
from plover.formatting import Formatter
from plover.registry import registry
from plover.steno import Stroke
from plover.steno_dictionary import StenoDictionaryCollection
from plover.translation import Translator

MAIN = "asset:plover:assets/main.json"


class Screen:
    text = ""

    def send_string(self, text: str) -> None:
        self.text += text

    def send_backspaces(self, count: int) -> None:
        self.text = self.text[: len(self.text) - count]


def write() -> None:
    dictionaries = StenoDictionaryCollection([load_dictionary(MAIN)])
    for line in sys.stdin:
        screen, formatter, translator = Screen(), Formatter(), Translator()
        formatter.set_output(screen)
        formatter.start_attached = True
        translator.set_min_undo_length(100)
        translator.set_dictionary(dictionaries)
        translator.add_listener(formatter.format)
        for stroke in line.strip().split("/"):
            translator.translate(Stroke(stroke))
        print(json.dumps(screen.text))


def load(path: str) -> None:
    start = time.perf_counter()
    load_dictionary(path)
    print(time.perf_counter() - start)


def export(path: str) -> None:
    copy = create_dictionary(path, threaded_save=False)
    copy.update(load_dictionary(MAIN))
    copy.save()


if __name__ == "__main__":
    registry.update()
    system.setup("English Stenotype")
    globals()[sys.argv[1]](*sys.argv[2:])

"""Reads the news, meetings and dialogue that give the model its rarer words."""

import re
from pathlib import Path
from typing import NamedTuple

from cantosteno.text import han_only, read_lines
from cantosteno.training.chinese.reserved import ReservedText

FILES = {
    "voa": "voa_news.simp.txt.xz",
    "meetings": "taiwan_meetings.trad.txt.xz",
    "wikipedia": "wikipedia_sample.simp.txt.xz",
    "dialogue": "kdconv.simp.txt",
    "translated": "ntrex_news.trad.txt",
}
_SENTENCE = re.compile("[^。！？]+[。！？]*[」』”’）]*")
_BLOCK = 100  # Neighbouring sentences share words, so they are held out together.
_HELD_OUT_EVERY = 25  # blocks


class Prose(NamedTuple):
    """Distinct sentences by source. None overlaps the reserved text."""

    training: dict[str, list[str]]
    held_out: dict[str, list[str]]

    @classmethod
    def read(cls, data: Path, reserved: ReservedText) -> "Prose":
        prose = cls({}, {})
        for name, file in FILES.items():
            lines = ("".join(line.split()) for line in read_lines(data / "chinese/clean" / file))
            sentences = dict.fromkeys(s for line in lines for s in _SENTENCE.findall(line))
            prose.training[name], prose.held_out[name] = [], []
            for number, sentence in enumerate(sentences):
                if len(han_only(sentence)) > 0.7 * len(sentence) and not reserved.overlaps(
                    sentence
                ):
                    is_held_out = (number // _BLOCK + 1) % _HELD_OUT_EVERY == 0
                    (prose.held_out if is_held_out else prose.training)[name].append(sentence)
        return prose

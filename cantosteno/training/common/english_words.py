"""Builds the list that decides English spellings, from SCOWL's lists."""

import lzma
import re
from pathlib import Path

from cantosteno.errors import CantostenoError

_RAREST_LEVEL = 70
# Each list, and what is added to its levels. A British variant loses to the usual spelling.
_LISTS = {"english": 0, "british": 0, "british_z": 1, "british_variant_1": 25}


def english_word_list(scowl: Path) -> bytes:
    """As `lexicon/english/spelling.py` reads it."""
    levels = dict[str, int]()
    for name, handicap in _LISTS.items():
        if not (paths := sorted(scowl.glob(f"{name}-words.[0-9][0-9]"))):
            raise CantostenoError(f"{scowl} has no {name}-words lists")
        for path in paths:
            if (level := int(path.suffix[1:])) <= _RAREST_LEVEL:
                for word in re.findall(rb"^[a-z]+$", path.read_bytes(), re.MULTILINE):
                    levels[word.decode()] = min(level + handicap, levels.get(word.decode(), 99))
    return lzma.compress("".join(f"{w} {level}\n" for w, level in sorted(levels.items())).encode())

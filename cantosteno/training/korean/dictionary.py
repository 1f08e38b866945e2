"""Reads nouns and names from mecab-ko-dic's compiled dictionary, `sys.dic`."""

import re
from pathlib import Path
from typing import NamedTuple

from cantosteno.errors import CantostenoError

# An entry's features: part of speech, class, whether it ends in a consonant, and the word.
_ENTRY = re.compile(r"\0(NN[GP]|MAG|XR),([^,\0]*),[TF],([가-힣]{2,}),")


class Dictionary(NamedTuple):
    nouns: list[str]  # with adverbs and roots, and without the names of people
    people: list[str]
    places: list[str]


def read_dictionary(path: Path) -> Dictionary:
    entries = sorted(set(_ENTRY.findall(path.read_bytes().decode(errors="ignore"))))
    if not entries:
        raise CantostenoError(f"{path} is not mecab-ko-dic's sys.dic: it has no Korean nouns")
    return Dictionary(
        [word for _, kind, word in entries if kind != "인명"],
        [word for _, kind, word in entries if kind == "인명"],
        [word for _, kind, word in entries if kind == "지명"],
    )

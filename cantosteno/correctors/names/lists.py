"""Known places, and how often each character has each part in a name."""

import lzma
from pathlib import Path
from typing import Literal

import msgspec

LISTS = "lists.json.xz"
_KINDS_OF_PLACE = "县市区镇乡村邨街路"

# A place's stem is all but its ending, and an ending is one or two characters.
Part = Literal["surname", "given", "foreign", "stem", "ending"]


class NameLists(msgspec.Struct, frozen=True):
    """Everything is in the form that `comparable` gives, so that it serves both scripts."""

    places: frozenset[str]
    counts: dict[Part, dict[str, int]]

    def has_place(self, name: str) -> bool:
        """Two characters may be a place's name by chance, so they need an ending such as 縣."""
        is_extended = name[:-1] in self.places and name[-1] in _KINDS_OF_PLACE
        return len(name) > 2 and (name in self.places or is_extended)

    @staticmethod
    def load(folder: Path) -> "NameLists":
        return msgspec.json.decode(lzma.decompress((folder / LISTS).read_bytes()), type=NameLists)

    def save(self, folder: Path) -> None:
        (folder / LISTS).write_bytes(lzma.compress(msgspec.json.encode(self, order="sorted")))

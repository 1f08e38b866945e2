"""Cuts the pages' font from Noto Sans CJK HK: every character of the lexicon that it has."""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.readings import Readings

_FAMILY = "Noto Sans CJK HK"
_OTHER_BLOCKS = [
    (0x20, 0x17F),
    (0x2010, 0x206F),
    (0x2460, 0x24FF),
    (0x25A0, 0x25FF),
    (0x3000, 0x303F),
    (0xFE30, 0xFE6F),
    (0xFF00, 0xFF65),
]


def cut_font(collection: Path, readings: Readings, output: Path) -> None:
    faces = [
        face for face in TTCollection(collection).fonts if face["name"].getDebugName(1) == _FAMILY
    ]
    if not faces:
        raise CantostenoError(f"{collection} has no {_FAMILY}")
    codes = {ord(r.character) for syllable in readings.syllables for r in readings.of(syllable)}
    codes.update(code for first, last in _OTHER_BLOCKS for code in range(first, last + 1))
    # Without layout features, other regions' forms of each character are left behind.
    cutter = subset.Subsetter(
        subset.Options(
            layout_features=["kern", "ccmp"], hinting=False, desubroutinize=True, name_IDs=["*"]
        )
    )
    cutter.populate(unicodes=codes)
    cutter.subset(faces[0])
    faces[0].flavor = "woff2"
    faces[0].save(output)

"""Cuts the pages' font from Noto Sans CJK HK: the lexicon's and Big5-HKSCS's characters."""

from itertools import product
from pathlib import Path

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.woff2 import WOFF2FlavorData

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
    pairs = (bytes(pair) for pair in product(range(0x87, 0xFF), range(0x40, 0xFF)))
    codes.update(ord(c) for pair in pairs for c in pair.decode("big5hkscs", "ignore"))
    # Without layout features, other regions' forms of each character are left behind.
    cutter = subset.Subsetter(
        subset.Options(
            layout_features=["kern", "ccmp"], hinting=False, desubroutinize=True, name_IDs=["*"]
        )
    )
    cutter.populate(unicodes=codes)
    cutter.subset(faces[0])
    _to_truetype(faces[0])
    faces[0].flavor = "woff2"
    # Undoing WOFF2's packing of the outlines would add twenty seconds to every PDF.
    faces[0].flavorData = WOFF2FlavorData(transformedTables=[])
    faces[0].save(output)


def _to_truetype(font: TTFont) -> None:
    """Convert the outlines, since some PDF readers cannot extract text from CID-keyed ones."""
    outlines, glyphs = font.getGlyphSet(), {}
    for name in font.getGlyphOrder():
        pen = TTGlyphPen(None)
        outlines[name].draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
        glyphs[name] = pen.glyph()
    del font["CFF "], font["VORG"]
    font.sfntVersion = "\0\1\0\0"
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupMaxp()
    font["hmtx"].metrics = {
        n: (font["hmtx"][n][0], getattr(g, "xMin", 0)) for n, g in glyphs.items()
    }

"""Names the format of a file that cannot be read, and says what to do about it."""

import re
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from cantosteno.errors import CantostenoError

_SAVE = "save its text as .docx, PDF, RTF or plain text"
_UNPACK = "unpack it, and give the files in it"
_EXPORT = "export it as RTF"
_RECOGNISE = "run it through text recognition (OCR) first"
_OTHER = "wrong-encoding"  # On a page, its words list the formats that can be read.

# How a file starts, with what it is and the code of its refusal.
_SIGNATURES = {
    rb"\xff\xd8\xff|\x89PNG|II\*\0|MM\0\*|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|mif|avi)": (
        f"a picture, with no text: {_RECOGNISE}",
        "no-text",
    ),
    rb"RIFF....(?:WAVE|AVI )|ID3[\2-\4]|OggS\0|fLaC|\x1aE\xdf\xa3|\0\0..ftyp": (
        "a recording: give its transcript",
        _OTHER,
    ),
    rb"\xffWPC": (f"a WordPerfect file: {_SAVE}", _OTHER),
    rb"\x1f\x8b": (f"a gzip archive: {_UNPACK}", _OTHER),
    rb"\xfd7zXZ": (f"an xz archive: {_UNPACK}", _OTHER),
    rb"7z\xbc\xaf": (f"a 7-Zip archive: {_UNPACK}", _OTHER),
    rb"Rar!\x1a": (f"a RAR archive: {_UNPACK}", _OTHER),
    rb"(?i:<!doctype html|<html|mime-version:)": (f"HTML, or a saved e-mail: {_SAVE}", _OTHER),
    rb"<\?xml": (f"XML: {_SAVE}", _OTHER),
    rb'(?:\[\s*)?\{\s*"': (f"JSON: {_SAVE}", _OTHER),
}
# Office programs save a ZIP archive, which the names of its parts tell apart.
_PARTS = {
    "xl/": "an Excel workbook",
    "ppt/": "a PowerPoint file",
    "content.xml": "an OpenDocument file",
    "Index/": "a Pages file",
    "META-INF/container.xml": "an EPUB book",
}
# These formats are not published, so only the name tells.
_SUFFIXES = {".sgngl": "Case CATalyst", ".sgstn": "Case CATalyst", ".ecl": "Eclipse"}


def check_format(path: Path, start: bytes) -> None:
    """`start` is the file's first bytes, after any byte-order mark and white space."""
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise CantostenoError(
            f"{path} is an old Word file, or has a password: save it as .docx with no password",
            code="old-word",
        )
    for signature, (what, code) in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            raise CantostenoError(f"{path} is {what}", code=code)
    if start.startswith(b"PK\3\4") and (what := _other_than_word(path)):
        raise CantostenoError(f"{path} is {what}", code=_OTHER)
    if program := _SUFFIXES.get(path.suffix.lower()):
        raise CantostenoError(f"{path} is in {program}'s own format: {_EXPORT}", code=_OTHER)


def _other_than_word(path: Path) -> str:
    try:
        with ZipFile(path) as archive:
            names = archive.namelist()
    except BadZipFile:
        return ""  # The reader of Word files says that it is damaged.
    if any(name.startswith("word/") for name in names):
        return ""
    kinds = (kind for part, kind in _PARTS.items() if any(n.startswith(part) for n in names))
    return next((f"{kind}: {_SAVE}" for kind in kinds), f"a ZIP archive: {_UNPACK}")

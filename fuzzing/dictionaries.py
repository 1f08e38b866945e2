"""RTF and JSON dictionaries. One is refused in words, or can be used and saved again."""

import tempfile
from pathlib import Path

import atheris
from running import fuzz

with atheris.instrument_imports(include=["cantosteno"]):
    from cantosteno.errors import CantostenoError
    from cantosteno.lexicon.dictionaries.dictionary import Shards, load_dictionary, save_dictionary
    from cantosteno.lexicon.dictionaries.operators import pieces_of
    from cantosteno.lexicon.layout import STANDARD_LAYOUT

SEEDS = [
    rb"{\rtf1\ansicpg950{\fonttbl{\f1\fcharset134 A;}}{\*\cxs TPAT}\'aa\'6b\f1\'b7\'a8}",
    rb"{\rtf1\uc2{\*\cxs KAT/-S}\u-10144??\u-8478??{\*\cxs S}\cxds ing{\cxp. }\cxfc\par\~\{\}}",
    rb"{\rtf1{\*\cxs A}{\cxfing a}{\cxstit ab}{\*\cxplovermeta ^~|x}}",
    rb"{\rtf1{\*\cxs O}{\cxconf a}{\info b}{\*\cxs E}caf\'e9\tab\line}",
    "{\\rtf1\\ansicpg950{\\*\\cxs H}許功}".encode("big5"),
    '{"TPAT": "法", "kat/15": "{^ing}{.}{-|}{&a}", "S": "{#Return}", "T": 1}'.encode(),
    rb'{"K": "\ud860\udee2 \\{", "1-9/-": "{^~|a^}{>}{<}{}", "K": "=undo"}',
]
FOLDER = tempfile.TemporaryDirectory(prefix="cantosteno-fuzzing-")


def check(data: bytes) -> None:
    path = Path(FOLDER.name, "given.rtf" if b"\\rtf" in data else "given.json")
    path.write_bytes(data)
    try:
        dictionary = load_dictionary(path, STANDARD_LAYOUT)
    except CantostenoError as error:
        str(error).encode()
        return
    "".join(map(str, dictionary.problems)).encode()
    for outline, translation in dictionary.entries.items():
        pieces_of(translation)
        assert outline == "/".join(str(STANDARD_LAYOUT.parse(s)) for s in outline.split("/"))
    if dictionary.entries:
        assert len(Shards(dictionary.entries)) == len(dictionary.entries)
        copy = Path(FOLDER.name, "copy.rtf")
        save_dictionary(dictionary.entries, copy)
        assert load_dictionary(copy, STANDARD_LAYOUT).is_whole


fuzz(check, SEEDS)

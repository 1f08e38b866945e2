"""The Korean training text, by how far its spacing can be trusted."""

import re
import unicodedata
from pathlib import Path
from textwrap import wrap

from cantosteno.text import read_lines
from cantosteno.training.common.pairs import read_pairs

KoreanMaterial = dict[str, list[str]]

FILES = {
    "dialogue": ["clean/by-sa/krdict_dialogue.txt.xz"],
    "sentences": ["clean/by-sa/krdict_sentences.txt.xz"],
    "phrases": ["clean/by-sa/krdict_phrases.txt.xz", "clean/by-sa/krdict_definitions.txt.xz"],
    "prose": [
        "clean/by-sa/klue_dev.txt",
        "clean/by-sa/kornli_korsts.txt",
        "clean/permissive/tatoeba.txt",
    ],
    "manuals": ["clean/permissive/rust_book.txt"],
    "speech": ["clean/by-sa/3i4k.txt", "clean/by-sa/stylekqc.txt", "clean/permissive/chatbot.txt"],
    "reviews": ["noisy/reviews_unlabelled.txt.xz"],
}
EDITED = "dialogue", "sentences", "phrases"
UNEDITED = "reviews", "speech"
_LONGEST = 150


def read_material(data: Path) -> KoreanMaterial:
    """Less any line that differs from an evaluation line only in spaces and punctuation."""
    korean = data / "korean"
    reserved = {
        _bare(text)
        for path in [*korean.glob("dev/*.tsv"), *korean.glob("test/*.tsv")]
        for pair in read_pairs(path)
        for text in pair
    }
    return {
        name: [
            piece
            for line in dict.fromkeys(line for file in files for line in read_lines(korean / file))
            if _bare(line) not in reserved
            for piece in wrap(" ".join(unicodedata.normalize("NFC", line).split()), _LONGEST)
            if len(piece) > 1
        ]
        for name, files in FILES.items()
    }


def _bare(text: str) -> str:
    return re.sub(r"\W", "", text)

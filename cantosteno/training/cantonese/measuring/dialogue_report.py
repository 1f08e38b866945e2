"""Measures a theory on plain dialogue, where punctuation and speakers cost strokes too."""

import re
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from cantosteno.decoders.domain import Domains
from cantosteno.errors import CantostenoError
from cantosteno.hearing.offline import replay, unstored_hearing
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.settings import Settings
from cantosteno.text import fold_variants, han_only, read_lines

_SOUNDS = re.compile(r"\t[^\t]*[a-z]")


def read_dialogues(files: Sequence[Path], encoding: str) -> list[list[str]]:
    """Each file's lines, or nothing for evaluation sets, which have Jyutping after a TAB."""
    texts = [[*read_lines(file, encoding)] for file in files]
    are_sets = {any(map(_SOUNDS.search, lines)) for lines in texts}
    if len(are_sets) > 1:
        raise CantostenoError("give either evaluation sets or plain dialogues, and not both")
    return [] if True in are_sets else texts


def dialogue_report(lines: Sequence[str], domains: Domains, theory: Theory) -> dict[str, float]:
    """Each line is a paragraph, as in 問：你喺邊度？ Only spoken Chinese characters are counted."""
    respell, readings = domains.model.style.respell, domains.model.readings
    lines = [*map(respell, lines)]
    pen = StrokeWriter(theory, readings)
    said = fold_variants(han_only("".join(pen.split_speaker(line)[1] for line in lines)))
    if not said:
        raise CantostenoError("a dialogue has no Chinese speech to measure")
    rows = {}
    for label, shortcuts in ("sounds alone", False), ("with briefs and codes", True):
        strokes = [*StrokeWriter(theory, readings, shortcuts=shortcuts).write(lines)]
        hearing = unstored_hearing(domains, theory, Settings())
        replay(hearing, ((0, stroke) for stroke in strokes))
        written = fold_variants(han_only("".join(token.text for token in hearing.transcript)))
        title = f"strokes for 100 characters with punctuation and speakers, {label}"
        rows[title] = len(strokes) / len(said)
        rows[f"live accuracy, {label}"] = 1 - Levenshtein.distance(said, written) / len(said)
    return rows

"""Writes an evaluation set in strokes, and takes them through a hearing as a live writer would."""

from collections.abc import Sequence

from cantosteno.decoders.domain import Domains
from cantosteno.hearing.offline import replay, unstored_hearing
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.settings import Settings
from cantosteno.text import han_only
from cantosteno.training.cantonese.evaluation import EvaluationLine, accuracy


def writing_report(
    lines: Sequence[EvaluationLine], domains: Domains, theory: Theory
) -> dict[str, float]:
    rows = {}
    for label, shortcuts in ("sounds alone", False), ("with briefs and codes", True):
        pen = StrokeWriter(theory, domains.model.readings, shortcuts=shortcuts)
        hearing = unstored_hearing(domains, theory, Settings())
        ends, strokes = [], 0
        for line in lines:
            said = [(t.answer, t.given) if t.answer else (t.given[0], "") for t in line]
            outlines = pen.spell(said)
            strokes += sum(max(1, len(o.strokes)) for o in outlines if han_only(o.text))
            replay(hearing, ((0, stroke) for outline in outlines for stroke in outline.strokes))
            ends.append(hearing.transcript.written_through)
        texts = [
            "".join(token.text for token in hearing.transcript.tokens.between(start, end))
            for start, end in zip([0, *ends], ends, strict=False)
        ]
        characters = sum(bool(token.answer) for line in lines for token in line)
        rows[f"strokes for 100 characters, {label}"] = strokes / characters
        rows[f"live accuracy, {label}"] = accuracy(lines, texts)
    return rows

"""Writes an evaluation set in strokes, and takes them through a hearing as a live writer would."""

from collections import deque
from collections.abc import Sequence

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.papers.study import Study
from cantosteno.hearing.commands.editing import Selection, TypeOver
from cantosteno.hearing.core import Action, Hearing
from cantosteno.hearing.offline import replay, unstored_hearing
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.events import Origin
from cantosteno.record.settings import Settings
from cantosteno.record.tokens import Token
from cantosteno.text import fold_variants, han_only, is_han
from cantosteno.training.cantonese.evaluation import EvaluationLine, accuracy

_EDITOR_LAG = 40  # characters


def writing_report(
    lines: Sequence[EvaluationLine],
    domains: Domains,
    theory: Theory,
    papers: Study | None = None,
    has_editor: bool = False,
) -> dict[str, float]:
    rows, answers = {}, [token.answer for line in lines for token in line if token.answer]
    for label, shortcuts in ("sounds alone", False), ("with briefs and codes", True):
        pen = StrokeWriter(theory, domains.model.readings, shortcuts=shortcuts)
        hearing = unstored_hearing(domains, theory, Settings())
        if papers:
            hearing.lessons.papers.use_at_once(papers)
        checker, strokes = _Checker(hearing, has_editor), 0
        for number, line in enumerate(lines):
            said = [(t.answer, t.given) if t.answer else (t.given[0], "") for t in line]
            for outline in pen.spell(said):
                strokes += max(1, len(outline.strokes)) * bool(han_only(outline.text))
                replay(hearing, ((0, stroke) for stroke in outline.strokes))
                checker.follow(number, han_only(outline.text))
        hearing.settle(0)
        checker.check(0)
        texts = ["" for _ in lines]
        for number, token, _ in checker.seen:
            texts[number] += token.text
        flags = [bool(token.flags) for _, token, _ in checker.seen]
        caught = [bool(token.flags) for _, token, right in checker.seen if _differs(token, right)]
        rows[f"strokes for 100 characters, {label}"] = strokes / len(answers)
        rows[f"live accuracy, {label}"] = accuracy(lines, texts)
        rows[f"characters flagged, {label}"] = sum(flags) / len(answers)
        rows[f"errors flagged, {label}"] = sum(caught) / max(1, len(caught))
    return rows


class _Checker:
    """Reads some way behind the reporter, noting what viewers saw before any correction."""

    def __init__(self, hearing: Hearing, corrects: bool) -> None:
        self._hearing, self._corrects, self._through = hearing, corrects, 0
        self._waiting = deque[tuple[int, int, str]]()  # a line, a token's id, and the right text
        self.seen: list[tuple[int, Token, str]] = []

    def follow(self, line: int, right: str) -> None:
        """Call after each outline, with the characters that it was meant to write."""
        transcript = self._hearing.transcript
        written = [t.id for t in transcript.tokens.between(self._through + 1) if is_han(t.text)]
        self._waiting += ((line, *pair) for pair in zip(written, right, strict=False))
        self._through = transcript.written_through
        self.check(_EDITOR_LAG)

    def check(self, lag: int) -> None:
        hearing = self._hearing
        while len(self._waiting) > lag:
            line, token_id, right = self._waiting.popleft()
            self.seen.append((line, token := hearing.transcript.tokens[token_id], right))
            if self._corrects and _differs(token, right):
                action = Action(Origin("editor", str(token_id), 1), "editor", "editor", 0)
                hearing.execute(action, TypeOver(Selection(token_id, token_id), right))


def _differs(token: Token, right: str) -> bool:
    return fold_variants(token.text) != fold_variants(right)

"""A corrector whose proposals a test chooses, so that the guards can be tried alone."""

from cantosteno.correctors.edits import applied
from cantosteno.correctors.respelling import Respeller


class Meddler(Respeller):
    """It is sure of these changes wherever it can make them, so only a guard stops one."""

    least_confidence = 0.5

    def __init__(self, changes):
        self._changes = dict(changes.split())

    def propose(self, lines, scripts, fixed):
        return [
            [(at, [(self._changes[c], 0.9)]) for at, c in enumerate(line) if c in self._changes]
            for line in lines
        ]


def corrected(corrector, text, terms=()):
    [correction] = corrector.correct([text], terms)
    assert applied(text, correction.edits) == correction.text
    listed = correction.edits + correction.unapplied
    assert all(text[edit.start : edit.end] == edit.original for edit in listed)
    assert len({edit.start for edit in listed}) == len(listed)
    return correction.text

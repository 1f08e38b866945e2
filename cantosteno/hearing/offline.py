"""Runs a file of strokes through a hearing that is never stored."""

from collections.abc import Iterable

from cantosteno.decoders.domain import Domains
from cantosteno.hearing.core import Batch, Hearing, Received
from cantosteno.hearing.settings import checked
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record.settings import Settings
from cantosteno.record.state.history import History
from cantosteno.steno import Stroke


def unstored_hearing(
    domains: Domains, theory: Theory, settings: Settings, style: HouseStyle | None = None
) -> Hearing:
    settings = checked(settings, theory, domains)
    hearing = Hearing(History(), domains, theory, style)
    hearing.start("transcript", settings, 0)
    return hearing


def replay(hearing: Hearing, strokes: Iterable[tuple[int, Stroke]]) -> None:
    """`strokes` are with their times."""
    for time, stroke in strokes:
        received = Received("", hearing.history.event_count + 1, stroke)
        hearing.ingest(Batch(hearing.transcript.hearing, "file", [received]), time)
        hearing.look_again(time)

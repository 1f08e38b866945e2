"""Says when a weak chord should be practised again, by FSRS. The learner's page keeps the cards."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from fsrs import Card, Rating, Scheduler, State
from msgspec import Meta, Struct

Recall = Literal["again", "hard", "good"]
Moment = Annotated[int, Meta(ge=0, le=10**13)]  # milliseconds since 1970

_SCHEDULER = Scheduler(maximum_interval=365, enable_fuzzing=False)
_EPOCH, _MILLISECOND = datetime.fromtimestamp(0, UTC), timedelta(milliseconds=1)


class ChordCard(Struct, frozen=True):
    state: State
    step: Annotated[int, Meta(ge=0, le=10)] | None
    stability: Annotated[float, Meta(ge=0.001, le=1e6)]
    difficulty: Annotated[float, Meta(ge=1, le=10)]
    due: Moment
    reviewed: Moment


class ChordAttempt(Struct, frozen=True):
    steno: Annotated[str, Meta(max_length=60)]
    recall: Recall
    time: Moment


def schedule(attempts: list[ChordAttempt], cards: dict[str, ChordCard]) -> dict[str, ChordCard]:
    """The cards of the chords that were attempted, as they now stand."""
    updated: dict[str, ChordCard] = {}
    for attempt in attempts:
        before = updated.get(attempt.steno) or cards.get(attempt.steno)
        time = max(attempt.time, before.reviewed if before else 0)  # Another clock may be ahead.
        card, _ = _SCHEDULER.review_card(
            _restored(before) if before else Card(0),
            Rating[attempt.recall.title()],
            _EPOCH + time * _MILLISECOND,
        )
        assert card.stability and card.difficulty  # noqa: PT018
        due = (card.due - _EPOCH) // _MILLISECOND
        updated[attempt.steno] = ChordCard(
            card.state, card.step, card.stability, card.difficulty, due, time
        )
    return updated


def _restored(card: ChordCard) -> Card:
    step = None if card.state == State.Review else card.step or 0
    due, reviewed = (_EPOCH + time * _MILLISECOND for time in (card.due, card.reviewed))
    return Card(0, card.state, step, card.stability, card.difficulty, due, reviewed)

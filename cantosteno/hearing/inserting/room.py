"""Finds ids for text that is inserted among other text."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice, takewhile

from msgspec.structs import replace

from cantosteno.errors import CantostenoError
from cantosteno.hearing.draft import Draft
from cantosteno.record.events import EdgesMoved
from cantosteno.record.state.transcript import Transcript, is_written
from cantosteno.record.tokens import ID_STEP, Token, with_insertions

_PARAGRAPH_STEPS = 8  # before each new paragraph, so that another can go there
_LONGEST_RUN = 10_000  # tokens that are counted, since a longer run is spaced no more tightly


class NoRoomError(CantostenoError):
    def __init__(self) -> None:
        super().__init__(
            "no more text can be inserted after that character: try the next one", code="no-room"
        )


class Room:
    """The free ids between two others, in order."""

    def __init__(
        self, transcript: Transcript, after: int, before: int, used: Iterable[int]
    ) -> None:
        marks, self._start = transcript.marks, after + 1
        kept = (marks.between(mark, self._start, before) for mark in ("retracted", "given up"))
        taken = sorted(set(used).union(*kept))
        self._free_below = [each - self._start - index for index, each in enumerate(taken)]
        self._count = before - self._start - len(taken)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> int:
        index = range(self._count)[index]
        return self._start + index + bisect_right(self._free_below, index)


def _room_after(draft: Draft, token: Token) -> Room:
    """Up to the next text, and under the same seals."""
    last = with_insertions(token.id)
    edges = draft.transcript.restrictions.edges_after(token.id, last)
    end, passed = min([last + 1, *edges]), [token.id]
    while (following := draft.after(passed[-1])) and following.id < end:
        if is_written(following) or following.strokes:
            end = following.id
            break
        passed.append(following.id)  # What has been deleted keeps its id, for an undo.
    return Room(draft.transcript, token.id, end, passed[1:])


def placed_after(draft: Draft, token: Token, tokens: Sequence[Token]) -> list[Token]:
    """The tokens with ids, spaced so that more text can go among and around them.

    If too few ids are free, the draft notes how many were wanted.
    """
    if len(room := _room_after(draft, token)) < len(tokens):
        draft.crowded[token.id] = len(tokens)
        raise NoRoomError
    if not tokens:
        return []
    # An empty last token opens the text that follows, and so stays by it.
    has_opener = len(tokens) > 1 and not tokens[-1].text
    size = len(room) - has_opener * (1 + (len(room) - len(tokens)) // 16)
    beside = _run_beside(draft.transcript, room)
    places = [*_spaced(tokens[: len(tokens) - has_opener], size, *beside), size]
    return [replace(token, id=room[at]) for token, at in zip(tokens, places, strict=False)]


def last_edge(transcript: Transcript, after: int, token: Token, word: Token) -> int:
    """The id from which text is under the token's restrictions and the word's, or else `after`."""
    restrictions = transcript.restrictions
    edges = restrictions.edges_after(after, token.id)
    return max(after, restrictions.latest_start_over(word.id), *edges)


def placed_before(draft: Draft, token: Token, word: Token, tokens: Sequence[Token]) -> list[Token]:
    """As `placed_after`, but under the seals of the token, and of the first word that it labels.

    If an edge is in the way, the draft notes where it should be.
    """
    transcript, stroke = draft.transcript, (token.id - 1) // ID_STEP * ID_STEP
    retracted = transcript.marks.between("retracted", stroke, token.id)
    taken = max([stroke, *retracted, *(each.id for each in transcript.before(token.id, 1))])
    edge = last_edge(transcript, taken, token, word)
    if edge < token.id and len(Room(transcript, edge, token.id, ())) >= len(tokens):
        return placed_after(draft, replace(token, id=edge), tokens)
    free = Room(transcript, taken, token.id, ())
    if (spare := len(free) - len(tokens) - 1) < 0:
        draft.crowded[taken] = len(tokens) + 1
    else:  # Half of what is spare stays with the text before the edge.
        draft.edges_in_the_way.append(EdgesMoved(free[spare // 2], token.id, max(token.id, edge)))
    raise NoRoomError


def _spaced(tokens: Sequence[Token], size: int, run: list[int], is_backwards: bool) -> list[int]:
    """People go on where they last inserted, so the longer they have, the less each one takes."""
    count = len(tokens)
    least = 2 if size > len(run) + 4 * count else 1
    step = max(least, size // (8 * len(run) + 3 * count + 256))
    paragraphs = sum(token.speaker is not None for token in tokens)
    margin = min(_PARAGRAPH_STEPS * step, (size - step * count) // (4 * paragraphs + 4))
    offsets = [*accumulate(step + margin * (token.speaker is not None) for token in tokens)]
    spare = max(0, size - offsets[-1] - (step - 1) - margin * bool(paragraphs))
    behind = spare // (2 * (len(set(run)) + 1) ** 2)
    start = spare - behind if is_backwards else behind
    return [start + offset - 1 for offset in offsets]


def _run_beside(transcript: Transcript, room: Room) -> tuple[list[int], bool]:
    """The edit that inserted each word on one side since the other side was written.

    It also says whether that side is the later one.
    """
    tokens, edits, stroke = transcript.tokens, transcript.edits, room[0] - room[0] % ID_STEP

    def inserted_by(side: Iterable[Token]) -> Iterator[int]:
        words = (token.id for token in islice(side, _LONGEST_RUN) if token.text)
        near = takewhile(range(stroke + 1, stroke + ID_STEP).__contains__, words)
        return (edits.get(token_id, (0,))[0] for token_id in near)

    left, right = inserted_by(tokens.backwards(room[0])), inserted_by(tokens.between(room[-1]))
    before, after = next(left, 0), next(right, 0)
    if before == after:
        return [], False
    rest = takewhile(min(before, after).__lt__, right if after > before else left)
    return [max(before, after), *rest], after > before

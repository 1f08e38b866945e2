"""Finds ids for text that is inserted among other text.

No token is ever moved to make room, since seals, notes, selections and certified revisions all
know words by their ids. Where ids are scarce, a token takes several characters instead.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise, takewhile

from msgspec.structs import replace

from cantosteno.errors import CantostenoError
from cantosteno.hearing.draft import Draft
from cantosteno.record.events import ID_STEP, Hold, Token, with_insertions
from cantosteno.record.state.restrictions import Seal
from cantosteno.record.state.transcript import Transcript, is_written

_LONG_TOKEN = 10  # characters. No line breaks within a token, so a longer one is a last resort.
_PARAGRAPH_STEPS = 8  # before each new paragraph, so that another can go there
_LONGEST_RUN = 10_000  # tokens that are counted, since a longer run is spaced no more tightly


def room_after(draft: Draft, token: Token) -> Sequence[int]:
    """The free ids between the token and the next text, under the same seals."""
    restrictions, last = draft.transcript.restrictions, with_insertions(token.id)
    spans: list[Seal | Hold] = [*restrictions.seals_over(token.id, last), restrictions.hold]
    edges = (edge for span in spans for edge in (span.first, span.last + 1) if edge > token.id)
    end, bounds = min([last + 1, *edges]), [token.id]
    while (following := draft.after(bounds[-1])) and following.id < end:
        if is_written(following) or following.strokes:
            end = following.id
            break
        bounds.append(following.id)  # What has been deleted keeps its id, for an undo.
    free = [range(start + 1, stop) for start, stop in pairwise([*bounds, end])]
    return [*chain(*free)] if free[1:] else free[0]


def placed(transcript: Transcript, room: Sequence[int], tokens: Sequence[Token]) -> list[Token]:
    """The tokens with ids from this room, spaced so that more text can go among and around them."""
    if len(tokens) > len(room):
        raise CantostenoError(
            "there is no room for that much text there: try the next character", code="no-room"
        )
    if not tokens:
        return []
    if tokens[1:] and not tokens[-1].text:  # It opens the text that follows, and so stays by it.
        at = len(room) - 1 - (len(room) - len(tokens)) // 16
        return [*placed(transcript, room[:at], tokens[:-1]), replace(tokens[-1], id=room[at])]
    ids = _spaced(transcript, room, tokens)
    return [replace(token, id=each) for token, each in zip(tokens, ids, strict=True)]


def fitted(tokens: Sequence[Token], room: int) -> list[Token]:
    """The same text in fewer tokens, if they would take more than half of so many ids."""
    if 2 * len(tokens) <= room:
        return [*tokens]
    runs = list[list[Token]]()
    for token in tokens:
        if runs and token.speaker is None and token.kind == runs[-1][-1].kind == "text":
            runs[-1].append(token)
        else:
            runs.append([token])

    def is_enough(width: int) -> bool:
        count = sum(-(-len(run) // width) for run in runs)
        return count <= (room // 2 if width < _LONG_TOKEN else room)

    width = 1 + bisect_left(range(1, len(tokens)), True, key=is_enough)
    return [_joined(run[at : at + width]) for run in runs for at in range(0, len(run), width)]


def _joined(tokens: Sequence[Token]) -> Token:
    if len(tokens) == 1:
        return tokens[0]
    return replace(
        tokens[0],
        text="".join(token.text for token in tokens),
        strokes=tuple(dict.fromkeys(number for token in tokens for number in token.strokes)),
        flags=tuple(dict.fromkeys(flag for token in tokens for flag in token.flags)),
        joins=tokens[-1].joins,
        spelt_by="theory" if tokens[0].spelt_by == "model" else tokens[0].spelt_by,
        sounds=(),
        alternatives="",
        ends_name=0,
    )


def _spaced(transcript: Transcript, room: Sequence[int], tokens: Sequence[Token]) -> list[int]:
    """People go on where they last inserted, so the longer they have, the less each one takes."""
    run, is_backwards = _run_beside(transcript, room)
    size, count = len(room), len(tokens)
    least = 2 if size > len(run) + 4 * count else 1
    step = max(least, size // (8 * len(run) + 3 * count + 256))
    paragraphs = sum(token.speaker is not None for token in tokens)
    margin = min(_PARAGRAPH_STEPS * step, (size - step * count) // (4 * paragraphs + 4))
    offsets = [*accumulate(step + margin * (token.speaker is not None) for token in tokens)]
    spare = max(0, size - offsets[-1] - (step - 1) - margin * bool(paragraphs))
    behind = spare // (2 * (len(set(run)) + 1) ** 2)
    start = spare - behind if is_backwards else behind
    return [room[start + offset - 1] for offset in offsets]


def _run_beside(transcript: Transcript, room: Sequence[int]) -> tuple[list[int], bool]:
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

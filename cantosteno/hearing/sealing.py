"""Finds what has taken the place of a seal's words since its author chose them."""

from collections.abc import Iterable
from functools import cache
from itertools import takewhile

from cantosteno.record.events import Edited
from cantosteno.record.state.history import History
from cantosteno.record.state.transcript import Transcript, is_written
from cantosteno.record.tokens import ID_STEP, Token, with_insertions

_UNNOTICED_MS = 10_000  # Whoever seals a passage may not have noticed an edit so recent.
_MOST_ALIKE = 3  # tokens in a row that a new name may share with the text that it replaced


def with_replacements(
    history: History, first: int, last: int, seen: int, time: int
) -> tuple[int, int]:
    """The range, which was chosen when the hearing had `seen` events, widened where in doubt."""
    tokens = history.transcript.tokens
    end = max(_lengthened(history, last, time), _rewritten(history.transcript, last, seen))
    before = _reworded(history, tokens.backwards(first), range(first, end + 1), seen)
    after = _reworded(history, tokens.between(end + 1), range(first, end + 1), seen)
    return min([first, *before]), max([end, *after])


def _lengthened(history: History, last: int, time: int) -> int:
    """The end of what edits have just added to the last token."""
    transcript, end = history.transcript, last
    for edit in map(history.edits.__getitem__, transcript.edits.get(last, ())):
        if time - edit.time < _UNNOTICED_MS and any(token.id == last for token in edit.was):
            added = {token.id for token in edit.change.added}
            later = transcript.tokens.between(last + 1, with_insertions(last) + 1)
            for token in filter(is_written, later):
                if token.id in added:
                    end = max(end, token.id)
                elif transcript.edits.get(token.id, (0,))[0] < edit.number:
                    break
    return end


def is_yet_to_be_rewritten(transcript: Transcript, last: int) -> bool:
    """Whether the reporter has undone a passage's end, and has since written less than was lost."""
    count = _count_undone(transcript, last)
    return transcript.state == "sitting" and len(transcript.starting_at(last, count)) < count


def _count_undone(transcript: Transcript, last: int) -> int:
    """How many tokens, at most, the reporter must write to get back to this one."""
    if last in transcript.tokens:
        return 0
    kept = max((token.id for token in transcript.before(last, 1)), default=0)
    return last // ID_STEP - kept // ID_STEP


def _rewritten(transcript: Transcript, last: int, seen: int) -> int:
    """If the reporter has undone its end: as much of the new text, and the rest of that clause."""
    if last in transcript.tokens:
        return last
    count, end = _count_undone(transcript, last), last
    later = filter(is_written, transcript.tokens.between(last))
    for index, token in enumerate(takewhile(lambda t: transcript.last_changed(t) > seen, later)):
        is_break = token.speaker is not None or token.text in tuple("，。？！；")
        if is_break and index >= count:
            break
        end = token.id
    return end


def _reworded(history: History, outward: Iterable[Token], chosen: range, seen: int) -> list[int]:
    """The ids that later edits wrote beside the chosen ones, or anywhere in retyping them."""

    @cache
    def changes_of(number: int) -> tuple[set[int], bool]:
        ids = _ids_reworded_by(history.edits[number])
        return ids, any(each in chosen for each in ids)

    def is_by_a_global(token: Token) -> bool:
        """One that applies to new text acts at a stroke, and so is among no token's edits."""
        place = token.overwritten
        if not place or history.transcript.last_changed(token) <= seen:
            return False
        is_reworded = not place.was or place.was.text != token.text
        return is_reworded and place.first < chosen.stop and chosen.start <= place.last

    found, alike = list[int](), 0
    for token in filter(is_written, outward):
        edits = [changes_of(n) for n in history.transcript.edits.get(token.id, ()) if n > seen]
        if is_by_a_global(token) or any(token.id in ids for ids, _ in edits):
            found.append(token.id)
            alike = 0
        elif not any(is_of_chosen for _, is_of_chosen in edits):
            alike += 1
            if not edits or alike > _MOST_ALIKE:
                break
    return found


def _ids_reworded_by(edit: Edited) -> set[int]:
    was = {token.id: token.text for token in edit.was}
    written = (*edit.change.added, *edit.change.replaced)
    return {token.id for token in written if token.text != was.get(token.id, "")}

"""What a certificate records: the lines that it freezes, and the errata since the last."""

from bisect import bisect_right
from collections.abc import Iterator

from cantosteno.errors import CantostenoError
from cantosteno.record.contents import wording
from cantosteno.record.events import Erratum
from cantosteno.record.layout import Layout


def certificate(layout: Layout, accepted: int) -> dict[str, object]:
    """`accepted` is how many unresolved places the certifier has been shown."""
    transcript = layout.transcript
    if transcript.state not in ("recess", "closed"):
        raise CantostenoError("recess or close the hearing before certifying it")
    lines = layout.numbered[bisect_right(layout.numbered, transcript.certified_through) :]
    errata = tuple(_errata(layout))
    if not (lines or transcript.corrected):
        raise CantostenoError("there is nothing new to certify")
    remaining = len(transcript.marks["unresolved"])
    if remaining > accepted:
        raise CantostenoError(
            f"{remaining:,} places are unresolved: put them right, or accept them"
        )
    return {
        "revision": len(transcript.certificates) + 1,
        "through": transcript.written_through,
        "lines": tuple(lines),
        "unresolved": remaining,
        "errata": errata,
    }


def _errata(layout: Layout) -> Iterator[Erratum]:
    transcript, frozen = layout.transcript, layout.frozen
    by_line: dict[int, list[int]] = {}
    for token_id in sorted(transcript.corrected):
        by_line.setdefault(max(0, bisect_right(frozen, token_id) - 1), []).append(token_id)
    for index, corrected in by_line.items():
        end = frozen[index + 1] if index + 1 < len(frozen) else transcript.certified_through + 1
        now = {t.id: t for t in transcript.tokens.between(frozen[index] if index else 0, end)}
        was = now | {token_id: transcript.corrected[token_id] for token_id in corrected}
        before, after = (
            wording([t for _, t in sorted(tokens.items()) if t and not t.off_record])
            for tokens in (was, now)
        )
        yield Erratum(frozen[index], before, after)

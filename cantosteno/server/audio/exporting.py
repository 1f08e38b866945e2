"""Exports a day's sound as one file, beside subtitles that are timed to it."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cantosteno.audio.audible import Audible
from cantosteno.audio.formats import Cut
from cantosteno.errors import CantostenoError
from cantosteno.exports.making import export_hearing
from cantosteno.exports.request import ExportRequest
from cantosteno.files import replacing
from cantosteno.record.read.views import View
from cantosteno.record.state.audio import Period
from cantosteno.record.store.side_files import GentleFile
from cantosteno.record.store.stored_view import ViewRequest, read_view
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.audio.listening import HANDED_ON_AS

_LONGEST_DAY_HOURS = 24
_LEAD_MS = 1000


class ExportedAudio(NamedTuple):
    files: list[Path]
    cuts: list[Cut]
    restrictions: int  # the version of those that its subtitles observe


def export_audio(
    hearing: Path, folder: Path, day: int | None = None, written_until: int = 0
) -> ExportedAudio:
    """Every day that has sound, unless one is named. `written_until` is as for `Audible`."""
    from cantosteno.audio.cutting import save_clip

    view, history, *_ = read_view(hearing, ViewRequest(HANDED_ON_AS))
    audible = Audible(view, history.timeline, written_until)
    exported = ExportedAudio([], [], view.restrictions.version)
    for number, (first_line, bounds) in enumerate(_days(view, audible.audio.lag), 1):
        if day not in (None, number) or not (cuts := audible.cuts(hearing, bounds)):
            continue
        start, end = min(cuts[0].start, first_line - _LEAD_MS), cuts[-1].end
        if end - start > _LONGEST_DAY_HOURS * 3_600_000:
            raise CantostenoError(
                f"day {number}'s text and sound are spread over more than {_LONGEST_DAY_HOURS} "
                "hours: line up its recordings first",
                code="day-too-long",
            )
        exported.files.append(path := folder / f"{hearing.stem}-day-{number}.opus")
        with replacing(path) as unfinished:
            save_clip(cuts, (start, end), unfinished)
        exported.cuts.extend(cuts)
        for format_ in ("srt", "vtt") if first_line < ENDLESS else ():
            origin = start + audible.audio.lag
            request = ExportRequest(format_, HANDED_ON_AS, number, subtitles_from=origin)
            exported.files.append(path := path.with_suffix(f".{format_}"))
            with replacing(path) as unfinished:
                unfinished.write_bytes(export_hearing(hearing, request).content)
    if not exported.files:
        raise CantostenoError(
            "there is no audio on the record to export: an attached file may need lining up first",
            code="no-audio-to-export",
        )
    return exported


def export_as_zip(hearing: Path, archive: Path, day: int, written_until: int) -> ExportedAudio:
    exported = export_audio(hearing, archive.parent, day, written_until)
    with archive.open("wb") as opened, zipfile.ZipFile(GentleFile(opened), "w") as file:
        for path in exported.files:
            file.write(path, path.name)
    return exported


def _days(view: View, lag: int) -> Iterator[tuple[int, Period]]:
    """When each day's first line was spoken, and the times between which its sound lies."""
    transcript = view.layout.transcript
    starts = [0, *transcript.marks["day"]]
    times = [0, *(transcript.tokens[start].time - lag - _LEAD_MS for start in starts[1:]), ENDLESS]
    for index, (start, end) in enumerate(zip(starts, [*starts[1:], ENDLESS], strict=True)):
        spoken = (line["time"] - lag for line in view.all_lines(start, end) if "time" in line)
        yield next(spoken, ENDLESS), (times[index], times[index + 1])

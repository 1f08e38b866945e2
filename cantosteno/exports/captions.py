"""SRT and WebVTT: a cue for each line, timed from the first.

They are written here because pysubs2 takes braces and backslashes in a cue for markup.
"""

import html
import re
from collections.abc import Iterator

from cantosteno.exports.document import Document, speaker_of, text_of
from cantosteno.record.pages.wording import label

_READING_MS = 300  # for each character
_SHORTEST_MS, _LINGER_MS = 1000, 2000
# SRT has no escapes. An invisible word joiner stops a tag or an arrow from being read as one.
_SRT_MARKUP = re.compile(r"(?<=[<{\\&])|(?<=--)(?=>)")


def draw_srt(document: Document) -> bytes:
    cues = (
        f"{number}\n{timing.replace('.', ',')}\n{_SRT_MARKUP.sub(chr(0x2060), text)}\n\n"
        for number, (timing, text) in enumerate(_cues(document), 1)
    )
    return "".join(cues).encode()


def draw_vtt(document: Document) -> bytes:
    cues = (f"{timing}\n{html.escape(text, quote=False)}\n\n" for timing, text in _cues(document))
    return "".join(["WEBVTT\n\n", *cues]).encode()


def _cues(document: Document) -> Iterator[tuple[str, str]]:
    """A line with no time, or with one too close to the last, follows at reading speed."""
    times = (line["time"] for line in document.lines if "time" in line)
    origin = document.subtitles_from or next(times, 0)
    starts, texts, earliest, unhurried = list[int](), list[str](), 0, 0
    for line in document.lines:
        if text := (label(speaker_of(line)) + text_of(line)).strip():
            start = max(earliest, line["time"] - origin) if "time" in line else unhurried
            earliest, unhurried = start + _SHORTEST_MS, start + _time_to_read(text)
            starts.append(start)
            texts.append(text)
    for index, (start, text) in enumerate(zip(starts, texts, strict=True)):
        end = min([start + _time_to_read(text) + _LINGER_MS, *starts[index + 1 : index + 2]])
        yield (
            f"{_clock(start)} --> {_clock(end)}",
            text if index else f"[{document.notice}]\n{text}",
        )


def _time_to_read(text: str) -> int:
    return max(_SHORTEST_MS, _READING_MS * len(text))


def _clock(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"

"""What a worker process is asked to do with sound. Only the worker loads the codecs."""

from collections.abc import Sequence
from pathlib import Path

from cantosteno.audio.formats import ClipFormat, Converted, Cut


def warm_up() -> None:
    make_clip([], (0, 20), "wav")


def make_clip(cuts: Sequence[Cut], period: tuple[int, int], format_: ClipFormat) -> bytes:
    from cantosteno.audio import cutting

    return cutting.clip(cuts, period, format_)


def convert_under_caps(source: Path, target: Path) -> Converted:
    """It limits the whole process for good."""
    from cantosteno.audio import converting

    converting.cap_this_process()
    return converting.convert(source, target)

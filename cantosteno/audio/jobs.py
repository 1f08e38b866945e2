"""What a worker process is asked to do with sound. Only the worker loads the codecs."""

from collections.abc import Sequence
from pathlib import Path

from cantosteno.audio.formats import ClipFormat, Converted, Cut
from cantosteno.errors import CantostenoError


def warm_up() -> None:
    make_clip([], (0, 20), "wav")


def make_clip(cuts: Sequence[Cut], period: tuple[int, int], format_: ClipFormat) -> bytes:
    from cantosteno.audio import cutting

    return cutting.clip(cuts, period, format_)


def convert_under_caps(source: Path, target: Path) -> Converted | CantostenoError:
    """It limits the whole process for good. A refusal is returned, so that it keeps its code."""
    from cantosteno.audio import converting

    converting.cap_this_process()
    try:
        return converting.convert(source, target)
    except CantostenoError as refusal:
        return refusal

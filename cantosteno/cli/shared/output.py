"""Where a transcript goes."""

import sys
from collections.abc import Iterable
from pathlib import Path

from cantosteno.errors import CantostenoError
from cantosteno.exports.request import Format
from cantosteno.files import replacing


def check_output(output: Path | None, format_: Format, sources: Iterable[Path | None]) -> None:
    """Call it before the work is done."""
    from cantosteno.record.store.reading import is_hearing_file

    if not output and format_ in ("docx", "pdf") and sys.stdout.isatty():
        raise CantostenoError(f"a {format_} file cannot be shown here: give --output")
    if not (output and output.is_file()):
        return
    if is_hearing_file(output) or any(map(output.samefile, filter(None, sources))):
        raise CantostenoError(f"{output} is the input or a hearing's record, so it is left alone")


def write_output(content: bytes, output: Path | None) -> None:
    """A transcript can hold sealed text, so only its owner may read the file."""
    if not output:
        sys.stdout.buffer.write(content)
    elif output.exists() and not output.is_file():  # It is a pipe or a device.
        output.write_bytes(content)
    elif not output.parent.is_dir():
        raise CantostenoError(f"{output}: there is no folder {output.parent}")
    else:
        with replacing(output.resolve()) as unfinished:
            unfinished.write_bytes(content)

"""Where a transcript goes."""

import sys
from collections.abc import Iterable
from pathlib import Path

from cantosteno.errors import CantostenoError
from cantosteno.exports.request import Format


def check_output(output: Path | None, format_: Format, sources: Iterable[Path | None]) -> None:
    """Call it before the work is done."""
    from cantosteno.record.reading import is_hearing_file

    if not output and format_ in ("docx", "pdf") and sys.stdout.isatty():
        raise CantostenoError(f"a {format_} file cannot be shown here: give --output")
    if not (output and output.is_file()):
        return
    if is_hearing_file(output) or any(map(output.samefile, filter(None, sources))):
        raise CantostenoError(f"{output} is the input or a hearing's record, so it is left alone")


def write_output(content: bytes, output: Path | None) -> None:
    if output:
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)

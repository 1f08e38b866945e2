"""Commands that read hearings' files. The server may be running."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cantosteno.cli import options
from cantosteno.cli.output import check_output, write_output
from cantosteno.errors import CantostenoError
from cantosteno.exports.request import FILE_TYPES, ExportRequest, Format
from cantosteno.record.roles import Role

if TYPE_CHECKING:
    from cantosteno.record.store.backups import Copied

app = Typer()

HearingFile = Annotated[Path, Argument(help="A hearing's .sqlite file.", show_default=False)]


@app.command()
def export(
    hearing: HearingFile,
    format_: Annotated[
        Format | None,
        Option(
            "--format",
            case_sensitive=False,
            help="By the output's suffix, or else numbered. txt has no page or line numbers.",
        ),
    ] = None,
    output: options.Output = None,
    role: Annotated[Role, Option(case_sensitive=False, help="Whose view to export.")] = "counsel",
    day: Annotated[int | None, Option(help="Only this day, from 1.")] = None,
    witness: Annotated[str, Option(help="Only witnesses whose heading has these words.")] = "",
    pages: Annotated[str, Option(help="Only these pages: 12, 12-30 or 12-.")] = "",
    revision: Annotated[int | None, Option(help="As it was certified in this revision.")] = None,
    lines: options.Lines = None,
    indexes: Annotated[bool, Option(help="Add the witness, exhibit and word indexes.")] = True,
    unfinished: Annotated[
        bool,
        Option(
            "--unfinished", help="Accept a file that was not cleanly closed, and may lack a seal."
        ),
    ] = False,
) -> None:
    """Write out a recorded hearing, checking its hash chain on the way."""
    from cantosteno.exports.making import export_hearing

    suffix = output.suffix.lower() if output else ""
    named = (name for name, (its_suffix, _) in FILE_TYPES.items() if suffix == f".{its_suffix}")
    chosen: Format = format_ or next(named, "numbered")
    check_output(output, chosen, [hearing])
    request = ExportRequest(chosen, role, day, witness, pages, revision, lines, indexes, unfinished)
    write_output(export_hearing(hearing, request).content, output)


@app.command()
def verify(
    hearing: HearingFile,
    record_hash: Annotated[
        str, Argument(metavar="HASH", help="As printed on a certified transcript's cover.")
    ],
) -> None:
    """Prove that no event up to a certificate has been altered, removed or moved."""
    from cantosteno.record.events import Certified
    from cantosteno.record.store import reading
    from cantosteno.text import half_width

    digits = "".join(half_width(record_hash).split())
    if not re.fullmatch("[0-9a-fA-F]{64}", digits):
        raise CantostenoError("a record's hash is 64 hexadecimal digits")
    event, later = reading.verify(hearing, bytes.fromhex(digits))
    certificate = (
        f" It certifies revision {event.revision}." if isinstance(event, Certified) else ""
    )
    print(f"Events 1 to {event.number:,} are intact and in order.{certificate}")
    if later:
        print(f"{later:,} later events follow on from them, which this hash cannot vouch for.")


@app.command()
def backup(
    folder: Annotated[Path, Argument(help="A folder that does not exist yet.", show_default=False)],
    config: options.ConfigFile = None,
    data: options.DataFolder = None,
) -> None:
    """Copy the data folder, even while hearings run. Lists each one's events and last hash."""
    from cantosteno.record.store import backups

    _report(backups.back_up(options.load_configuration(config, data, None).data, folder))


@app.command()
def restore(
    folder: Annotated[Path, Argument(help="One that `backup` made.", show_default=False)],
    links: Annotated[
        bool, Option("--links", help="Also its links, even those revoked since.")
    ] = False,
    config: options.ConfigFile = None,
    data: options.DataFolder = None,
) -> None:
    """Put a backup into an empty data folder, checking every hearing on the way."""
    from cantosteno.record.store import backups

    copied = backups.restore(folder, options.load_configuration(config, data, None).data, links)
    print(
        "Seals and orders made since the backup are NOT in force. Make them again.", file=sys.stderr
    )
    if not links:
        print("No link was restored. `cantosteno link --role admin` makes one.", file=sys.stderr)
    _report(copied)


def _report(copied: list["Copied"]) -> None:
    for hearing, events, record_hash, fault in copied:
        if not fault:
            print(hearing, events, record_hash, sep="\t")
    if faults := [each.fault for each in copied if each.fault]:
        raise CantostenoError("\n".join(["everything else was copied, but", *faults]))

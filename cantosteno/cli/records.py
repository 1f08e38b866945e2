"""Commands that read hearings' files. The server may be running."""

import re
import sys
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cantosteno.cli.audio import verify_audio
from cantosteno.cli.shared import options
from cantosteno.cli.shared.output import check_output, write_output
from cantosteno.errors import CantostenoError
from cantosteno.exports.request import FILE_TYPES, LARGEST_KEY, ExportRequest, Format, SigningKey
from cantosteno.files import make_private_folder
from cantosteno.record.roles import Role
from cantosteno.text import half_width, read_lines

if TYPE_CHECKING:
    from cantosteno.record.store.backups import Copied

app = Typer()

HearingFile = Annotated[Path, Argument(help="A hearing's .sqlite file.", show_default=False)]
WhoseView = Annotated[Role, Option(case_sensitive=False, help="Whose view to take.")]
OnlyDay = Annotated[int | None, Option(help="Only this day, from 1.")]
OnlyWitness = Annotated[str, Option(help="Only witnesses whose heading has these words.")]
OnlyPages = Annotated[str, Option(help="Only these pages: 12, 12-30 or 12-.")]
Revision = Annotated[int | None, Option(help="As it was certified in this revision.")]
Unfinished = Annotated[
    bool,
    Option("--unfinished", help="Accept a file that was not cleanly closed, and may lack a seal."),
]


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
    destination: Annotated[
        str,  # A Path would lose the slash that ends a new folder's name.
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Standard output if left out. In a folder, the file is named for the case.",
        ),
    ] = "",
    role: WhoseView = "counsel",
    day: OnlyDay = None,
    witness: OnlyWitness = "",
    pages: OnlyPages = "",
    revision: Revision = None,
    lines: options.Lines = None,
    indexes: Annotated[bool, Option(help="Add the witness, exhibit and word indexes.")] = True,
    unfinished: Unfinished = False,
    condensed: Annotated[bool, Option("--condensed", help="A PDF, four pages to a sheet.")] = False,
    reflow: Annotated[bool, Option("--reflow", help="A docx whose paragraphs reflow.")] = False,
    sign: Annotated[
        Path | None, Option(metavar="KEY", help="Sign the PDF with this PKCS#12 file.")
    ] = None,
    password_file: Annotated[
        Path | None, Option(help="Its first line is the key's password, which is otherwise asked.")
    ] = None,
) -> None:
    """Write out a recorded hearing, checking its hash chain on the way."""
    from cantosteno.exports.making import export_hearing

    if password_file and not sign:
        raise CantostenoError("--password-file is for the key that --sign names")
    output = Path(destination) if destination else None
    is_folder = destination.endswith("/") or bool(output and output.is_dir())
    suffix = output.suffix.lower() if output and not is_folder else ""
    named = (name for name, (its_suffix, _) in FILE_TYPES.items() if suffix == f".{its_suffix}")
    usual: Format = "pdf" if condensed or sign else "docx" if reflow else "numbered"
    chosen: Format = format_ or next(named, usual)
    sources = [hearing, sign, password_file]
    check_output(output, chosen, sources)
    request = ExportRequest(chosen, role, day, witness, pages, revision, lines, indexes, unfinished)
    request = request._replace(condensed=condensed, reflow=reflow)
    if sign:
        from cantosteno.exports.signed import sign_hearing

        made = sign_hearing(_read_key(sign, password_file), hearing, request)
    else:
        made = export_hearing(hearing, request)
    if output and is_folder:
        make_private_folder(output)
        write_output(made.content, output / made.name)
        print(output / made.name)
    else:
        write_output(made.content, output)


def _read_key(path: Path, password_file: Path | None) -> SigningKey:
    """The password is never an argument, which other users of the machine could see."""
    with path.open("rb") as file:
        content = file.read(LARGEST_KEY)
    if not password_file and sys.stdin.isatty():
        return SigningKey(content, getpass(f"The password of {path.name}: "))
    return SigningKey(content, next(read_lines(password_file), ""))


@app.command()
def count(
    hearing: HearingFile,
    role: WhoseView = "editor",
    day: OnlyDay = None,
    witness: OnlyWitness = "",
    pages: OnlyPages = "",
    revision: Revision = None,
    unfinished: Unfinished = False,
) -> None:
    """Count each day's pages, lines and characters, for billing. The columns are split by tabs."""
    from msgspec.structs import astuple

    from cantosteno.exports.counts import Count
    from cantosteno.exports.making import count_hearing

    request = ExportRequest("json", role, day, witness, pages, revision, unfinished=unfinished)
    counts = count_hearing(hearing, request).counts
    print(*Count.__struct_fields__, sep="\t")
    for number, *figures in map(astuple, counts):
        print(number or "total", *figures, sep="\t")


@app.command()
def verify(
    hearing: Annotated[
        Path,
        Argument(
            help="A hearing's .sqlite file, or a signed PDF to check only its signature.",
            show_default=False,
        ),
    ],
    copy: Annotated[
        str,
        Argument(
            metavar="[HASH|PDF]",
            help="The hash on a certified transcript's cover, or a signed PDF.",
        ),
    ] = "",
    trust: Annotated[
        list[Path] | None,
        Option(help="The certificate of the signer, or of an authority that must have issued it."),
    ] = None,
    audio: Annotated[bool, Option(help="Check the audio beside it too.")] = True,
) -> None:
    """Prove that no event up to a certificate has been altered, or that a signed PDF is true."""
    digits = "".join(half_width(copy).split())
    if hearing.suffix.lower() == ".pdf":
        _verify_pdf(hearing, Path(copy) if copy else None, trust or [])
    elif re.fullmatch("[0-9a-fA-F]{64}", digits):
        _verify_hash(hearing, bytes.fromhex(digits))
    elif copy and (Path(copy).is_file() or copy.lower().endswith(".pdf")):
        _verify_pdf(Path(copy), hearing, trust or [])
    else:
        raise CantostenoError(
            "after the hearing's file, give a signed PDF or a hash of 64 hexadecimal digits"
        )
    record = copy if hearing.suffix.lower() == ".pdf" else hearing
    if audio and record:
        verify_audio(Path(record))


def _verify_hash(hearing: Path, record_hash: bytes) -> None:
    from cantosteno.record.events import Certified
    from cantosteno.record.store import reading

    event, later = reading.verify(hearing, record_hash)
    certificate = (
        f" It certifies revision {event.revision}." if isinstance(event, Certified) else ""
    )
    print(f"Events 1 to {event.number:,} are intact and in order.{certificate}")
    if later:
        print(f"{later:,} later events follow on from them, which this hash cannot vouch for.")


def _verify_pdf(pdf: Path, hearing: Path | None, authorities: list[Path]) -> None:
    from cantosteno.exports.signed.certificates import holder_of
    from cantosteno.exports.signed.verifying import check_signature, compare_with_record

    copy = check_signature(pdf.read_bytes(), authorities)
    found = compare_with_record(copy, hearing) if hearing else None
    print(f"The PDF has not changed since it was signed with the key of {holder_of(copy.signer)}.")
    print(f"That key's certificate has the SHA-256 fingerprint {copy.signer.sha256.hex()}.")
    if not authorities:
        print("Anyone can put any name in a key. To check whose it is, give --trust.")
    if not found:
        print("Its text has NOT been checked. To check it, give the hearing's file too.")
        return
    print(f"The text of {found.sheets:,} sheets matches revision {found.revision} of the record.")
    if found.skipped_index:
        print(f"Its word index is not checked, since version {copy.origin.cantosteno} made it.")
    if found.latest_revision > found.revision:
        print(f"The record has since been certified again, as revision {found.latest_revision}.")
    if found.is_restricted_since:
        print("A seal or an anonymity order has been made since, which the PDF may not obey.")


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

"""Commands for a hearing's sound."""

import re
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from typer import Argument, Option, Typer

from cantosteno.cli.clerk import HearingName, chosen_hearing
from cantosteno.cli.shared.options import ConfigFile, DataFolder, Port, load_configuration
from cantosteno.clock import COURT_ZONE, court_time
from cantosteno.errors import CantostenoError
from cantosteno.text import half_width

app = Typer(no_args_is_help=True, help="Attach, list, export or delete a hearing's sound.")

_LONGEST_ATTACHING_HOURS = 6


@app.command()
def attach(
    file: Annotated[Path, Argument(help="WAV, MP3, M4A, WMA, Ogg or FLAC.", show_default=False)],
    start: Annotated[
        str,
        Option(
            help='When its sound begins: "2027-03-01 09:58:30" in Hong Kong, or milliseconds '
            "since 1970. A date and time is taken as rough, until the reporter confirms it."
        ),
    ],
    hearing: HearingName = "",
    config: ConfigFile = None,
    data: DataFolder = None,
    port: Port = None,
) -> None:
    """Attach the court's own recording to a hearing on the running server, and print its name."""
    from cantosteno.audio.formats import LARGEST_FILE_MB
    from cantosteno.cli.shared.client import as_admin

    time, is_rough = _start_of(start)
    given = {"start": time, "label": file.name, "rough": is_rough}
    if file.stat().st_size > LARGEST_FILE_MB * 2**20:
        raise CantostenoError(f"{file} is larger than the limit of {LARGEST_FILE_MB} MB")
    settings = load_configuration(config, data, port)
    name = chosen_hearing(settings, hearing)
    with file.open("rb") as body, as_admin(settings, name, _LONGEST_ATTACHING_HOURS) as client:
        attached = client.call("POST", f"recordings?{urlencode(given, errors='replace')}", body)
    print(attached["recording"])
    if attached["rough"]:
        print("It must be lined up and confirmed before all of it can be heard.", file=sys.stderr)


@app.command("list")
def list_audio(
    hearing: HearingName = "", config: ConfigFile = None, data: DataFolder = None, port: Port = None
) -> None:
    """List when there is sound on the record, each hole, and each attached file."""
    from cantosteno.cli.shared.client import as_admin

    settings = load_configuration(config, data, port)
    with as_admin(settings, chosen_hearing(settings, hearing)) as client:
        summary = client.call("GET", "recordings")
    rows: list[tuple[Any, ...]] = [(*period, "sound") for period in summary["audible"]]
    rows += [(*period, "hole") for period in summary["holes"]]
    for file in summary["attached"]:
        end = file["start"] + round(file["length"] * file["rate"])
        kind = "to confirm" if file["unconfirmed"] else "attached"
        kind = "to line up" if file["rough"] else kind
        rows.append((file["start"], end, kind, file["recording"], file["label"]))
    for start, end, *rest in sorted(rows):
        print(*(f"{court_time(time):%Y-%m-%d %H:%M:%S}" for time in (start, end)), *rest, sep="\t")


@app.command()
def export(
    hearing: Annotated[Path, Argument(help="A hearing's .sqlite file.", show_default=False)],
    output: Annotated[Path, Option("--output", "-o", help="A folder.")],
    day: Annotated[int | None, Option(help="Only this day, from 1.")] = None,
) -> None:
    """Write each day's sound as Opus, beside its subtitles. Off the record, it is silent."""
    from cantosteno.files import make_private_folder
    from cantosteno.server.audio.exporting import export_audio

    make_private_folder(output)
    print(*export_audio(hearing, output, day).files, sep="\n")


@app.command()
def delete(
    reason: Annotated[str, Option(help="It goes in the record.")],
    recording: Annotated[
        str | None, Option(help="Only this attached file, as `list` names it.")
    ] = None,
    hearing: HearingName = "",
    config: ConfigFile = None,
    data: DataFolder = None,
    port: Port = None,
) -> None:
    """Delete a hearing's sound for good, on the running server. Its text stays."""
    from cantosteno.cli.shared.client import as_admin

    if recording is not None and not recording.isalnum():  # An empty name must not mean all.
        raise CantostenoError("--recording: give a name that `cantosteno audio list` shows")
    settings = load_configuration(config, data, port)
    path = f"recordings/{quote(recording)}" if recording else "recordings"
    with as_admin(settings, chosen_hearing(settings, hearing)) as client:
        done = client.call("DELETE", f"{path}?{urlencode({'reason': reason})}")
    print(f"Deleted by event {done['event']:,}. Backups keep their copies.", file=sys.stderr)


def verify_audio(hearing: Path) -> None:
    """For `verify`, once the chain has been checked."""
    from cantosteno.record.store.side_files import check_side_files

    files, parts, deletions, faults = check_side_files(hearing)
    for event in deletions:
        when = f"{court_time(event.time):%Y-%m-%d}"
        print(f"Audio was deleted by {event.author} on {when}, in event {event.number:,}.")
    if faults:
        raise CantostenoError("\n".join(["the audio is not as it was recorded:", *faults]))
    if files:
        print(f"The audio is intact. Recordings: {files:,}. Pieces: {parts:,}.")


def _start_of(given: str) -> tuple[int, bool]:
    """The time, and whether it is rough. A date alone, or seconds since 1970, would be far out."""
    plain = half_width(given).strip()
    if re.fullmatch("[0-9]{13}", plain):
        return int(plain), False
    with suppress(ValueError):
        moment = datetime.fromisoformat(plain)
        moment = moment.replace(tzinfo=moment.tzinfo or COURT_ZONE)
        if ":" in plain:
            return round(moment.timestamp() * 1000), True
    raise CantostenoError(
        '--start: give a date and time such as "2027-03-01 09:58:30", or milliseconds since 1970'
    )

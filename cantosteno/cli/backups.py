"""Commands that keep a folder of dated backups."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cantosteno.cli.shared import options
from cantosteno.clock import now
from cantosteno.errors import CantostenoError

app = Typer(no_args_is_help=True, help="Keep a folder of dated backups, and check them.")

_HOUR = 3_600_000  # milliseconds


@app.command()
def take(
    folder: Annotated[Path, Argument(help="It must exist.", show_default=False)],
    days: Annotated[int, Option(min=1, help="Keep the last backup of so many days.")] = 7,
    weeks: Annotated[int, Option(min=0, help="And the last of so many weeks.")] = 4,
    months: Annotated[int, Option(min=0, help="And the last of so many months.")] = 3,
    config: options.ConfigFile = None,
    data: options.DataFolder = None,
) -> None:
    """Add a backup, prove that it restores, and only then prune the older ones."""
    from cantosteno.record.store import rotation

    source = options.load_configuration(config, data, None).data
    done = rotation.rotate(source, folder, rotation.Retention(days, weeks, months), now())
    faults = [each.fault for each in done.hearings if each.fault]
    for each in done.hearings:
        if not each.fault:
            print(each.hearing, each.events, each.hash, sep="\t")
    print(f"{done.backup} was made, and {'its other hearings restore' if faults else 'restores'}.")
    for name in done.removed:
        print(f"{name} was removed.")
    for name, reason in done.spared.items():
        print(f"{name} was kept, because {reason}.")
    if faults:
        raise CantostenoError("\n".join(["the backup has a damaged hearing:", *faults]))


@app.command()
def check(
    folder: Annotated[
        Path, Argument(help="One backup, or a folder that `take` fills.", show_default=False)
    ],
    max_hours: Annotated[
        int | None, Option(min=1, help="Fail if the folder's latest is older than this.")
    ] = None,
) -> None:
    """Prove that a backup, or a folder's latest, restores. The server's data is not touched."""
    from cantosteno.record.store import rotation

    if max_hours or not (folder / "hearings").is_dir():
        latest = rotation.latest_in(folder)
        folder, hours = folder / latest.name, (now() - latest.time) / _HOUR
        if max_hours and hours > max_hours:
            raise CantostenoError(f"the latest backup, {folder}, is {hours:.0f} hours old")
    for each in rotation.check(folder):
        print(each.hearing, each.events, each.hash, sep="\t")
    print(f"{folder} restores.")

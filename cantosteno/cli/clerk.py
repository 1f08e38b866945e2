"""Commands that manage a server's hearings and links from its own machine."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cantosteno.cli.notes import (
    NotesDate,
    check_is_new,
    epoch_of,
    mention_what_it_lacks,
    notes_file,
)
from cantosteno.cli.shared.options import (
    ConfigFile,
    DataFolder,
    Encoding,
    Input,
    Port,
    load_configuration,
)
from cantosteno.clock import court_time, now
from cantosteno.errors import CantostenoError
from cantosteno.record.roles import Role
from cantosteno.server.links import EVERY_HEARING, MOST_HOURS, USUAL_HOURS, Links, link_url

if TYPE_CHECKING:
    from cantosteno.server.config import Config

app = Typer()

HearingName = Annotated[
    str, Option("--hearing", help="As `hearings` lists it.", show_default="the configured one")
]


@app.command()
def hearings(config: ConfigFile = None, data: DataFolder = None) -> None:
    """List each hearing's name, state, case number, title and file."""
    from cantosteno.record.store.reading import read_summary

    settings = load_configuration(config, data, None)
    for name in settings.hearing_names():
        summary = read_summary(path := settings.path_of(name))
        case = summary.settings
        print(name, summary.state, case.case_number, case.title, path, sep="\t")


@app.command()
def link(
    role: Annotated[Role, Option(case_sensitive=False)] = "counsel",
    hearing: HearingName = "",
    name: Annotated[str, Option(help="Who it is for.")] = "",
    hours: Annotated[float, Option(min=0, max=MOST_HOURS, help="Until it expires.")] = USUAL_HOURS,
    save: Annotated[
        bool | None, Option(help="The right to export.", show_default="all but the public")
    ] = None,
    qr: Annotated[bool, Option("--qr", help="Also draw it as a QR code.")] = False,
    config: ConfigFile = None,
    data: DataFolder = None,
    port: Port = None,
) -> None:
    """Print a new link. An admin's is for the whole server, unless --hearing is given."""
    import segno

    from cantosteno.record.store.reading import read_summary

    settings = load_configuration(config, data, port)
    hearing = (
        EVERY_HEARING if role == "admin" and not hearing else chosen_hearing(settings, hearing)
    )
    token = Links(settings.data).create(hearing, role, name, hours, save)
    path = settings.path_of(hearing)
    is_recorded = role == "public" and settings.relays and path.is_file()
    case = read_summary(path).settings if is_recorded else settings.hearing_settings()
    print(url := link_url(settings.address_for(role, case), hearing, token))
    if qr:
        segno.make(url).terminal(sys.stderr, compact=True)


@app.command()
def links(config: ConfigFile = None, data: DataFolder = None) -> None:
    """List each link's id, hearing, role, expiry and name."""
    for each in Links(load_configuration(config, data, None).data).in_force():
        expiry = f"{court_time(each.expires):%Y-%m-%d %H:%M}"
        print(each.id, each.hearing or "*", each.role, expiry, each.name, sep="\t")


@app.command()
def revoke(
    link_id: Annotated[str, Argument(metavar="ID", help="As `links` lists it.")],
    config: ConfigFile = None,
    data: DataFolder = None,
) -> None:
    """Revoke a link. A running server cuts off its screens within a second."""
    store = Links(load_configuration(config, data, None).data)
    if not (found := store.with_id(link_id.strip().lower())):
        raise CantostenoError("no link in force has that id")
    store.revoke(found)


@app.command()
def pair(
    hearing: HearingName = "",
    relay: Annotated[bool, Option("--relay", help="Print the relays' key instead.")] = False,
    config: ConfigFile = None,
    data: DataFolder = None,
) -> None:
    """Print a new key for an agent at a hearing."""
    from cantosteno.server.ingest import agents
    from cantosteno.transport.relay_channel import pair_relay

    settings = load_configuration(config, data, None)
    print(
        pair_relay(settings.data)
        if relay
        else agents.pair(settings.data, chosen_hearing(settings, hearing))
    )


@app.command()
def add(
    file: Input = None,
    hearing: HearingName = "",
    again: Annotated[
        bool, Option("--again", help="Add a file that has been added before.")
    ] = False,
    first: Annotated[
        int | None, Option("--from", min=1, help="The number of the first stroke to add.")
    ] = None,
    config: ConfigFile = None,
    data: DataFolder = None,
    port: Port = None,
    encoding: Encoding = "utf-8",
    date: NotesDate = None,
) -> None:
    """Add a file of strokes, with their own times, to the end of a running server's hearing."""
    from cantosteno.cli.shared.client import as_admin
    from cantosteno.lexicon.layout import STANDARD_LAYOUT
    from cantosteno.lexicon.theory import Theory
    from cantosteno.record.store.reading import read_some, read_summary

    settings = load_configuration(config, data, port)
    path = settings.path_of(name := chosen_hearing(settings, hearing))
    layout, began = STANDARD_LAYOUT, now()
    if path.is_file():
        layout = Theory(read_summary(path).theory, "the hearing's theory").layout
        began = read_some(path, range(1, 2))[0].time
    # The wrong day could put what was said in a recess on the record, so none is guessed.
    only_day = today if (today := court_time(now()).date()) == court_time(began).date() else None
    notes = notes_file(file, encoding, date.date() if date else only_day).read_for_a_hearing(layout)
    mention_what_it_lacks(notes, None if date else only_day)
    epoch = epoch_of(notes, None if again else file)
    if first and first > len(notes.strokes):
        raise CantostenoError(f"--from: the file has only {len(notes.strokes):,} strokes")
    if not (again or first):
        check_is_new(notes, epoch, path, layout)
    with as_admin(settings, name) as client:
        added, off_record = client.add(notes, epoch, (first or 1) - 1)
    if notes.strokes and not added:
        raise CantostenoError(
            f"nothing was added, since {file} has been added already. --again adds it once more"
        )
    print(f"{added:,} strokes were added.", file=sys.stderr)
    if off_record:
        print(
            f"{off_record:,} are off the record, where only the reporter sees them.",
            file=sys.stderr,
        )


@app.command()
def close(
    hearing: HearingName = "", config: ConfigFile = None, data: DataFolder = None, port: Port = None
) -> None:
    """Close a hearing on the running server. Each agent finishes, then deletes its own copy."""
    from cantosteno.cli.shared.client import as_admin

    settings = load_configuration(config, data, port)
    with as_admin(settings, chosen_hearing(settings, hearing)) as client:
        client.call("PUT", "state", {"state": "closed"})


@app.command()
def certify(
    certifier: Annotated[str, Argument(help="The name to print on the cover.")],
    accept: Annotated[int, Option(min=0, help="How many unresolved places may remain.")] = 0,
    hearing: HearingName = "",
    config: ConfigFile = None,
    data: DataFolder = None,
    port: Port = None,
) -> None:
    """List what is unresolved, freeze a hearing's pages, and print the record's hash."""
    from cantosteno.cli.shared.client import as_admin

    settings = load_configuration(config, data, port)
    with as_admin(settings, chosen_hearing(settings, hearing)) as client:
        for place in client.call("GET", "certificates")["places"]:
            reasons = ", ".join(place["reasons"])
            print(place["citation"], place["text"], reasons, sep="\t", file=sys.stderr)
        made = client.call("POST", "certificates", {"certifier": certifier, "accept": accept})
    print(f"Revision {made['revision']} is certified. The record's hash is:", file=sys.stderr)
    print(made["hash"])


def chosen_hearing(config: "Config", name: str) -> str:
    """The configured hearing need not have been started yet."""
    known = {*config.hearing_names(), *([config.hearing.name] if config.hearing else [])}
    name = name or (
        config.hearing.name if config.hearing else min(known) if len(known) == 1 else ""
    )
    if name not in known:
        raise CantostenoError(
            f"give --hearing one of these: {', '.join(sorted(known)) or 'there is none yet'}"
        )
    return name

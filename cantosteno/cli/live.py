"""Commands that run the server, or a relay of it."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from cantosteno.cli.shared.options import ConfigFile, DataFolder, Port, Speed, load_configuration

if TYPE_CHECKING:
    from cantosteno.record.roles import Role
    from cantosteno.server.hearings.registry import HearingRegistry

app = Typer()


@app.command()
def demo(
    port: Port = 0,
    browser: Annotated[bool, Option(help="Open the viewer in a browser.")] = True,
    speed: Speed = 240,
) -> None:
    """Play a fictional trial from an emulated machine through the real pipeline."""
    import threading
    import webbrowser

    from cantosteno.cli.demo import run_demo

    def announce(links: dict["Role", str]) -> None:
        url = links.pop("reporter")
        print(f"Viewer: {url}")
        print("That is the reporter's page. Press 鍵盤 there to write yourself.", file=sys.stderr)
        for role, other in links.items():
            print(f"  {role:8}{other}", file=sys.stderr)
        print("The trial is fictional and model-written. Ctrl-C stops it.", file=sys.stderr)
        if browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    run_demo(port or 0, speed, announce)


@app.command()
def serve(config: ConfigFile = None, data: DataFolder = None, port: Port = None) -> None:
    """Record hearings from steno machines and show them live."""
    from cantosteno.server import run
    from cantosteno.server.links import EVERY_HEARING, link_url

    def announce(registry: "HearingRegistry") -> None:
        server = registry.config.server
        has_admin = any(link.hearing == EVERY_HEARING for link in registry.links.in_force())
        if has_admin or "JOURNAL_STREAM" in os.environ:  # A token must not reach the journal.
            print(
                "`cantosteno link --role admin` makes a link to the admin's page.", file=sys.stderr
            )
        else:
            token = registry.links.create(EVERY_HEARING, "admin")
            print(f"Admin: {link_url(server.address, EVERY_HEARING, token)}")
        print(f"Recording to {server.data}, on port {server.port}", file=sys.stderr)

    run.serve(load_configuration(config, data, port), announce)


@app.command()
def relay(
    config: Annotated[Path, Option(help="A TOML file with [relay], [broker] and [server].")],
    port: Port = None,
) -> None:
    """Serve the public feed of a server elsewhere, which it gets through the broker."""
    from cantosteno.relay.run import load_relay_config, run_relay

    settings = load_relay_config(config)
    if port is not None:
        settings.server.port = port
    run_relay(settings, lambda real: print(f"Relaying on port {real}", file=sys.stderr))

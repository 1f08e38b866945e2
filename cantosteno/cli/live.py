"""Commands that run the server or give access to it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from cantosteno.cli.options import ConfigFile, DataFolder, Speed
from cantosteno.record.views import Role

if TYPE_CHECKING:
    from cantosteno.server.config import Config

app = Typer()

Port = Annotated[int | None, Option(min=0, max=65535, help="0 takes any free port.")]


@app.command()
def demo(
    port: Port = 0,
    browser: Annotated[bool, Option(help="Open the viewer in a browser.")] = True,
    speed: Speed = 240,
) -> None:
    """Play a fictional trial from an emulated machine through the real pipeline."""
    import threading
    import webbrowser

    from cantosteno.server.demo import run_demo

    def announce(url: str) -> None:
        print(f"Viewer: {url}")
        print("The trial is fictional and model-written. Ctrl-C stops it.", file=sys.stderr)
        if browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    run_demo(port or 0, speed, announce)


@app.command()
def serve(config: ConfigFile = None, data: DataFolder = None, port: Port = None) -> None:
    """Record a hearing from a steno machine and show it live."""
    from cantosteno.server import run
    from cantosteno.server.access import Grant, Links, viewer_url

    settings = _configuration(config, data, port)
    links, hearing = Links(settings.data), settings.hearing.name

    def announce(bound_port: int) -> None:
        print(f"Recording to {settings.hearing_path}, on port {bound_port}", file=sys.stderr)
        if not settings.writer:
            print("No steno machine is set: give --config a file with [writer].", file=sys.stderr)
        if links.exist_for(hearing):
            print("Earlier links still work; `cantosteno link` makes another.", file=sys.stderr)
        else:
            token = links.create(Grant(hearing, "counsel"))
            print(f"Viewer: {viewer_url(settings.server.host, bound_port, token)}")

    run.serve(settings, announce)


@app.command()
def link(
    role: Annotated[Role, Option(case_sensitive=False)] = "counsel",
    config: ConfigFile = None,
    data: DataFolder = None,
    port: Port = None,
) -> None:
    """Print a new viewer's link to the configured hearing. The server may be running."""
    from cantosteno.server.access import Grant, Links, viewer_url

    settings = _configuration(config, data, port)
    token = Links(settings.data).create(Grant(settings.hearing.name, role))
    print(viewer_url(settings.server.host, settings.server.port, token))


def _configuration(path: Path | None, data: Path | None, port: int | None) -> "Config":
    from cantosteno.server.config import load_config

    config = load_config(path)
    if data is not None:
        config.server.data = str(data)
    if port is not None:
        config.server.port = port
    return config

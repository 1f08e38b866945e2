"""Commands that run the server or give access to it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from cantosteno.cli.options import ConfigFile, DataFolder, Encoding, Input, Speed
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
        print("To write yourself, press 鍵盤 Keyboard on the page.", file=sys.stderr)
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

    def announce(bound_port: int, _: object) -> None:
        print(f"Recording to {settings.hearing_path}, on port {bound_port}", file=sys.stderr)
        if not settings.writer and not settings.broker:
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


@app.command()
def pair(config: ConfigFile = None, data: DataFolder = None) -> None:
    """Print a new key for an agent at the configured hearing. The server may be running."""
    from cantosteno.server import agents

    print(agents.pair(_configuration(config, data, None)))


@app.command()
def add(
    file: Input = None,
    config: ConfigFile = None,
    data: DataFolder = None,
    port: Port = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Add strokes, such as a writer's backlog, to the end of the running hearing."""
    from cantosteno.hearing.offline import read_strokes
    from cantosteno.lexicon.layout import STANDARD_LAYOUT
    from cantosteno.server.client import in_batches, send_orders
    from cantosteno.text import read_lines

    strokes = [stroke for _, stroke in read_strokes(read_lines(file, encoding), STANDARD_LAYOUT)]
    send_orders(_configuration(config, data, port), in_batches(strokes))
    print(f"The hearing has these {len(strokes):,} strokes.", file=sys.stderr)


@app.command()
def close(config: ConfigFile = None, data: DataFolder = None, port: Port = None) -> None:
    """Close the running hearing. Each agent finishes sending, then deletes its own copy."""
    from cantosteno.server.client import send_orders
    from cantosteno.server.orders import Close

    send_orders(_configuration(config, data, port), [Close()])


def _configuration(path: Path | None, data: Path | None, port: int | None) -> "Config":
    from cantosteno.server.config import load_config

    config = load_config(path)
    if data is not None:
        config.server.data = str(data)
    if port is not None:
        config.server.port = port
    return config

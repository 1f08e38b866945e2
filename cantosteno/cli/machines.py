"""Commands about steno machines and the strokes that they send."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Option, Typer

from cantosteno.cli.shared.options import Encoding, Input, Speed, TheoryName
from cantosteno.devices.protocols.catalogue import SPLIT_KEY_PROTOCOLS, STREAMS
from cantosteno.errors import CantostenoError
from cantosteno.steno import Gap
from cantosteno.writers import ProtocolName, StreamProtocol

app = Typer()


@app.command()
def strokes(
    protocol: Annotated[StreamProtocol, Option(case_sensitive=False)], file: Input = None
) -> None:
    """Turn a capture of a writer's bytes into steno notation, one stroke a line."""
    parser = STREAMS[protocol]()
    signals = parser.feed(file.read_bytes() if file else sys.stdin.buffer.read()) + parser.close()
    lines: list[str] = []
    for signal in signals:
        if isinstance(signal, Gap):
            print(f"damaged bytes after stroke {len(lines)}: a stroke may be lost", file=sys.stderr)
        elif notation := str(signal):
            lines.append(f"{notation}\n")
    if not lines and Gap("damage") in signals:
        raise CantostenoError(f"the capture holds no {protocol} stroke: check --protocol")
    sys.stdout.write("".join(lines))


@app.command()
def emulate(
    file: Input = None,
    protocol: Annotated[ProtocolName, Option(case_sensitive=False)] = "gemini-pr",
    speed: Speed = 200,
    link: Annotated[Path | None, Option(help="Also name the port with this symbolic link.")] = None,
    steno: Annotated[bool, Option("--steno", help="Print the strokes, and play nothing.")] = False,
    theory: TheoryName = "default",
    encoding: Encoding = "utf-8",
) -> None:
    """Write Cantonese text on an emulated machine, which a server opens like a real one."""
    from cantosteno.devices.emulator import emulated_writer
    from cantosteno.lexicon.readings import Readings
    from cantosteno.lexicon.theory import Theory
    from cantosteno.lexicon.writing import StrokeWriter
    from cantosteno.text import read_lines

    loaded = Theory.load(theory)
    pen = StrokeWriter(loaded, Readings.shipped(), split_keys=protocol in SPLIT_KEY_PROTOCOLS)
    written = list(pen.write(read_lines(file, encoding)))
    if steno:
        sys.stdout.write("".join(f"{loaded.layout.notation_of(s)}\n" for s in written))
        return
    with emulated_writer(protocol, link) as machine:
        print(f"Port: {machine.port}")
        print(f"{len(written)} strokes will play once the port is opened.", file=sys.stderr)
        machine.play(written, speed)
        machine.wait_until_read()


@app.command()
def devices(
    port: Annotated[str, Argument(help="A port to watch.", show_default=False)] = "",
    protocol: Annotated[ProtocolName | None, Option(case_sensitive=False)] = None,
    baud: Annotated[int | None, Option(min=50, max=4_000_000)] = None,
) -> None:
    """List the writers. With a port, find its protocol, then show its bytes and strokes live."""
    import asyncio

    from cantosteno.devices.diagnose import watch

    if not port and not protocol:
        _list_devices()
        return
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(watch(port, protocol, baud, print))


def _list_devices() -> None:
    from cantosteno.devices.ports.finding import Kind, attached
    from cantosteno.devices.states import LinkError

    protocols, found = {"hid": "plover-hid", "usb": "stenograph"}, False
    for kind in get_args(Kind):
        try:
            for device in attached(kind):
                found = True
                name, description = device.identity or device.path, device.description
                print(name, device.path, protocols.get(kind, kind), description, sep="\t")
        except LinkError as error:
            print(f"USB was not searched. {error}", file=sys.stderr)
    hint = "`cantosteno devices PORT` checks one." if found else "No port or writer was found."
    print(hint, file=sys.stderr)


@app.command()
def agent(
    config: Annotated[Path, Option(help="A TOML file with [agent], [broker] and [writer].")],
) -> None:
    """Send a writer's strokes to a server elsewhere, keeping a copy until the hearing closes."""
    import asyncio

    from cantosteno.agent.config import load_agent_config
    from cantosteno.agent.sender import Agent
    from cantosteno.service import in_service

    async def run() -> None:
        task = asyncio.create_task(Agent(load_agent_config(config)).run())
        async with in_service(task.cancel) as say_ready:
            say_ready()
            with contextlib.suppress(asyncio.CancelledError):
                await task

    asyncio.run(run())

"""Commands about steno machines and the strokes that they send."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from cantosteno.cli.options import Encoding, Input, Speed, TheoryFile
from cantosteno.devices.protocols import PARSERS, ProtocolName

app = Typer()

Protocol = Annotated[ProtocolName, Option(case_sensitive=False)]


@app.command()
def strokes(protocol: Protocol, file: Input = None) -> None:
    """Turn a capture of a writer's bytes into steno notation, one stroke a line."""
    from cantosteno.errors import CantostenoError
    from cantosteno.steno import Gap

    parser = PARSERS[protocol]()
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
    protocol: Protocol = "gemini-pr",
    speed: Speed = 200,
    link: Annotated[Path | None, Option(help="Also name the port with this symbolic link.")] = None,
    steno: Annotated[bool, Option("--steno", help="Print the strokes, and play nothing.")] = False,
    theory: TheoryFile = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write Cantonese text on an emulated machine, which a server opens as a serial port."""
    from cantosteno.devices.emulator import EmulatedWriter
    from cantosteno.lexicon.readings import Readings
    from cantosteno.lexicon.theory import Theory
    from cantosteno.lexicon.writing import StrokeWriter
    from cantosteno.text import read_lines

    written = list(
        StrokeWriter(Theory.load(theory), Readings.shipped()).write(read_lines(file, encoding))
    )
    if steno:
        sys.stdout.write("".join(f"{stroke}\n" for stroke in written))
        return
    with EmulatedWriter(protocol, link) as machine:
        print(f"Port: {machine.port}")
        print(f"{len(written)} strokes will play once the port is opened.", file=sys.stderr)
        machine.play(written, speed)
        machine.wait_until_read()


@app.command()
def special_codes(theory: TheoryFile = None) -> None:
    """List the special codes: character, syllable and stroke. This also checks a theory."""
    from cantosteno.lexicon.theory import Theory

    for code in Theory.load(theory).special_codes:
        print(*code, sep="\t")

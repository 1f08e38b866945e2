"""The `practice` command, and the one that picks its words and sentences."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from cantosteno.cli.shared import options
from cantosteno.errors import CantostenoError
from cantosteno.writers import ProtocolName, WriterSettings

app, train = Typer(), Typer()

USUAL_PORT = 8341  # A browser keeps progress by address, so the port stays the same.


@app.command()
def practice(
    theory: options.TheoryName = "default",
    writer: Annotated[
        str, Option(help="A steno machine's port, as `cantosteno devices` lists it.")
    ] = "",
    protocol: Annotated[
        ProtocolName | None, Option(case_sensitive=False, show_default="gemini-pr")
    ] = None,
    baud: Annotated[int | None, Option(min=50, max=4_000_000)] = None,
    port: options.Port = USUAL_PORT,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
) -> None:
    """Learn a theory in a browser: lessons, dictation and lookup. It needs no hearing."""
    import threading
    import webbrowser

    from cantosteno.lexicon.theory import BUILT_IN_THEORIES, Theory
    from cantosteno.server.practice_app import serve_practice

    def announce(url: str) -> None:
        print(f"Practice: {url}")
        print("Your progress is kept in the browser. Ctrl-C stops it.", file=sys.stderr)
        if browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    Theory.load(theory)  # A fault in the file is named here, and not in the browser.
    name = theory.lower() if theory.lower() in BUILT_IN_THEORIES else Path(theory).name
    theories = {name: theory} | {each: each for each in BUILT_IN_THEORIES}
    try:
        is_wanted = writer or protocol
        machine = WriterSettings(writer, protocol or "gemini-pr", baud) if is_wanted else None
    except ValueError as error:
        raise CantostenoError(f"--writer: {error}") from None
    serve_practice(port or 0, theories, machine, announce)


@train.command()
def lessons(
    output: Annotated[Path, Option("--output", "-o", help="The .tsv.xz file.")],
) -> None:
    """Pick the practice course's words and sentences from the shipped court dialogue."""
    import lzma

    from cantosteno.text import read_lines
    from cantosteno.training import MATERIAL
    from cantosteno.training.lesson_material import lesson_rows

    dialogue = (line for path in sorted(MATERIAL.glob("*.txt")) for line in read_lines(path))
    output.write_bytes(lzma.compress("\n".join(lesson_rows(dialogue)).encode()))

"""The `cantosteno` program: its commands, and how they fail."""

import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated

from typer import Exit, Option, Typer

from cantosteno.cli import (
    audio,
    backups,
    clerk,
    correcting,
    evaluate,
    lexicon,
    live,
    machines,
    offline,
    practice,
    records,
    train,
)
from cantosteno.errors import CantostenoError, explain
from cantosteno.garbage import collect_seldom

app = Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # It would take [writer] in a help text for markup.
    pretty_exceptions_enable=False,  # They print local variables, which can hold testimony.
)
for commands in (live.app, clerk.app, machines.app, offline.app, records.app, lexicon.app):
    app.add_typer(commands)
app.add_typer(correcting.app)
app.add_typer(practice.app)
train.app.add_typer(practice.train)
train.app.add_typer(correcting.train)
evaluate.app.add_typer(correcting.evaluate)
app.add_typer(lexicon.dictionary_app, name="dictionary")
app.add_typer(audio.app, name="audio")
app.add_typer(backups.app, name="backups")
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")


def _print_version(is_asked_for: bool) -> None:
    if is_asked_for:
        print(f"cantosteno {version('cantosteno')}")
        raise Exit


@app.callback()
def _options(
    _: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Real-time Cantonese stenography for Hong Kong courts."""


def main() -> None:
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("cantosteno").setLevel(logging.INFO)
    try:
        app(prog_name="cantosteno")
    except (CantostenoError, OSError) as error:
        sys.exit(f"cantosteno: {explain(error)}")

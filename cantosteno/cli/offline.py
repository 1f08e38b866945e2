"""Commands that turn a file into text, with no server."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cantosteno.cli import options
from cantosteno.errors import CantostenoError
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record.views import Role, View
from cantosteno.text import read_lines

if TYPE_CHECKING:
    from cantosteno.decoders.lines import DecodedLine

app = Typer()


@app.command()
def decode(
    file: options.Input = None,
    domain: options.DomainName = "court",
    special_codes: Annotated[
        bool, Option(help="Whether the writer uses the special codes.")
    ] = True,
    lazy_sounds: Annotated[bool, Option(help="Whether a syllable may be a lazy sound.")] = True,
    as_json: Annotated[
        bool, Option("--json", help="Add flags, confidences and alternatives.")
    ] = False,
    name: options.Names = None,
    fast: options.Fast = False,
    theory: options.TheoryName = "default",
    style: options.StyleFile = None,
    model: options.ModelFolder = None,
    data: options.DataFolder = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Turn each line of Jyutping syllables into a line of text."""
    from cantosteno.decoders.lines import LineDecoder

    domains = options.load_domains(model, fast, data)
    decoder = LineDecoder(
        domains.model,
        Theory.load(theory),
        domain=domains[domain],
        special_codes=special_codes,
        lazy_sounds=lazy_sounds,
        names=name or (),
        style=HouseStyle.load(style) if style else None,
        assess=as_json,
    )
    for line in map(decoder.decode, read_lines(file, encoding)):
        print(_as_json(line) if as_json else line.text)


def _as_json(line: "DecodedLine") -> str:
    import msgspec

    seen = line.assessments
    return msgspec.json.encode(
        {
            "text": line.text,
            "flags": [index for index, each in enumerate(seen) if each.flags],
            "reasons": [each.flags for each in seen if each.flags],
            "confidence": [round(each.confidence, 3) for each in seen],
            "alternatives": [each.alternatives for each in seen],
        }
    ).decode()


@app.command()
def transcribe(
    file: options.Input = None,
    format_: options.Format = "txt",
    output: options.Output = None,
    dictionary: options.DictionaryFiles = None,
    english: options.EnglishFiles = None,
    domain: options.DomainName = "court",
    name: options.Names = None,
    fast: options.Fast = False,
    theory: options.TheoryName = "default",
    style: options.StyleFile = None,
    model: options.ModelFolder = None,
    data: options.DataFolder = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Turn strokes, in steno notation or a Plover log, into a transcript."""
    from cantosteno.hearing.offline import read_strokes, replay, unstored_hearing
    from cantosteno.record.events import Settings

    for source in [file, *(dictionary or ()), *(english or ())]:
        _refuse_to_overwrite(source, output)
    hearing = unstored_hearing(
        options.load_domains(model, fast, data),
        Theory.load(theory),
        Settings(domain=domain, names=tuple(name or ())),
        HouseStyle.load(style) if style else None,
    )
    hearing.use_dictionaries(options.load_stack(hearing.theory, dictionary, english))
    replay(hearing, read_strokes(read_lines(file, encoding), hearing.theory.layout))
    hearing.stop(0)
    _write(View(hearing.transcript, "reporter"), format_, output)


@app.command()
def export(
    hearing: Annotated[Path, Argument(help="A hearing's .sqlite file. The server may be running.")],
    format_: options.Format = "txt",
    output: options.Output = None,
    role: Annotated[Role, Option(case_sensitive=False, help="Whose view to export.")] = "counsel",
) -> None:
    """Write out a recorded hearing, checking its hash chain on the way."""
    from cantosteno.record.log import read_events
    from cantosteno.record.transcript import Transcript

    _refuse_to_overwrite(hearing, output)
    _write(View(Transcript(read_events(hearing)), role), format_, output)


def _refuse_to_overwrite(source: Path | None, output: Path | None) -> None:
    from cantosteno.record.log import is_hearing_file

    if (
        output
        and output.is_file()
        and ((source and output.samefile(source)) or is_hearing_file(output))
    ):
        raise CantostenoError(f"{output} is the input or a hearing's record, so it is left alone")


def _write(view: View, format_: str, output: Path | None) -> None:
    from cantosteno.exports import json, txt

    drawn = {"txt": txt.draw, "json": json.draw}[format_](view.everything())
    if output:
        output.write_text(drawn, "utf-8")
    else:
        sys.stdout.write(drawn)

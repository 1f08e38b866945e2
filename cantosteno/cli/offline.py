"""Commands that turn a file into text, with no server."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cantosteno.cli.notes import NotesDate, mention_what_it_lacks, notes_file
from cantosteno.cli.shared import options
from cantosteno.cli.shared.output import check_output, write_output
from cantosteno.clock import court_time, now
from cantosteno.exports.request import ExportRequest
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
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
    papers: options.PaperFiles = None,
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
        papers=options.load_papers(papers, domains.model, encoding),
        style=HouseStyle.load(style) if style else None,
        assess=as_json,
    )
    for line in map(decoder.decode, read_lines(file, encoding)):
        print(_as_json(line) if as_json else line.text)


@app.command()
def prepare(
    files: Annotated[list[Path], Argument(help="docx, PDF, RTF or text.", show_default=False)],
    model: options.ModelFolder = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """List the names and terms in a case's papers: each, a TAB, its kind, a TAB, its count."""
    from cantosteno.decoders.model import Model

    studied = options.load_papers(files, Model(model, fast=True), encoding)
    for found in studied.findings if studied else ():
        print(found.text, found.kind, found.count, sep="\t")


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
    format_: options.FileFormat = "txt",
    output: options.Output = None,
    lines: options.Lines = None,
    dictionary: options.DictionaryFiles = None,
    english: options.EnglishFiles = None,
    domain: options.DomainName = "court",
    name: options.Names = None,
    papers: options.PaperFiles = None,
    fast: options.Fast = False,
    theory: options.TheoryName = "default",
    style: options.StyleFile = None,
    model: options.ModelFolder = None,
    data: options.DataFolder = None,
    encoding: options.Encoding = "utf-8",
    date: NotesDate = None,
) -> None:
    """Turn strokes into a transcript: notation, a Plover log, a paper tape or RTF/CRE."""
    from cantosteno.exports.making import export_unstored
    from cantosteno.hearing.offline import replay, unstored_hearing
    from cantosteno.record.settings import Settings

    check_output(output, format_, [file, *(dictionary or ()), *(english or ())])
    hearing = unstored_hearing(
        domains := options.load_domains(model, fast, data),
        Theory.load(theory),
        Settings(domain=domain, names=tuple(name or ()), margin=lines or "numbers"),
        HouseStyle.load(style) if style else None,
    )
    if studied := options.load_papers(papers, domains.model, encoding):
        hearing.lessons.papers.use_at_once(studied)
    stack = options.load_stack(hearing.theory, dictionary, english)
    hearing.use_dictionaries(lambda _: stack)
    day = (date or court_time(now())).date()
    notes = notes_file(file, encoding, day).read(hearing.theory.layout)
    mention_what_it_lacks(notes, None if date else day)
    replay(hearing, notes.strokes)
    hearing.stop(0)
    write_output(export_unstored(hearing.history, ExportRequest(format_, "reporter")), output)

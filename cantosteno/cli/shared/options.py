"""Arguments that several commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cantosteno.exports.request import Format
from cantosteno.files import default_data_folder
from cantosteno.record.settings import Margin

if TYPE_CHECKING:
    from cantosteno.decoders.domain import Domains
    from cantosteno.decoders.model import Model
    from cantosteno.decoders.papers.study import Study
    from cantosteno.lexicon.dictionaries.stack import Stack
    from cantosteno.lexicon.theory import Theory
    from cantosteno.server.config import Config

Input = Annotated[
    Path | None, Argument(metavar="[FILE]", help="Standard input if left out.", show_default=False)
]
Output = Annotated[Path | None, Option("--output", "-o", help="Standard output if left out.")]
Encoding = Annotated[str, Option(help="The input's encoding, such as big5hkscs.")]
FileFormat = Annotated[
    Format, Option("--format", case_sensitive=False, help="txt has no page or line numbers.")
]
Lines = Annotated[
    Margin | None, Option(case_sensitive=False, help="Lines numbered 1-25, or lettered A-V.")
]
TheoryName = Annotated[str, Option("--theory", help="default, maajik, or a theory's file.")]
DictionaryFiles = Annotated[
    list[Path] | None, Option("--dictionary", help="A JSON or RTF dictionary. The first wins.")
]
EnglishFiles = Annotated[
    list[Path] | None, Option("--english", help="A dictionary for English mode. The first wins.")
]
StyleFile = Annotated[Path | None, Option("--style", help="A court's own house style.")]
ModelFolder = Annotated[Path | None, Option("--model", help="A folder from `train cantonese`.")]
Fast = Annotated[bool, Option("--fast", help="Leave out the neural scorer.")]
DomainName = Annotated[
    str, Option("--domain", help="court, traffic, assault, robbery, or one from `train domain`.")
]
Names = Annotated[
    list[str] | None, Option("--name", help="A name in the case. Give it once for each.")
]
PaperFiles = Annotated[
    list[Path] | None,
    Option("--papers", help="A docx, PDF, RTF or text file of the case. Give it once for each."),
]
DataFolder = Annotated[
    Path | None,
    Option(
        "--data",
        help="Where hearings, links and domains are kept.",
        show_default="~/.local/share/cantosteno",
    ),
]
TrainingData = Annotated[
    Path, Argument(exists=True, file_okay=False, help="Laid out as the model card says.")
]
NewModel = Annotated[Path, Option("--output", "-o", help="The model's folder.")]
WorkFolder = Annotated[Path, Option(help="Keeps checkpoints, so that a stopped run carries on.")]
ConfigFile = Annotated[Path | None, Option("--config", help="A TOML configuration file.")]
Port = Annotated[int | None, Option(min=0, max=65535, help="0 takes any free port.")]
Speed = Annotated[float, Option(min=1, help="Strokes a minute.")]


def load_configuration(path: Path | None, data: Path | None, port: int | None) -> "Config":
    from cantosteno.server.config import load_config

    config = load_config(path)
    if data is not None:
        config.server.data = str(data)
    if port is not None:
        config.server.port = port
    return config


def load_domains(model: Path | None, fast: bool, data: Path | None) -> "Domains":
    from cantosteno.decoders.domain import Domains
    from cantosteno.decoders.model import Model

    return Domains(Model(model, fast), (data or default_data_folder()) / "domains")


def load_papers(paths: list[Path] | None, model: "Model", encoding: str) -> "Study | None":
    if not paths:
        return None
    from cantosteno.decoders.papers.study import study_files

    return study_files(paths, model, encoding, _mention_scans)


def _mention_scans(path: Path, pages: str) -> None:
    print(
        f"{path}: these pages have no text, and were not read: {pages}. "
        "If they are scans, run the file through text recognition (OCR) first",
        file=sys.stderr,
    )


def load_stack(
    theory: "Theory", personal: list[Path] | None, english: list[Path] | None
) -> "Stack":
    from cantosteno.lexicon.dictionaries.dictionary import Dictionary
    from cantosteno.lexicon.dictionaries.loading import shelve, summary
    from cantosteno.lexicon.dictionaries.stack import Shelf, Stack

    def load(path: Path, shelf: Shelf) -> Dictionary:
        dictionary = shelve(path, shelf, theory)
        if problems := len(dictionary.problems):
            print(summary(path, shelf, len(dictionary.entries), problems), file=sys.stderr)
        return dictionary

    return Stack(
        personal=[load(path, "personal") for path in personal or ()],
        english=[load(path, "english") for path in english or ()],
    )

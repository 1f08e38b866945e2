"""Arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from cantosteno.files import default_data_folder

if TYPE_CHECKING:
    from cantosteno.decoders.domain import Domains

Input = Annotated[
    Path | None, Argument(metavar="[FILE]", help="Standard input if left out.", show_default=False)
]
Output = Annotated[Path | None, Option("--output", "-o", help="Standard output if left out.")]
Encoding = Annotated[str, Option(help="The input's encoding, such as big5hkscs.")]
Format = Annotated[Literal["txt", "json"], Option("--format", case_sensitive=False)]
TheoryFile = Annotated[
    Path | None, Option("--theory", help="A theory file to use in place of the default.")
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
DataFolder = Annotated[
    Path | None,
    Option(
        "--data",
        help="Where hearings, links and domains are kept.",
        show_default="~/.local/share/cantosteno",
    ),
]
ConfigFile = Annotated[Path | None, Option("--config", help="A TOML configuration file.")]
Speed = Annotated[float, Option(min=1, help="Strokes a minute.")]


def load_domains(model: Path | None, fast: bool, data: Path | None) -> "Domains":
    from cantosteno.decoders.domain import Domains
    from cantosteno.decoders.model import Model

    return Domains(Model(model, fast), (data or default_data_folder()) / "domains")

"""Commands that build models."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cantosteno.cli.shared import options
from cantosteno.errors import CantostenoError
from cantosteno.files import default_data_folder, make_private_folder

app = Typer(help="Build models.", no_args_is_help=True)

Files = Annotated[list[Path], Argument(exists=True, dir_okay=False, show_default=False)]


@app.command()
def domain(
    name: str,
    files: Files,
    data: options.DataFolder = None,
    fast: options.Fast = False,
    model: options.ModelFolder = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Build a court's own domain from past transcripts: text, .docx or hearing files."""
    from rich.console import Console
    from rich.progress import Progress

    from cantosteno.decoders.domain import domain_path
    from cantosteno.decoders.model import Model
    from cantosteno.training.cantonese.domains import STAGES, build_domain
    from cantosteno.training.common.transcripts import read_transcript

    path = domain_path((data or default_data_folder()) / "domains", name)
    with Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task("Reading", total=STAGES + 1)
        lines = [line for file in files for line in read_transcript(file, encoding)]
        make_private_folder(path.parent)
        trial = build_domain(
            lines,
            Model(model, fast),
            path,
            lambda stage: progress.update(task, advance=1, description=stage),
        )
        progress.update(task, advance=1, description="Done")
    print(f"Built the domain {name} from {trial.characters:,} characters: {path}")
    print(
        f"Accuracy on {trial.held_out:,} held-out characters: "
        f"{trial.before:.1%} before, {trial.after:.1%} after"
    )


@app.command()
def special_codes(
    files: Files,
    fast: options.Fast = False,
    theory: options.TheoryName = "default",
    model: options.ModelFolder = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Propose special codes from the errors on transcripts, or on text with Jyutping (.tsv)."""
    from cantosteno.decoders.lines import LineDecoder
    from cantosteno.decoders.model import Model
    from cantosteno.lexicon.theory import Theory
    from cantosteno.text import without_speaker
    from cantosteno.training.cantonese.evaluation import line_of, read_evaluation_set, run
    from cantosteno.training.cantonese.special_codes import KEYS, propose_codes
    from cantosteno.training.common.transcripts import read_transcript

    loaded, lines = Model(model, fast), []
    for file in files:
        if file.suffix.lower() == ".tsv":
            lines += read_evaluation_set(file, encoding)
        else:
            lines += [
                line_of(loaded.style.respell(without_speaker(t)))
                for t in read_transcript(file, encoding)
            ]
    proposals = propose_codes(
        run(LineDecoder(loaded, Theory.load(theory), special_codes=False), lines).outcomes
    )
    for key in KEYS:
        print(f'[special_codes."{key}"]')
        for character, syllable, its_key, errors_removed in proposals:
            if its_key == key:
                print(f'{syllable} = "{character}" # {errors_removed} errors')
        print()


@app.command()
def briefs(
    files: Files,
    words: Annotated[Path | None, Option(help="A word a line. Briefs favour these.")] = None,
    count: Annotated[int, Option(min=1)] = 500,
    theory: options.TheoryName = "default",
    encoding: options.Encoding = "utf-8",
) -> None:
    """Propose more briefs, by the default theory's rule, for phrases that transcripts use most."""
    from cantosteno.lexicon.style import HouseStyle
    from cantosteno.lexicon.theory import Theory
    from cantosteno.text import read_lines, without_speaker
    from cantosteno.training.cantonese.briefs import propose_briefs
    from cantosteno.training.common.transcripts import read_transcript

    style, loaded = HouseStyle.load(), Theory.load(theory)
    if loaded.file.hand:
        raise CantostenoError("the rule for briefs needs a theory on the standard keys")
    texts = ["\n".join(map(without_speaker, read_transcript(file, encoding))) for file in files]
    rows = read_lines(words, encoding) if words else ()
    known = {style.respell(row.split("\t")[0].strip()) for row in rows}
    print("[briefs]")
    for chord, phrase, sounds in propose_briefs([*map(style.respell, texts)], known, loaded, count):
        print(f'"{chord}" = "{phrase} {" ".join(sounds)}"')


@app.command()
def cantonese(
    data: options.TrainingData,
    output: options.NewModel,
    work: options.WorkFolder = Path("build/train"),
    build_binary: Annotated[
        Path | None, Option(help="KenLM's tool. Without it, the n-grams stay ARPA.")
    ] = None,
    neural_syllables: Annotated[
        int, Option(min=0, help="0 leaves the neural scorer out.")
    ] = 120_000_000,
) -> None:
    """Build the whole Cantonese model."""
    with needing_the_train_extra():
        if neural_syllables:  # Fail now, and not after ten minutes of counting.
            import cantosteno.training.cantonese.context.neural  # noqa: F401
        from cantosteno.training.cantonese.build import build_model
    if build_binary and not shutil.which(build_binary):
        raise CantostenoError(f"--build-binary: {build_binary} is not a program")

    build_model(
        data,
        output,
        work,
        build_binary,
        neural_syllables,
        lambda line: print(line, file=sys.stderr),
    )


@app.command()
def font(
    collection: Annotated[Path, Argument(exists=True, help="NotoSansCJK-Regular.ttc")],
    output: Annotated[Path, Option("--output", "-o", help="The .woff2 file.")],
) -> None:
    """Cut the pages' font down to the lexicon's characters."""
    from cantosteno.lexicon.readings import Readings
    from cantosteno.training.common.font import cut_font

    cut_font(collection, Readings.shipped(), output)


@app.command()
def words(
    lexicon: Annotated[Path, Argument(exists=True, file_okay=False, help="The word lists.")],
    output: Annotated[Path, Option("--output", "-o", help="The .txt.xz file.")],
) -> None:
    """Rank the words that a transcript's index is cut into."""
    import lzma

    from cantosteno.lexicon.style import HouseStyle
    from cantosteno.training.cantonese.vocabulary import WordLists

    ranked = WordLists(lexicon, HouseStyle.load()).commonest(90_000)
    output.write_bytes(lzma.compress("\n".join(ranked).encode()))


@app.command()
def english_words(
    scowl: Annotated[Path, Argument(exists=True, file_okay=False, help="SCOWL's word lists.")],
    output: Annotated[Path, Option("--output", "-o", help="The .txt.xz file.")],
) -> None:
    """Gather the words that decide how an English suffix is spelt."""
    from cantosteno.training.common.english_words import english_word_list

    output.write_bytes(english_word_list(scowl))


@contextmanager
def needing_the_train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise CantostenoError(
            f"this needs {error.name}: install cantosteno with its `all` extra"
        ) from None

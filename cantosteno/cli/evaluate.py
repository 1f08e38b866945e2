"""Commands that measure accuracy."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cantosteno.cli.shared import options
from cantosteno.errors import CantostenoError

app = Typer(help="Measure accuracy.", no_args_is_help=True)

Sets = Annotated[list[Path], Argument(help="Rows of text, TAB, Jyutping.", show_default=False)]


@app.command()
def cantonese(
    files: Sets,
    noise: Annotated[bool, Option("--noise", help="Also try lazy sounds and misstrokes.")] = False,
    domain: options.DomainName = "court",
    papers: options.PaperFiles = None,
    fast: options.Fast = False,
    theory: options.TheoryName = "default",
    model: options.ModelFolder = None,
    data: options.DataFolder = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Measure the decoder and the flagger, without the special codes and with them."""
    from cantosteno.lexicon.theory import Theory
    from cantosteno.training.cantonese.evaluation import read_evaluation_set
    from cantosteno.training.cantonese.measuring.report import EvaluationReport

    sets = [read_evaluation_set(file, encoding) for file in files]
    domains = options.load_domains(model, fast, data)
    studied = options.load_papers(papers, domains.model, encoding)
    reports = [
        EvaluationReport(lines, domains.model, Theory.load(theory), domains[domain], studied)
        for lines in sets
    ]
    columns = [report.clean() | (report.noisy() if noise else {}) for report in reports]
    print_columns(files, columns)


@app.command()
def writing(
    files: Sets,
    theory: options.TheoryName = "default",
    papers: options.PaperFiles = None,
    editor: Annotated[
        bool, Option("--editor", help="Correct the text 40 characters behind, once it is scored.")
    ] = False,
    fast: options.Fast = False,
    model: options.ModelFolder = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Measure a theory: the strokes that it needs, and the accuracy of their live translation.

    Files with no Jyutping are plain dialogue, a paragraph a line. Signs and speakers count too.
    """
    from cantosteno.lexicon.theory import Theory
    from cantosteno.training.cantonese.evaluation import read_evaluation_set
    from cantosteno.training.cantonese.measuring import dialogue_report as dialogue
    from cantosteno.training.cantonese.measuring.writing_report import writing_report

    if dialogues := dialogue.read_dialogues(files, encoding):
        if papers or editor:
            raise CantostenoError("--papers and --editor need evaluation sets, with Jyutping")
        domains, loaded = options.load_domains(model, fast, None), Theory.load(theory)
        print_columns(files, [dialogue.dialogue_report(d, domains, loaded) for d in dialogues])
        return
    sets = [read_evaluation_set(file, encoding) for file in files]
    domains, loaded = options.load_domains(model, fast, None), Theory.load(theory)
    studied = options.load_papers(papers, domains.model, encoding)
    print_columns(files, [writing_report(each, domains, loaded, studied, editor) for each in sets])


@app.command()
def paper(
    data: options.TrainingData,
    peers: Annotated[
        Path | None, Option(help="A folder with the `libime` and `rime` drivers.")
    ] = None,
    fast: options.Fast = False,
    theory: options.TheoryName = "default",
    model: options.ModelFolder = None,
) -> None:
    """Reproduce the stenography paper's four tables, with our model beside the paper's."""
    from cantosteno.decoders.model import Model
    from cantosteno.lexicon.theory import Theory
    from cantosteno.training.cantonese.measuring.paper import paper_tables

    for table in paper_tables(data, Model(model, fast), Theory.load(theory), peers):
        print_table(*table)
        print()


def print_columns(files: Sequence[Path], columns: Sequence[Mapping[str, float]]) -> None:
    rows = {row: [column[row] for column in columns] for row in columns[0]}
    print_table("%", [file.stem for file in files], rows)


def print_table(title: str, columns: Sequence[str], rows: Mapping[str, Sequence[float]]) -> None:
    """Shares as percentages, in Markdown that also reads well in a terminal."""
    width = max(map(len, [title, *rows]))
    headings = [column.rjust(6) for column in columns]
    print(f"| {title:{width}} | {' | '.join(headings)} |")
    print(f"|{'-' * (width + 2)}|{'|'.join('-' * (len(h) + 1) + ':' for h in headings)}|")
    for label, shares in rows.items():
        cells = (f"{100 * share:{len(h)}.2f}" for share, h in zip(shares, headings, strict=True))
        print(f"| {label:{width}} | {' | '.join(cells)} |")

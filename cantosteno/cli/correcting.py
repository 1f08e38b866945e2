"""The `correct` command, and those that train and measure the correctors."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

from typer import Argument, Option, Typer

from cantosteno.cli.evaluate import print_columns, print_table
from cantosteno.cli.shared import options
from cantosteno.cli.train import Files, needing_the_train_extra
from cantosteno.correctors.edits import LONGEST_REQUEST, Language
from cantosteno.correctors.loading import Method, Models, load_corrector
from cantosteno.errors import CantostenoError
from cantosteno.text import read_lines

if TYPE_CHECKING:
    from cantosteno.training.common.fitting import TrainingRun

app, train, evaluate = Typer(), Typer(), Typer()

_Method = Annotated[Method, Option(case_sensitive=False, help="`paper` is the published method.")]
_BaseModel = Annotated[
    Path | None, Option(help="A folder with bert-base-chinese.", show_default="from the hub")
]
_Model = Annotated[
    Path | None, Option(help="What `train chinese`, `train confusions` or `train korean` wrote.")
]
_Effort = Annotated[float, Option(min=0, help="The share of the full training to do.")]


@app.command()
def correct(
    language: Annotated[Language, Option("--lang", case_sensitive=False)],
    file: options.Input = None,
    as_json: Annotated[bool, Option("--json", help="An object a line, with the edits.")] = False,
    phases: Annotated[
        bool, Option("--phases", help="With --json: Korean after each phase.")
    ] = False,
    term: Annotated[list[str] | None, Option(help="A name or term to leave alone.")] = None,
    terms: Annotated[Path | None, Option(help="A file of them, one a line.")] = None,
    method: _Method = "default",
    model: _Model = None,
    base_model: _BaseModel = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Correct standard Chinese (zh), Cantonese (yue) or Korean (ko), line by line."""
    import msgspec

    kept = [*(term or ()), *(read_lines(terms, encoding) if terms else ())]
    corrector = load_corrector(language, method, _models(model, base_model))
    is_typed = file is None and sys.stdin.isatty()
    for lines in _batches(read_lines(file, encoding), 0 if is_typed else LONGEST_REQUEST):
        corrections = corrector.correct(lines, kept)
        if as_json:
            shown = corrections if phases else [c.without_phases() for c in corrections]
            sys.stdout.write(msgspec.json.Encoder().encode_lines(shown).decode())
        else:
            print("\n".join(correction.text for correction in corrections))


@train.command()
def chinese(
    data: options.TrainingData,
    output: options.NewModel,
    work: options.WorkFolder = Path("build/train"),
    effort: _Effort = 1.0,
    base_model: _BaseModel = None,
    continue_from: Annotated[
        Path | None,
        Option(exists=True, file_okay=False, help="A model to train further, which a CPU can do."),
    ] = None,
    minutes: Annotated[
        float | None, Option(min=0.01, help="Skip batches to end each phase in this time.")
    ] = None,
) -> None:
    """Build the whole Chinese model: the default corrector and DPL-Corr's detectors."""
    from cantosteno.correctors.chinese.base import find_base_model

    with needing_the_train_extra():
        from cantosteno.training.chinese.build import build_chinese

    run = _run(output, work, effort)._replace(minutes=minutes)
    build_chinese(data, find_base_model(base_model), output, run, continue_from)


@train.command("names")
def train_names(
    data: options.TrainingData, output: options.NewModel, effort: _Effort = 1.0
) -> None:
    """Build the recogniser that keeps `zh` and `yue` away from the names of people and places."""
    with needing_the_train_extra():
        from cantosteno.training.names.build import build_names

    output.mkdir(parents=True, exist_ok=True)
    build_names(data, output, effort, lambda line: print(line, file=sys.stderr))


@train.command()
def confusions(
    files: Files,
    output: Annotated[Path, Option("--output", "-o", help="The .tsv file.")],
    encoding: options.Encoding = "utf-8",
) -> None:
    """Learn a source's Cantonese confusions from rows of faulty text, TAB, right text."""
    from cantosteno.correctors.sound_alikes import count_confusions, save_confusions
    from cantosteno.training.common.pairs import read_pairs

    if output.exists() and any(map(output.samefile, files)):
        raise CantostenoError(f"{output} is the input, so it is left alone")
    counts = count_confusions(pair for file in files for pair in read_pairs(file, encoding))
    save_confusions(counts, output)
    print(f"Counted {sum(slip != meant for slip, meant in counts):,} confusions: {output}")


@train.command()
def korean(
    files: Files,
    output: options.NewModel,
    alone: Annotated[bool, Option("--alone", help="Leave out the shipped rules.")] = False,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Learn the three phases from rows of raw, spaced and right text, or of raw and right text."""
    from cantosteno.assets import asset
    from cantosteno.correctors.korean.corrector import composed
    from cantosteno.training.common.pairs import read_rows
    from cantosteno.training.korean.build import build_from_corpus

    rows = [[*map(composed, row)] for file in files for row in read_rows(file, (2, 3), encoding)]
    output.mkdir(parents=True, exist_ok=True)
    syllables, words = build_from_corpus(rows, output, None if alone else asset("korean"))
    print(f"Learned {syllables:,} syllable rules and {words:,} word rules: {output}")


@train.command()
def korean_default(
    data: options.TrainingData,
    output: options.NewModel,
    work: options.WorkFolder = Path("build/train"),
    effort: _Effort = 1.0,
) -> None:
    """Build the Korean spacing network and the paper's rules, from unlabelled text."""
    from cantosteno.training.korean.build import build_korean

    with needing_the_train_extra():
        build_korean(data, output, _run(output, work, effort))


@train.command()
def korean_speller(
    data: options.TrainingData,
    output: Annotated[
        Path, Option("--output", "-o", help="The folder that `train korean-default` wrote.")
    ],
    dictionary: Annotated[
        Path, Option(exists=True, dir_okay=False, help="mecab-ko-dic's sys.dic.")
    ],
    build_binary: Annotated[
        Path | None,
        Option(
            exists=True, dir_okay=False, help="KenLM's tool. Without it, the n-grams stay ARPA."
        ),
    ] = None,
) -> None:
    """Build the Korean language model, lexicon, models of names and ranker."""
    from cantosteno.training.korean.build import build_speller

    with needing_the_train_extra():
        build_speller(data, dictionary, output, build_binary, _progress)


@evaluate.command("chinese")
def evaluate_chinese(
    files: Files,
    method: _Method = "default",
    model: _Model = None,
    base_model: _BaseModel = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Score rows of faulty text, TAB, right text. `--method paper` gives DPL-Corr's Table 1."""
    from cantosteno.correctors.chinese.base import find_base_model, require_extra
    from cantosteno.training.chinese import report

    sets = [report.read_passages(file, encoding) for file in files]
    if method == "default":
        corrector = load_corrector("zh", method, _models(model, base_model))
        rows = {
            f.name: report.row_of(report.measure(corrector, s))
            for f, s in zip(files, sets, strict=True)
        }
        print_table("%", report.COLUMNS, rows)
    else:
        require_extra(method)
        for file, pairs in zip(files, sets, strict=True):
            found = report.paper_rows(find_base_model(base_model), model, pairs)
            print_table(file.name, report.COLUMNS, {label: report.row_of(s) for label, s in found})


@evaluate.command("names")
def evaluate_names(
    files: Files,
    language: Annotated[Literal["zh", "yue"], Option("--lang", case_sensitive=False)],
    count: Annotated[int, Option(min=1, help="How many names of each kind to try.")] = 400,
    people: Annotated[list[Path] | None, Option(help="A file of real names, one a line.")] = None,
    places: Annotated[list[Path] | None, Option(help="A file of real places, one a line.")] = None,
    method: _Method = "default",
    model: _Model = None,
    base_model: _BaseModel = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Put names of people and places into right Chinese, and measure how many are changed."""
    from cantosteno.correctors.respelling import Respeller
    from cantosteno.training.names import report

    lines = (row.partition("\t")[0] for file in files for row in read_lines(file, encoding))
    lists = (report.read_lists(each or [], encoding) for each in (people, places))
    kinds = [*report.named_sentences(lines, count, *lists)]
    corrector = cast(Respeller, load_corrector(language, method, _models(model, base_model)))
    print_table("%", report.COLUMNS, report.names_report(corrector, kinds))


@evaluate.command("sound-alikes")
def evaluate_sound_alikes(
    files: Files, model: _Model = None, encoding: options.Encoding = "utf-8"
) -> None:
    """Put synthetic errors into right Cantonese, and measure how many the corrector removes."""
    from cantosteno.training.cantonese.measuring.sound_errors import correction_report

    corrector = load_corrector("yue", "default", _models(model, None))
    sets = ([row.partition("\t")[0] for row in read_lines(file, encoding)] for file in files)
    print_columns(files, [correction_report(corrector, lines) for lines in sets])


@evaluate.command("korean")
def evaluate_korean(
    files: Annotated[
        list[Path] | None, Argument(exists=True, dir_okay=False, show_default=False)
    ] = None,
    slips: Annotated[
        bool, Option("--slips", help="Put a simulated typist's slips into the right text instead.")
    ] = False,
    names: Annotated[
        int, Option(min=0, help="Make up this many names, and count those that are changed.")
    ] = 0,
    method: _Method = "default",
    model: _Model = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Reproduce the paper's Table 1: spacing (p), syllables (s) and words (w) in every order."""
    from cantosteno.correctors.korean.corrector import KoreanCorrector
    from cantosteno.training.common.pairs import read_rows
    from cantosteno.training.korean.measuring import synthetic
    from cantosteno.training.korean.measuring.report import COLUMNS, phase_rows

    if not files and (slips or not names):
        raise CantostenoError("name a file of raw and right text to measure on")
    corrector = KoreanCorrector(model, paper=method == "paper")
    for file in files or ():
        pairs = [(row[0], row[-1]) for row in read_rows(file, (2, 3), encoding)]
        if slips:
            rows = synthetic.slip_rows(corrector, [right for _, right in pairs])
            print_table(file.name, synthetic.SLIP_COLUMNS, dict(rows))
        else:
            print_table(file.name, COLUMNS, dict(phase_rows(corrector, pairs)))
        print()
    if names:
        print_table("%", synthetic.NAME_COLUMNS, dict(synthetic.name_rows(corrector, names)))


def _models(model: Path | None, base_model: Path | None) -> Models:
    own = str(model or "")
    return Models(str(base_model or ""), chinese=own, confusions=own, korean=own)


def _batches(lines: Iterable[str], characters: int) -> Iterator[list[str]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line) + 1
        if size > characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _run(output: Path, work: Path, effort: float) -> "TrainingRun":
    from cantosteno.training.common.fitting import TrainingRun

    for folder in output, work:
        folder.mkdir(parents=True, exist_ok=True)
    return TrainingRun(work, _progress, effort)


def _progress(line: str) -> None:
    print(line, file=sys.stderr)

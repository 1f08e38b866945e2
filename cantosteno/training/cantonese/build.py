"""Builds the whole Cantonese model from the training data."""

import gc
import shutil
import tempfile
from collections.abc import Callable
from hashlib import sha256
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cantosteno.decoders.bigrams import Bigrams
from cantosteno.decoders.domain import domain_path
from cantosteno.decoders.model import (
    BIGRAMS,
    MANIFEST,
    NEIGHBOURS,
    NEURAL,
    Calibration,
    CantoneseManifest,
    Model,
)
from cantosteno.decoders.papers.study import study
from cantosteno.lexicon.readings import READINGS, Readings
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.symbols import to_sentences
from cantosteno.lexicon.theory import Theory
from cantosteno.text import read_lines, without_speaker
from cantosteno.training import MATERIAL
from cantosteno.training.cantonese.calibration import Trial, calibrate
from cantosteno.training.cantonese.context.neighbours import count_neighbours
from cantosteno.training.cantonese.corpus import Corpus, read_corpus
from cantosteno.training.cantonese.domains import fit_share, write_domain
from cantosteno.training.cantonese.evaluation import (
    lines_of,
    write_evaluation_set,
)
from cantosteno.training.cantonese.ngrams import estimate_ngrams, pack_trie
from cantosteno.training.cantonese.readings import estimate_readings
from cantosteno.training.cantonese.vocabulary import WordLists

_MADE_UP = ("words", "numbers", "meetings")  # Their characters meet as they never would.
_DOMAINS = ("traffic", "assault", "robbery")
# Each context scorer's cutoff is where a wider search stopped gaining on the held-out text.
_FAST_CUTOFF, _NEURAL_CUTOFF = -2.6, -3.0


def build_model(
    data: Path,
    output: Path,
    work: Path,
    build_binary: Path | None,
    neural_syllables: int,
    report: Callable[[str], None],
) -> None:
    """Build the model in `output`, which changes only at the end.

    `work` keeps the checkpoint and the held-out text.
    """
    work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        folder = Path(scratch, "model")
        _build(data, folder, work, build_binary, neural_syllables, report)
        shutil.copytree(folder, output, dirs_exist_ok=True, copy_function=_replace_file)


def _build(
    data: Path,
    folder: Path,
    work: Path,
    build_binary: Path | None,
    neural_syllables: int,
    report: Callable[[str], None],
) -> None:
    (folder / "domains").mkdir(parents=True)
    report("reading the text and bringing it to the house style")
    style = HouseStyle.load()
    vocabulary = WordLists(data / "cantonese/lexicon", style)
    corpus = read_corpus(data, style, vocabulary)
    gc.freeze()  # A million sentences would be walked at every full collection.
    write_evaluation_set(chain.from_iterable(corpus.held_out.values()), work / "held-out.tsv")

    report("counting readings, neighbours and bigrams")
    Readings.save(estimate_readings(corpus, vocabulary.character_readings), folder / READINGS)
    readings = Readings.load(folder / READINGS)
    count_neighbours(corpus, readings, folder / NEIGHBOURS)
    running_text = (text for name, text in corpus.sources.items() if name not in _MADE_UP)
    Bigrams.count(
        (sentence.symbols for sentence in chain.from_iterable(running_text)), folder / BIGRAMS
    )

    report("estimating n-grams")
    ngrams = folder / "ngrams.arpa"
    shares = estimate_ngrams(corpus, ngrams)
    report("fitted shares: " + ", ".join(f"{name} {share:.2f}" for name, share in shares.items()))
    if build_binary:
        pack_trie(build_binary, ngrams, ngrams.with_suffix(".trie"))
        ngrams.unlink()
        ngrams = ngrams.with_suffix(".trie")

    if neural_syllables:
        # These are imported here because nothing else in the build needs torch.
        from cantosteno.training.cantonese.context.neural import train_network
        from cantosteno.training.common.fitting import TrainingRun

        network = train_network(corpus, readings, neural_syllables, TrainingRun(work, report))
        network.export(folder / NEURAL)

    report("fitting the fusion weights and the flagger, and building the domains")
    finish_model(folder, ngrams.name, corpus)


def finish_model(folder: Path, ngrams: str, corpus: Corpus) -> None:
    has_network = (folder / NEURAL).exists()
    manifest = CantoneseManifest(
        id="", ngrams=ngrams, neural=Calibration() if has_network else None
    )
    _write_manifest(manifest, folder)
    theory, fast = Theory.load(), Model(folder, fast=True)
    trials = _trials(corpus, fast)
    plain, with_papers = calibrate(fast, theory, trials, _FAST_CUTOFF)
    manifest = replace(manifest, fast=plain, fast_with_papers=with_papers)
    if has_network:
        plain, with_papers = calibrate(Model(folder), theory, trials, _NEURAL_CUTOFF)
        manifest = replace(manifest, neural=plain, neural_with_papers=with_papers)
    _write_manifest(manifest, folder)  # The fingerprint covers the fitted weights too.
    for name in _DOMAINS:
        _build_shipped_domain(name, corpus, fast)
    _write_manifest(replace(manifest, id=_fingerprint(folder)), folder)


def _trials(corpus: Corpus, model: Model) -> list[Trial]:
    """A case's first days stand in for its statements, which are longer than its other papers."""
    most = len(corpus.sources["wikipedia"]) // 4  # A small corpus is not worth a long fit.
    trials = [Trial(lines_of(sentences[:most])) for sentences in corpus.held_out.values()]
    for papers, speech in corpus.held_out_cases:
        statements, rest = speech[: (cut := len(speech) // 4)], speech[cut:]
        studied = study(["\n".join(papers), *(sentence.symbols for sentence in statements)], model)
        trials.append(Trial(lines_of(rest[:most]), studied))
    return trials


def _build_shipped_domain(name: str, corpus: Corpus, model: Model) -> None:
    lines = (
        model.style.respell(without_speaker(line)) for line in read_lines(MATERIAL / f"{name}.txt")
    )
    sentences = list(to_sentences(lines))
    # The general model has read the rest, so only these can show what the domain adds.
    unread = {sentence.symbols for sentence in corpus.held_out["court"]}
    share = fit_share(
        [s for s in sentences if s not in unread], [s for s in sentences if s in unread], model
    )
    write_domain(sentences, share, model, domain_path(model.folder / "domains", name))


def _fingerprint(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


def _write_manifest(manifest: CantoneseManifest, folder: Path) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def _replace_file(source: str, target: str) -> None:
    """Replace the file without writing over it, since a running server has the old one mapped."""
    Path(target).unlink(missing_ok=True)
    shutil.copyfile(source, target)

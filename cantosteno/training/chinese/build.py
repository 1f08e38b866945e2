"""Builds the Chinese model's folder, and sets its weights and thresholds on SIGHAN 2014."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import product
from pathlib import Path

import msgspec
import torch

from cantosteno.correctors.chinese.confusions import CONFUSIONS, Confusions
from cantosteno.correctors.chinese.default import ChineseCorrector
from cantosteno.correctors.chinese.detector import DETECTORS
from cantosteno.correctors.chinese.dpl import DplCorr, FrozenBert
from cantosteno.correctors.chinese.graph import MergedWeights
from cantosteno.correctors.chinese.tokens import BertVocabulary
from cantosteno.correctors.chinese.windowed import (
    ADAPTER,
    DETECTORS_FILE,
    MANIFEST,
    ChineseManifest,
    Filters,
    WindowedCorrector,
)
from cantosteno.correctors.chinese.words import WORDS_FILE
from cantosteno.correctors.weights import Weights, load_weights, round_rows, save_weights
from cantosteno.errors import CantostenoError
from cantosteno.training.chinese.adapting import FOCUSED, PHASES, Examples
from cantosteno.training.chinese.counting import count_words
from cantosteno.training.chinese.detecting import train_detectors
from cantosteno.training.chinese.focusing import Misspeller, focused_material
from cantosteno.training.chinese.held_out import misspelt_sample
from cantosteno.training.chinese.likeness import Traits, derive_confusions
from cantosteno.training.chinese.material import ChineseMaterial, read_material
from cantosteno.training.chinese.network import CorrectorNetwork
from cantosteno.training.chinese.plain import PlainBert
from cantosteno.training.chinese.prose import Prose
from cantosteno.training.chinese.report import measure
from cantosteno.training.chinese.reserved import ReservedText
from cantosteno.training.chinese.weighing import NETWORK_ALONE, choices_in, fit_weights
from cantosteno.training.common.fitting import DEVICE, TrainingRun
from cantosteno.training.common.pairs import Pair, read_pairs

_SMOOTHING_WINDOWS = 12  # from each source
_MOST_ALARMS = 0.182  # the paper's false-positive rate
_BLEND = 0.6  # of the last phase's change. All of it would cost accuracy on real errors.
_OVERLOOKED = 0.25  # SIGHAN leaves many real errors unmarked.
_LARGEST = 31  # Six bits for LoRA's matrices leave room in the package for the words.
_COUNTED_EVERY = {"speech": 3, "cantonese": 3}  # lines, so that most pairs are standard Chinese


def build_chinese(
    data: Path, base_model: Path, output: Path, run: TrainingRun, ancestor: Path | None = None
) -> None:
    """With an `ancestor`, train only the last phase, and keep its confusions and detectors."""
    torch.manual_seed(0)
    reserved, vocabulary = ReservedText.read(data), BertVocabulary(base_model)
    inherited = ancestor and _inherit(ancestor, base_model, output)
    material, prose = read_material(data, reserved), Prose.read(data, reserved)
    run.report("counting words")
    words = count_words(counted_text(material, prose), data / "chinese/jieba_dict.txt")
    words.save(output / WORDS_FILE)

    traits = Traits.read(data / "chinese/unihan_subset.tsv", vocabulary.han)
    if not ancestor:
        derive_confusions(traits, vocabulary.han, material).save(output / CONFUSIONS)
    confusions = Confusions.load(output / CONFUSIONS)
    network = CorrectorNetwork(base_model, confusions, torch.tensor(traits.families())).to(DEVICE)
    if ancestor:
        network.continue_from(load_weights(ancestor / ADAPTER))
    else:
        examples = Examples(material, vocabulary, confusions)
        for name, phase in PHASES.items():
            examples.train(network, name, phase, run)
        network.continue_from(network.additions())
    misspeller = Misspeller(vocabulary, confusions, seed=0)
    focused = focused_material(material, prose.training, reserved, misspeller)
    focused = {name: focused[name] for name in FOCUSED.repeats}
    before = deepcopy(network.additions())
    Examples(focused, vocabulary, confusions).train(network, "focused", FOCUSED, run)
    blend = {n: before[n] + _BLEND * (a - before[n]) for n, a in network.additions().items()}
    save_adapter(blend, focused, base_model, output)

    tuning = read_pairs(data / "chinese/sighan/sighan14_test.trad.tsv")
    filters = inherited or _build_detectors(material, tuning, base_model, output, run)
    run.report("weighing the evidence")
    # The later half is left for measuring.
    held_out = {name: lines[: len(lines) // 2] for name, lines in prose.held_out.items()}
    made_up = misspelt_sample(held_out, Misspeller(vocabulary, confusions, seed=1))
    tune_default(filters, tuning, [*made_up], base_model, output)


def counted_text(material: ChineseMaterial, prose: Prose) -> Iterator[str]:
    for name, source in material.items():
        if name != "words":  # Its words are in no real order.
            yield from (right for _, right in source[:: _COUNTED_EVERY.get(name, 1)])
    for sentences in prose.training.values():
        yield from sentences


def save_adapter(
    additions: Weights, material: ChineseMaterial, base_model: Path, output: Path
) -> None:
    for name in [name for name in additions if name.startswith("bert.encoder")]:
        whole, scales = round_rows(additions[name], _LARGEST)
        additions[name] = whole * scales[:, None]
    vocabulary = BertVocabulary(base_model)
    sample = (
        vocabulary.encode(written)
        for source in material.values()
        for written, _ in source[:: len(source) // _SMOOTHING_WINDOWS + 1]
    )
    plain = PlainBert(MergedWeights(base_model, additions), vocabulary.han_ids)
    save_weights(additions | plain.smoothing(sample), output / ADAPTER)


def tune_default(
    filters: dict[str, Filters],
    real: Sequence[Pair],
    made_up: Sequence[Pair],
    base_model: Path,
    output: Path,
) -> None:
    """Write the manifest, with the detectors' `filters` as they are."""
    _write(ChineseManifest(evidence=NETWORK_ALONE), output)
    untuned = ChineseCorrector(base_model, output)
    weights = fit_weights(
        [*choices_in(untuned, real, _OVERLOOKED), *choices_in(untuned, made_up, 0.01)]
    )
    _write(ChineseManifest(evidence=weights), output)
    confidences = (Filters(confidence=percent / 100) for percent in range(50, 100, 5))
    chosen = _best(ChineseCorrector(base_model, output), confidences, real, margin=0.01)
    _write(ChineseManifest(filters=filters | {"default": chosen}, evidence=weights), output)


def _inherit(ancestor: Path, base_model: Path, output: Path) -> dict[str, Filters]:
    """Copy what is not trained again, and give its filters."""
    filters = WindowedCorrector(base_model, ancestor, "default").manifest.filters
    if output.samefile(ancestor):
        raise CantostenoError(f"{output} is the model to continue from, so it is left alone")
    for name in CONFUSIONS, DETECTORS_FILE:
        shutil.copyfile(ancestor / name, output / name)
    return filters


def _build_detectors(
    material: ChineseMaterial,
    tuning: Sequence[Pair],
    base_model: Path,
    output: Path,
    run: TrainingRun,
) -> dict[str, Filters]:
    detectors = train_detectors(material, base_model, run)
    named = {
        f"{name}/{part}": a for name, arrays in detectors.items() for part, a in arrays.items()
    }
    save_weights(named, output / DETECTORS_FILE)
    _write(ChineseManifest(), output)
    reader = FrozenBert(base_model, remembered=None)
    options = [Filters(*o) for o in product((1, 3, 10, 150), [True], (0, 0.001, 0.01, 0.1, 0.5))]
    return {n: _best(DplCorr(reader, output, n), options, tuning, margin=0) for n in DETECTORS}


def _write(manifest: ChineseManifest, output: Path) -> None:
    (output / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def _best(
    corrector: WindowedCorrector, options: Iterable[Filters], pairs: Sequence[Pair], margin: float
) -> Filters:
    """The fewest false alarms, with an F1 within `margin` of the best."""
    corrector.remember()
    results = {}
    for filters in options:
        corrector.use_filters(filters)
        scores = measure(corrector, pairs)
        results[filters] = scores.false_positive_rate, scores.correction.f1
    allowed = max(_MOST_ALARMS, min(results.values())[0])
    top = max(f1 for alarms, f1 in results.values() if alarms <= allowed)
    return min((f for f in results if results[f][1] >= top - margin), key=results.__getitem__)

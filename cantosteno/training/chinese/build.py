"""Builds the Chinese model's folder, and sets its thresholds on SIGHAN 2014."""

from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

import msgspec
import torch

from cantosteno.correctors.chinese.confusions import CONFUSIONS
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
from cantosteno.correctors.weights import Weights, save_weights
from cantosteno.training.chinese.adapting import PHASES, Examples
from cantosteno.training.chinese.detecting import train_detectors
from cantosteno.training.chinese.likeness import Traits, derive_confusions
from cantosteno.training.chinese.material import ChineseMaterial, read_material
from cantosteno.training.chinese.network import CorrectorNetwork
from cantosteno.training.chinese.plain import PlainBert
from cantosteno.training.chinese.report import measure
from cantosteno.training.common.fitting import DEVICE, TrainingRun
from cantosteno.training.common.pairs import Pair, read_pairs

_SMOOTHING_WINDOWS = 12  # from each source
_MOST_ALARMS = 0.182  # the paper's false-positive rate


def build_chinese(data: Path, base_model: Path, output: Path, run: TrainingRun) -> None:
    torch.manual_seed(0)
    material, vocabulary = read_material(data), BertVocabulary(base_model)
    traits = Traits.read(data / "chinese/unihan_subset.tsv", vocabulary.han)
    confusions = derive_confusions(traits, vocabulary.han, material)
    confusions.save(output / CONFUSIONS)

    network = CorrectorNetwork(base_model, confusions, torch.tensor(traits.families())).to(DEVICE)
    examples = Examples(material, vocabulary, confusions)
    for name, phase in PHASES.items():
        examples.train(network, name, phase, run)
    save_adapter(network.additions(), material, base_model, output)

    detectors = train_detectors(material, base_model, run)
    named = {
        f"{name}/{part}": a for name, arrays in detectors.items() for part, a in arrays.items()
    }
    save_weights(named, output / DETECTORS_FILE)
    run.report("setting thresholds")
    set_thresholds(read_pairs(data / "chinese/sighan/sighan14_test.trad.tsv"), base_model, output)


def save_adapter(
    additions: Weights, material: ChineseMaterial, base_model: Path, output: Path
) -> None:
    vocabulary = BertVocabulary(base_model)
    sample = (
        vocabulary.encode(written)
        for source in material.values()
        for written, _ in source[:: len(source) // _SMOOTHING_WINDOWS + 1]
    )
    plain = PlainBert(MergedWeights(base_model, additions), vocabulary.han_ids)
    save_weights(additions | plain.smoothing(sample), output / ADAPTER)


def set_thresholds(pairs: Sequence[Pair], base_model: Path, output: Path) -> None:
    def write(filters: dict[str, Filters]) -> None:
        manifest = msgspec.json.encode(ChineseManifest(filters=filters))
        (output / MANIFEST).write_bytes(msgspec.json.format(manifest) + b"\n")

    def best(corrector: WindowedCorrector, options: Iterable[Filters], margin: float) -> Filters:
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

    write({})
    confidences = (Filters(confidence=percent / 100) for percent in range(50, 100, 5))
    chosen = {"default": best(ChineseCorrector(base_model, output), confidences, margin=0.01)}
    write(chosen)
    reader = FrozenBert(base_model, remembered=None)
    options = [Filters(*o) for o in product((1, 3, 10, 150), [True], (0, 0.001, 0.01, 0.1, 0.5))]
    for name in DETECTORS:
        chosen[name] = best(DplCorr(reader, output, name), options, margin=0)
    write(chosen)

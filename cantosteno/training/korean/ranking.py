"""Trains the ranker, on text that the language model has not seen, with slips and without."""

import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from torch import nn

from cantosteno.correctors.edits import SuggestedEdit, Terms, applied
from cantosteno.correctors.korean.draft import Draft
from cantosteno.correctors.korean.gaps import letters_of
from cantosteno.correctors.korean.language import NGRAMS, open_ngrams
from cantosteno.correctors.korean.lexicon import LEXICON, Lexicon
from cantosteno.correctors.korean.names import NameRecogniser
from cantosteno.correctors.korean.particles import agreeing
from cantosteno.correctors.korean.spacing import NETWORK, NetworkSpacer, Spacing
from cantosteno.correctors.korean.spelling.keyboard import keys_of
from cantosteno.correctors.korean.spelling.ranker import RANKER, word_around
from cantosteno.correctors.korean.spelling.speller import Proposer
from cantosteno.correctors.korean.weighed_spacing import WeighedSpacing
from cantosteno.training.common.pairs import Pair
from cantosteno.training.korean.counting import lot_of, native_name
from cantosteno.training.korean.dictionary import Dictionary
from cantosteno.training.korean.made_up_slips import with_slips
from cantosteno.training.korean.material import KoreanMaterial

# How many times each line is used as it is, and how many times with slips.
_USES = {
    "dialogue": (3, 4),
    "sentences": (1, 1),
    "prose": (5, 5),
    "manuals": (10, 10),
    "speech": (1, 2),
    "reviews": (1, 1),
}
_DEVELOPMENT_EVERY = 100  # These lines are kept for choosing thresholds.
# The dictionary's examples are about these few people.
_STOCK_NAME = re.compile(
    "(?<![가-힣])(?:민준이?|승규|지수|유민이?|영수)([은는이가을를의와과도]|에게|한테)(?= )"
)
_NAMES_FOR_A_LINE = 12
_HIDDEN, _EPOCHS, _BATCH = 48, 12, 512


def ranking_examples(
    held_out: KoreanMaterial, dictionary: Dictionary, folder: Path
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The features of each proposal, and whether it is right."""
    model, lexicon = open_ngrams(folder, NGRAMS), Lexicon(folder / LEXICON)
    network = Spacing(NetworkSpacer(folder / NETWORK))
    names = NameRecogniser(folder, model)
    spacing = WeighedSpacing(network, model, lexicon, names)
    pairs = [*_pairs(held_out), *_with_new_names(held_out, dictionary)]
    drafts = [Draft(typed, 0, Terms()) for typed, _ in pairs]
    for draft, edits in zip(drafts, spacing.edits([typed for typed, _ in pairs]), strict=True):
        draft.apply(edits)
    proposals = Proposer(model, lexicon, names).proposals(drafts)
    rows = [
        [*candidate.features, _is_right(draft.text, candidate.edit, right)]
        for draft, (_, right), found in zip(drafts, pairs, proposals, strict=True)
        for candidate in found
    ]
    table = np.array(rows, np.float32)
    return table[:, :-1], table[:, -1]


def fit_ranker(features: NDArray[np.float32], labels: NDArray[np.float32], folder: Path) -> None:
    torch.manual_seed(0)
    mean, spread = features.mean(0), features.std(0) + 0.01
    inputs, wanted = torch.tensor((features - mean) / spread), torch.tensor(labels)
    layers = [nn.Linear(len(mean), _HIDDEN), nn.Linear(_HIDDEN, _HIDDEN), nn.Linear(_HIDDEN, 1)]
    network = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])
    batches = [b for _ in range(_EPOCHS) for b in torch.split(torch.randperm(len(inputs)), _BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, len(batches))
    for batch in batches:
        optimiser.zero_grad()
        odds = network(inputs[batch])[:, 0]
        torch.autograd.backward(nn.functional.binary_cross_entropy_with_logits(odds, wanted[batch]))
        optimiser.step()
        schedule.step()

    arrays = [part.detach().numpy().T for layer in layers for part in (layer.weight, layer.bias)]
    arrays[0] = arrays[0] / spread[:, None]
    arrays[1] = arrays[1] - mean @ arrays[0]
    np.savez_compressed(folder / RANKER, *arrays)


def _pairs(held_out: KoreanMaterial) -> Iterator[Pair]:
    dice = random.Random(0)
    for name, (plain, slipped) in _USES.items():
        for line in held_out[name]:
            if lot_of(line) % _DEVELOPMENT_EVERY:
                for text in [line] * plain + [with_slips(line, dice) for _ in range(slipped)]:
                    yield _hurried(text, dice), line


def _with_new_names(held_out: KoreanMaterial, dictionary: Dictionary) -> Iterator[Pair]:
    """Right lines. Most of their names are made of parts, so that no model has counted them."""
    dice = random.Random(0)
    usual = [name for name in dictionary.people if len(name) == 3]
    foreign = [name for name in dictionary.people if 3 < len(name) < 6] or usual
    makers: list[Callable[[], str]] = [
        lambda: "".join(dice.choice(usual)[place] for place in range(3)),
        lambda: dice.choice(usual)[0] + "".join(dice.choice(dictionary.places)[0] for _ in "12"),
        lambda: dice.choice(usual)[0] + native_name(dice),
        lambda: dice.choice(foreign),
        lambda: "".join(dice.choice(dictionary.places)[place] for place in (0, 1, -1)),
    ]
    for line in held_out["sentences"] + held_out["dialogue"]:
        if (slot := _STOCK_NAME.search(line)) and lot_of(line) % _DEVELOPMENT_EVERY:
            for make in dice.choices(makers, [3, 3, 2, 1, 2], k=_NAMES_FOR_A_LINE):
                name = make()
                named = line[: slot.start()] + name + agreeing(name, slot[1]) + line[slot.end() :]
                yield named, named


def _hurried(line: str, dice: random.Random) -> str:
    """Some lines lose spaces, and some their full stop, so that neither tells of a slip."""
    dropping = dice.choice([0, 0, 0, 0, 0, 0, 0.1, 0.2, 0.5, 1])
    line = "".join(c for c in line if c != " " or dice.random() >= dropping)
    return line.removesuffix(".") if dice.random() < 0.2 else line


def _is_right(line: str, edit: SuggestedEdit, right: str) -> bool:
    """It must bring the line nearer, and leave nothing wrong in the letters that it writes."""
    new = applied(line, [edit])
    start, end = word_around(new, edit.start, edit.start + len(edit.replacement))
    written = new[max(start, edit.start - 2) : min(end, edit.start + len(edit.replacement) + 2)]
    return letters_of(written) in letters_of(right) and _distance(new, right) < _distance(
        line, right
    )


def _distance(line: str, other: str) -> int:
    return Levenshtein.distance(keys_of(letters_of(line)), keys_of(letters_of(other)))

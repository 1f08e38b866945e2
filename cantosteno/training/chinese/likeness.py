"""Derives the confusion sets from Unihan's sounds and shapes, and from counts of real errors."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist

from cantosteno.correctors.chinese.confusions import STEPS_PER_NAT, Confusions
from cantosteno.correctors.scripts import are_variants, foreign_to
from cantosteno.correctors.weights import Float32s
from cantosteno.text import read_lines
from cantosteno.training.chinese.material import REAL_ERRORS, ChineseMaterial

_KEPT = 72  # slips for each character
_PRIOR_ERRORS = 6  # How many counted errors weigh as much as sound and shape.
_PRIOR_USES = 150
_TONES = re.compile("[\u0300\u0301\u0304\u030c]")
# What accents and learners merge: zh with z and j, -ng with -n, l with n and r, and aspiration.
_MERGERS = [
    (r"^(zh|ch|[zcjq])", "z"), (r"^(sh|x)", "s"), ("ng$", "n"), ("^[lr]", "n"),
    ("^p", "b"), ("^t", "d"), ("^k", "g"), ("^f", "h"), ("u\u0308", "u"), ("uo", "o"),
]  # fmt: skip


class Traits(NamedTuple):
    """Each has an entry for every character, which is empty where Unihan has none."""

    toned: list[str]
    mandarin: list[str]
    cantonese: list[str]
    phonetic: list[str]  # the family of characters with one phonetic component
    cangjie: list[str]
    corners: list[str]

    @classmethod
    def read(cls, unihan: Path, characters: str) -> "Traits":
        rows = {row["char"]: row for row in csv.DictReader(read_lines(unihan), delimiter="\t")}

        def field(name: str) -> list[str]:
            return [rows.get(c, {}).get(name, "").partition(" ")[0].strip("*") for c in characters]

        toned = [unicodedata.normalize("NFD", reading) for reading in field("kMandarin")]
        return cls(
            toned,
            [_TONES.sub("", reading) for reading in toned],
            [reading[:-1] for reading in field("kCantonese")],
            field("kPhonetic"),
            field("kCangjie"),
            [code[:4] for code in field("kFourCornerCode")],
        )

    def families(self) -> NDArray[np.int64]:
        """By character: a number for each family of sounds or shapes that it is in."""
        kinds = [self.mandarin, [*map(_merged, self.mandarin)], self.cantonese, self.phonetic]
        return (
            _numbered(f"{n} {entry}" for n, kind in enumerate(kinds) for entry in kind)
            .reshape(len(kinds), -1)
            .T
        )


def derive_confusions(traits: Traits, characters: str, material: ChineseMaterial) -> Confusions:
    columns = {character: column for column, character in enumerate(characters)}
    real = [pair for name in REAL_ERRORS for pair in material[name]]
    errors = np.zeros((len(characters), len(characters)), np.float32)
    for written, right in real:
        for slip, meant in zip(written, right, strict=True):
            if slip != meant and slip in columns and meant in columns:
                errors[columns[meant], columns[slip]] += 1

    def uses(texts: Iterable[str]) -> Float32s:
        counts = Counter("".join(texts))
        return np.array([counts[character] for character in characters], np.float32)

    # People write a familiar character in place of a less familiar one.
    familiar = 5 * uses(r for _, r in real) + uses(r for _, r in material["encyclopedia"])
    prior = _likeness(traits) * (familiar + 3) ** 0.55
    traditional, simplified = (
        np.array([c in foreign_to(other) for c in characters])
        for other in ("simplified", "traditional")
    )
    prior[np.ix_(traditional, simplified)] = prior[np.ix_(simplified, traditional)] = 0
    np.fill_diagonal(prior, 0)
    # A confusion runs both ways, though less often backwards.
    slips = errors + 0.15 * errors.T + _PRIOR_ERRORS * prior / prior.sum(1, keepdims=True)
    for meant_column, row in enumerate(np.argsort(-slips, 1)[:, : _KEPT + 8]):
        variants = [c for c in row if are_variants(characters[meant_column], characters[c])]
        slips[meant_column, variants] = 0

    seen = uses(right for _, right in real)
    rates = (errors.sum(1) + _PRIOR_USES * errors.sum() / seen.sum()) / (seen + _PRIOR_USES)
    kept = np.argsort(-slips, 1)[:, :_KEPT]
    chances = np.take_along_axis(slips, kept, 1)
    chances *= (rates / chances.sum(1))[:, None]
    costs = np.clip(-np.log(chances + 1e-30) * STEPS_PER_NAT, 0, 255)
    return Confusions(kept.astype(np.uint16), costs.round().astype(np.uint8))


def _likeness(traits: Traits) -> Float32s:
    def same(entries: Iterable[str]) -> NDArray[np.bool_]:
        listed = list(entries)
        numbers = _numbered(listed)
        alike: NDArray[np.bool_] = (numbers[:, None] == numbers) & (np.array(listed) != "")
        return alike

    half, one = np.float32(0.5), np.float32(1)
    near = cdist(traits.mandarin, traits.mandarin, scorer=Levenshtein.distance, dtype=np.uint8) == 1
    sound = half * same(traits.toned) + half * same(traits.mandarin) + one / 100 * near
    sound += one / 8 * same(map(_merged, traits.mandarin)) + one / 6 * same(traits.cantonese)
    strokes = cdist(traits.cangjie, traits.cangjie, scorer=Indel.normalized_similarity)
    shape = half * same(traits.phonetic) + one / 12 * same(traits.corners)
    shape += np.clip(strokes - 0.6, 0, 0.2)
    likeness: Float32s = sound + half * shape + 6 * sound * shape + 1e-6
    return likeness


def _merged(syllable: str) -> str:
    for pattern, merged in _MERGERS:
        syllable = re.sub(pattern, merged, syllable)
    return syllable


def _numbered(entries: Iterable[str]) -> NDArray[np.int64]:
    return np.unique(list(entries), return_inverse=True)[1]

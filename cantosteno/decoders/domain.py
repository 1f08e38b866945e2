"""A domain: a small n-gram model of one kind of case, mixed into the general one at run time."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from cantosteno.decoders.model import Model
from cantosteno.errors import CantostenoError
from cantosteno.lexicon.ngrams import DomainScorer, NgramScorer

GENERAL = "court"  # Its material is inside the general model, so it needs no file.
_HEADER_START = "# cantosteno domain "


class DomainHeader(msgspec.Struct, frozen=True, kw_only=True):
    """The first line of a domain's ARPA file, where KenLM takes it for a comment."""

    format: Literal[1] = 1
    share: float
    characters: str  # those it uses often enough to earn a place on the shortlists

    def __str__(self) -> str:
        return f"{_HEADER_START}{msgspec.json.encode(self).decode()}\n"


class Domain(NamedTuple):
    scorer: NgramScorer | DomainScorer
    characters: frozenset[str] = frozenset()


class Domains:
    """Finds domains by name, a court's own before the model's, and loads each once."""

    def __init__(self, model: Model, own_folder: Path | None = None) -> None:
        self.model = model
        self._folders = [folder for folder in (own_folder, model.folder / "domains") if folder]
        self._loaded: dict[str, Domain] = {}

    def __getitem__(self, name: str) -> Domain:
        if name not in self._loaded:
            paths = self._paths()
            if name in paths:
                self._loaded[name] = load_domain(paths[name], self.model)
            elif name == GENERAL:
                self._loaded[name] = Domain(self.model.ngrams)
            else:
                known = ", ".join(self.names())
                raise CantostenoError(
                    f"there is no domain {name!r}; these exist: {known}",
                    code="invalid",
                    field="domain",
                )
        return self._loaded[name]

    def names(self) -> list[str]:
        return sorted({GENERAL, *self._paths()})

    def _paths(self) -> dict[str, Path]:
        return {path.stem: path for folder in self._folders[::-1] for path in folder.glob("*.arpa")}


def domain_path(folder: Path, name: str) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise CantostenoError(f"{name!r} cannot name a domain: use letters, digits, - and _")
    return folder / f"{name}.arpa"


def load_domain(path: Path, model: Model) -> Domain:
    with path.open("rb") as file:
        line = file.readline().removeprefix(_HEADER_START.encode())
    try:
        header = msgspec.json.decode(line, type=DomainHeader)
    except msgspec.DecodeError as error:
        raise CantostenoError(f"{path} is not a domain that this version reads: {error}") from None
    scorer = DomainScorer(model.ngrams, NgramScorer(path), header.share)
    return Domain(scorer, frozenset(header.characters))

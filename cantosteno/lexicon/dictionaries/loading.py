"""Loads a dictionary for a place in the stack, and lists what is wrong with it there."""

from pathlib import Path

from cantosteno.lexicon.dictionaries.clashes import Clashes
from cantosteno.lexicon.dictionaries.dictionary import Dictionary, Shards, load_and_search
from cantosteno.lexicon.dictionaries.stack import Shelf, layout_for
from cantosteno.lexicon.theory import Theory


def shelve(path: Path, shelf: Shelf, theory: Theory, encoding: str | None = None) -> Dictionary:
    """Its problems include its clashes with the theory, and every entry can be written."""
    clashes = Clashes(shelf, theory)
    loaded = load_and_search(path, layout_for(shelf, theory), encoding, clashes.strokes)
    return clashes.settle(*loaded)


def load_for_a_server(path: Path, shelf: Shelf, theory_source: str) -> tuple[Dictionary, int]:
    """The dictionary in a form that is quick to receive, and how many problems it has."""
    dictionary = shelve(path, shelf, Theory(theory_source, "the theory"))
    packed = dictionary._replace(entries=Shards(dictionary.entries), problems=())
    return packed, len(dictionary.problems)


def summary(path: Path, shelf: Shelf, entries: int, problems: int) -> str:
    command = f"cantosteno dictionary check{' --english' * (shelf == 'english')}"
    warning = f"; {problems:,} cannot be used or clash, which `{command}` lists" if problems else ""
    return f"{path}: {entries:,} entries{warning}"

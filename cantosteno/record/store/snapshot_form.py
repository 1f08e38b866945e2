"""Describes the form in which a snapshot is stored, so that only a change to it voids one."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from typing import Any, get_args

from msgspec import Struct, inspect

from cantosteno.record.events import Event
from cantosteno.record.read.search import SearchText
from cantosteno.record.state import audio, history, restrictions
from cantosteno.record.store.folding import Folded

# Raise it when the same events would fold into other text, lines or names. A test says when.
# A change to the classes or fields that are stored is noticed without it.
FOLDING_VERSION = 10


@cache
def form() -> bytes:
    """All that decides what a snapshot holds. An upgrade that leaves it alone keeps them valid."""
    return repr((FOLDING_VERSION, version("uniseg"), sorted(stored_classes().items()))).encode()


@cache
def stored_classes() -> dict[str, list[str]]:
    """Each one's full name, and the names of its fields."""
    tuples: tuple[Any, ...]
    tuples = history.OpenGap, history.Standing, restrictions.Seal, restrictions.Lifting
    tuples = *tuples, audio.Recording, audio.Alignment
    structs = _structs_in(inspect.multi_type_info([*get_args(Event), history.UndoRecord]), set())
    found: dict[type, list[str]] = {kind: list(kind._fields) for kind in tuples} | dict(structs)
    found |= dict(_objects_in([Folded(), SearchText([])]))
    return {f"{kind.__module__}.{kind.__name__}": fields for kind, fields in found.items()}


def _structs_in(kinds: Any, seen: set[type]) -> Iterator[tuple[type, list[str]]]:
    for kind in kinds:
        if isinstance(kind, inspect.StructType | inspect.NamedTupleType):
            if kind.cls not in seen:
                seen.add(kind.cls)
                yield kind.cls, [field.name for field in kind.fields]
                yield from _structs_in([field.type for field in kind.fields], seen)
        elif isinstance(kind, inspect.UnionType):
            yield from _structs_in(kind.types, seen)
        elif isinstance(kind, inspect.CollectionType):
            yield from _structs_in([kind.item_type], seen)


def _objects_in(values: Iterable[Any]) -> Iterator[tuple[type, list[str]]]:
    for value in values:
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            yield type(value), list(value._fields)
        elif type(value).__module__.startswith("cantosteno.") and not isinstance(value, Struct):
            yield type(value), sorted(vars(value))
            yield from _objects_in(vars(value).values())
        elif isinstance(value, list | dict):
            yield from _objects_in(value.values() if isinstance(value, dict) else value)

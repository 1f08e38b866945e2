"""Keeps a long hearing small: a packed token takes 40 bytes, and an unpacked one over 500."""

import copy
import zlib
from bisect import bisect_left, bisect_right
from collections import OrderedDict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any, Generic, Protocol, Self, TypeVar

import msgspec

from cantosteno.record.tokens import ENDLESS, NewIds


class _NamesTokens(Protocol):
    def following(self, ids: NewIds) -> Self: ...


Item = TypeVar("Item", bound=_NamesTokens)


class Packed(Generic[Item]):
    """Frozen structs in the order of their field `key`, compressed in blocks of about `size`.

    Only the last `most_open` blocks to be wanted are held as objects. Change nothing while reading.
    """

    def __init__(self, kind: type[Item], key: str, size: int, most_open: int) -> None:
        self._kind, self._key, self._size, self._most_open = kind, key, size, most_open
        self._starts = [0]  # the lowest key that each block may hold
        self._blocks = [b""]  # Empty if it has changed since it was packed, and so is open.
        self._open = OrderedDict[int, tuple[list[int], list[Item]]]({0: ([], [])})  # by start
        self._count = 0
        self._new_ids = NewIds()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Item]:
        return self.between(0)

    def __contains__(self, key: int) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: int) -> Item:
        if (item := self.get(key)) is None:
            raise KeyError(key)
        return item

    def __getstate__(self) -> dict[str, Any]:
        for start in self._open:
            self._pack(start)
        return vars(self) | {"_open": OrderedDict()}

    def copy(self) -> Self:
        """The two share their packed blocks."""
        twin = copy.copy(self)
        twin._starts, twin._blocks = self._starts.copy(), self._blocks.copy()
        return twin

    def get(self, key: int) -> Item | None:
        keys, items = self._opened(self._index_of(key))
        at = bisect_left(keys, key)
        return items[at] if at < len(keys) and keys[at] == key else None

    def between(self, start: int, end: int = ENDLESS) -> Iterator[Item]:
        """From `start` up to but not including `end`. It costs only as much as is read."""
        indexes = range(self._index_of(start), self._index_of(end) + 1)
        return chain.from_iterable(
            items[bisect_left(keys, start) : bisect_left(keys, end)]
            for keys, items in map(self._opened, indexes)
        )

    def backwards(self, end: int = ENDLESS) -> Iterator[Item]:
        """Those with lower keys than `end`, the nearest first."""
        indexes = range(self._index_of(end), -1, -1)
        return chain.from_iterable(
            reversed(items[: bisect_left(keys, end)]) for keys, items in map(self._opened, indexes)
        )

    def put(self, item: Item) -> Item | None:
        """Returns the one that it replaces."""
        index = self._index_of(key := getattr(item, self._key))
        keys, items = self._opened(index)
        self._blocks[index], at = b"", bisect_left(keys, key)
        if at < len(keys) and keys[at] == key:
            old, items[at] = items[at], item
            return old
        keys.insert(at, key)
        items.insert(at, item)
        self._count += 1
        if len(keys) == 2 * self._size:
            self._starts.insert(index + 1, keys[self._size])
            self._blocks.insert(index + 1, b"")
            latter = keys[self._size :], items[self._size :]
            del keys[self._size :], items[self._size :]
            self._hold(self._starts[index + 1], latter)
        return None

    def pop(self, key: int) -> Item:
        item, index = self[key], self._index_of(key)
        keys, items = self._opened(index)
        self._blocks[index], at = b"", bisect_left(keys, key)
        del keys[at], items[at]
        self._count -= 1
        if index and not keys:
            del self._open[self._starts.pop(index)], self._blocks[index]
        return item

    def follow(self, ids: NewIds) -> None:
        """From now on its items name tokens by these ids. No item's own key may be an old one."""
        self._new_ids = ids
        for _, items in self._open.values():
            items[:] = (item.following(ids) for item in items)

    def _index_of(self, key: int) -> int:
        starts = self._starts
        return len(starts) - 1 if key >= starts[-1] else bisect_right(starts, key, 1) - 1

    def _opened(self, index: int) -> tuple[list[int], list[Item]]:
        if not (block := self._open.get(self._starts[index])):
            items = _decoder(self._kind)(zlib.decompress(self._blocks[index]))
            if self._new_ids:
                items = [item.following(self._new_ids) for item in items]
            block = [*map(attrgetter(self._key), items)], items
            self._hold(self._starts[index], block)
        return block

    def _hold(self, start: int, block: tuple[list[int], list[Item]]) -> None:
        if len(self._open) >= self._most_open:
            self._pack(oldest := next(iter(self._open)))
            del self._open[oldest]
        self._open[start] = block

    def _pack(self, start: int) -> None:
        """As JSON, like the log, so that whatever could be recorded can be packed."""
        if not self._blocks[index := self._index_of(start)]:
            self._blocks[index] = zlib.compress(msgspec.json.encode(self._open[start][1]), 1)


@cache
def _decoder(kind: Any) -> Callable[[bytes], list[Any]]:
    return msgspec.json.Decoder(list[kind]).decode

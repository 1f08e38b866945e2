"""One dictionary file: its usable entries, and a reason for each of the others."""

import gc
import io
import json
import re
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from functools import cache, partial
from itertools import accumulate, compress, count, filterfalse, repeat, starmap
from operator import add
from pathlib import Path
from typing import NamedTuple

import msgspec

from cantosteno.errors import CantostenoError, blaming
from cantosteno.files import replacing
from cantosteno.lexicon.dictionaries.operators import LONGEST_TRANSLATION, PLAINLY_USABLE, pieces_of
from cantosteno.lexicon.dictionaries.rtf_reading import read_rtf
from cantosteno.lexicon.dictionaries.rtf_writing import to_rtf
from cantosteno.lexicon.layout import KeyLayout
from cantosteno.text import half_width

LARGEST_FILE_MB = 64
_SHARDS = 512
# Up to the next full-width or no-break space that is outside a string.
_UP_TO_A_WIDE_SPACE = re.compile(
    r'((?:"(?:[^"\\]++|\\.?)*+"?|[^"\u3000\xa0]++)*+)(?:[\u3000\xa0]|\Z)', re.DOTALL
)


class Problem(NamedTuple):
    outline: str
    reason: str

    def __str__(self) -> str:
        return f"{repr(self.outline[:200])[1:-1]}\t{self.reason}"  # It may hold anything.


class Dictionary(NamedTuple):
    entries: Mapping[str, str]  # by outline, in the layout's usual notation
    longest: int  # strokes in an outline
    problems: Sequence[Problem] = ()
    is_whole: bool = True
    # The theory's strokes that begin or continue its outlines, and so give way in English.
    claimed: frozenset[str] = frozenset()

    @classmethod
    def of(cls, entries: Mapping[str, str]) -> "Dictionary":
        return cls(entries, max((outline.count("/") + 1 for outline in entries), default=0))


def load_dictionary(path: Path, layout: KeyLayout, encoding: str | None = None) -> Dictionary:
    return load_and_search(path, layout, encoding, frozenset())[0]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Loading makes no cycles, and the collector would walk its long lists again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collecting()
def load_and_search(
    path: Path, layout: KeyLayout, encoding: str | None, wanted: Set[str]
) -> tuple[Dictionary, list[str]]:
    """The dictionary, and its outlines that have a `wanted` stroke, which loading finds cheaply."""
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE_MB * 2**20 + 1)
    with blaming(str(path)):
        if len(data) > LARGEST_FILE_MB * 2**20:
            raise CantostenoError(f"it is larger than the limit of {LARGEST_FILE_MB} MB")
        try:
            io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
        except LookupError:
            raise CantostenoError(f"--encoding: there is no encoding {encoding!r}") from None
        if path.suffix.lower() == ".rtf":
            outlines, texts, troubles, is_whole = read_rtf(data, encoding)
        else:
            pairs, is_whole = _json_pairs(data, encoding or "utf-8"), True
            troubles = [(o, "it is not text") for o, text in pairs if not isinstance(text, str)]
            outlines = [outline for outline, text in pairs if isinstance(text, str)]
            texts = [text for _, text in pairs if isinstance(text, str)]

    # Nearly every entry is as it should be, so only the odd ones are handled one by one.
    entries, problems = dict(zip(outlines, texts, strict=True)), [*starmap(Problem, troubles)]
    if len(entries) != len(outlines):
        repeated = (outline for outline, times in Counter(outlines).items() if times > 1)
        problems += map(Problem, repeated, repeat("it is given more than once; the last stands"))
    for outline, reason in [*_unusable_texts(entries)]:
        problems.append(Problem(outline, reason))
        del entries[outline]
    index = _StrokeIndex([*entries])
    odd_strokes = set(filterfalse(layout.usual_notation.fullmatch, set(index.strokes)))
    found, in_usual_notation = [], cache(partial(_in_usual_notation, layout))
    for outline in index.outlines_with(odd_strokes | wanted):
        usual = _put_in_usual_notation(entries, outline, in_usual_notation, problems)
        if usual and not wanted.isdisjoint(usual.split("/")):
            found.append(usual)
    return Dictionary(entries, index.longest, problems, is_whole), [*dict.fromkeys(found)]


def save_dictionary(entries: Mapping[str, str], path: Path) -> None:
    """The file's suffix chooses the format."""
    match path.suffix.lower():
        case ".json":
            content = json.dumps(dict(entries), ensure_ascii=False, indent=0) + "\n"
        case ".rtf":
            content = to_rtf(entries)
        case _:
            raise CantostenoError(f"{path}: a dictionary's name must end in .json or .rtf")
    with replacing(path) as unfinished:
        unfinished.write_bytes(content.encode())


def _json_pairs(data: bytes, encoding: str) -> Sequence[tuple[str, object]]:
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
        if "\0" in text[:4]:
            raise UnicodeError  # UTF-16 with no byte-order mark is also valid UTF-8.
        if "\u3000" in text or "\xa0" in text:
            text = _UP_TO_A_WIDE_SPACE.sub(r"\1 ", text)
        pairs = json.loads(text, object_pairs_hook=tuple)
    except UnicodeError:
        raise CantostenoError(
            f"it is not {encoding} text: `cantosteno dictionary convert` with --encoding "
            "(such as big5hkscs or cp1252) makes a copy that is"
        ) from None
    except (ValueError, RecursionError) as error:
        raise CantostenoError(f"it is not valid JSON, or is cut short: {error}") from None
    if not isinstance(pairs, tuple):
        raise CantostenoError("it is not a JSON object of outlines and their text")
    return pairs


def _unusable_texts(entries: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    texts, reasons = entries.values(), dict[str, str]()
    is_any_long = max(map(len, texts), default=0) > LONGEST_TRANSLATION
    unusual = texts if is_any_long else filterfalse(str.isalnum, texts)
    for text in filterfalse(PLAINLY_USABLE.fullmatch, unusual):
        try:
            pieces_of(text)
        except CantostenoError as error:
            reasons[text] = str(error)
    for outline in compress(entries, map(reasons.__contains__, texts)) if reasons else ():
        yield outline, reasons[entries[outline]]


def _in_usual_notation(layout: KeyLayout, stroke: str) -> str:
    if layout.usual_notation.fullmatch(stroke):
        return stroke
    return layout.format(layout.parse("".join(stroke.split())))


def _put_in_usual_notation(
    entries: dict[str, str], outline: str, usual_of: Callable[[str], str], problems: list[Problem]
) -> str | None:
    """The entry's new outline, or None if it has been left out."""
    try:
        usual = "/".join(map(usual_of, half_width(outline).split("/")))
    except CantostenoError as error:
        problems.append(Problem(outline, str(error)))
        del entries[outline]
        return None
    if usual != outline and entries.setdefault(usual, text := entries.pop(outline)) != text:
        problems.append(Problem(outline, f"it is the same outline as {usual}, which stands"))
    return usual


class _StrokeIndex:
    """The strokes of many outlines in one list, which is searched without a loop in Python."""

    def __init__(self, outlines: list[str]) -> None:
        self._outlines = outlines
        self.strokes = "/".join(outlines).split("/") if outlines else []
        slashes = [*map(str.count, outlines, repeat("/"))]
        self.longest = 1 + max(slashes, default=-1)
        self._ends = [*accumulate(map(add, slashes, repeat(1)))]

    def outlines_with(self, wanted: Set[str]) -> Iterable[str]:
        places = compress(count(), map(wanted.__contains__, self.strokes))
        return dict.fromkeys(self._outlines[bisect_right(self._ends, at)] for at in places)


class Shards(Mapping[str, str]):
    """Entries that cross from a worker as a few blocks of bytes, each unpacked when first needed.

    Unpacking a whole large dictionary would hold up the live strokes.
    """

    def __init__(self, entries: Mapping[str, str]) -> None:
        shards: list[dict[str, str]] = [{} for _ in range(_SHARDS)]
        for outline, translation in entries.items():
            shards[_shard_of(outline)][outline] = translation
        self._shards: list[bytes | dict[str, str]] = [*map(msgspec.msgpack.encode, shards)]
        self._size = len(entries)

    def __getitem__(self, outline: str) -> str:
        return self._unpacked(_shard_of(outline))[outline]

    def __iter__(self) -> Iterator[str]:
        return (outline for number in range(_SHARDS) for outline in self._unpacked(number))

    def __len__(self) -> int:
        return self._size

    def _unpacked(self, number: int) -> dict[str, str]:
        shard = self._shards[number]
        if isinstance(shard, bytes):
            shard = self._shards[number] = msgspec.msgpack.decode(shard, type=dict[str, str])
        return shard


def _shard_of(outline: str) -> int:
    return zlib.crc32(outline.encode()) % _SHARDS  # hash() differs between processes.

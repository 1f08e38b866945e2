"""One dictionary file: its usable entries, and a reason for each of the others."""

import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, repeat
from pathlib import Path
from typing import NamedTuple

import msgspec

from cantosteno.errors import CantostenoError, blaming
from cantosteno.files import replacing
from cantosteno.lexicon.dictionaries.operators import PLAINLY_USABLE, pieces_of
from cantosteno.lexicon.dictionaries.rtf_reading import RtfReader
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


def load_dictionary(path: Path, layout: KeyLayout, encoding: str | None = None) -> Dictionary:
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE_MB * 2**20 + 1)
    with blaming(str(path)):
        if len(data) > LARGEST_FILE_MB * 2**20:
            raise CantostenoError(f"it is larger than the limit of {LARGEST_FILE_MB} MB")
        try:
            io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
        except LookupError:
            raise CantostenoError(f"--encoding: there is no encoding {encoding!r}") from None
        if path.suffix.lower() != ".rtf":
            return _checked(_json_pairs(data, encoding or "utf-8"), layout, [])
        reader = RtfReader(data, encoding)
        read = list(reader.entries())
    problems = [Problem(entry.outline, entry.trouble) for entry in read if entry.trouble]
    pairs = [(entry.outline, entry.translation) for entry in read if not entry.trouble]
    return _checked(pairs, layout, problems)._replace(is_whole=reader.is_whole)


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


def _checked(
    pairs: Sequence[tuple[str, object]], layout: KeyLayout, problems: list[Problem]
) -> Dictionary:
    """Nearly every entry is as it should be, so only the odd ones are handled one by one."""
    entries = {outline: text for outline, text in pairs if isinstance(text, str)}
    if len(entries) != len(pairs):
        problems += [Problem(o, "it is not text") for o, t in pairs if not isinstance(t, str)]
        repeated = (o for o, count in Counter(o for o, _ in pairs).items() if count > 1)
        problems += map(Problem, repeated, repeat("it is given more than once; the last stands"))

    odd_strokes = set(filterfalse(layout.usual_notation.fullmatch, _strokes_in(entries)))
    odd = [o for o in entries if not odd_strokes.isdisjoint(o.split("/"))] if odd_strokes else []
    for outline in odd:
        text = entries.pop(outline)
        try:
            strokes = half_width(outline).split("/")
            usual = "/".join(layout.format(layout.parse(stroke.strip())) for stroke in strokes)
        except CantostenoError as error:
            problems.append(Problem(outline, str(error)))
        else:
            if entries.setdefault(usual, text) != text:
                problems.append(
                    Problem(outline, f"it is the same outline as {usual}, which stands")
                )

    for outline in [o for o, text in entries.items() if not PLAINLY_USABLE.fullmatch(text)]:
        try:
            pieces_of(entries[outline])
        except CantostenoError as error:
            problems.append(Problem(outline, str(error)))
            del entries[outline]
    return Dictionary(entries, 1 + max(map(str.count, entries, repeat("/")), default=-1), problems)


def _strokes_in(outlines: Iterable[str]) -> set[str]:
    return set("/".join(outlines).split("/"))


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

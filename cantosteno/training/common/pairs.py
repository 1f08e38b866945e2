"""Reads files of faulty and right text, with a TAB between them."""

from pathlib import Path

from cantosteno.errors import CantostenoError
from cantosteno.text import read_lines

Pair = tuple[str, str]


def read_rows(path: Path, widths: tuple[int, ...], encoding: str = "utf-8") -> list[list[str]]:
    rows = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            rows.append([" ".join(column.split()) for column in line.split("\t") if column.strip()])
            if len(rows[-1]) not in widths:
                raise CantostenoError(
                    f"{path}, line {number}: expected {' or '.join(map(str, widths))} texts "
                    f"with a TAB between them, the faulty one first, but found {len(rows[-1])}"
                )
    if not rows:
        raise CantostenoError(f"{path} has no text")
    return rows


def read_pairs(path: Path, encoding: str = "utf-8") -> list[Pair]:
    return [(faulty, right) for faulty, right in read_rows(path, (2,), encoding)]

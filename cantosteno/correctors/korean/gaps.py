"""A line as its letters, and whether a space follows each."""

from collections.abc import Iterable


def letters_of(line: str) -> str:
    return "".join(line.split())


def spaces_of(line: str) -> bytes:
    """1 for each letter that a space follows. The last letter has none."""
    spaces = b"".join([bytes(len(word) - 1) + b"\1" for word in line.split()])
    return spaces and spaces[:-1] + b"\0"


def spaced(letters: str, spaces: Iterable[int]) -> str:
    return "".join(
        [c + " " if space else c for c, space in zip(letters, spaces, strict=True)]
    ).rstrip()

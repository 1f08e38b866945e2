"""TOML files read into typed structures, with each mistake named by its key."""

import re
import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from cantosteno.errors import CantostenoError

Shape = TypeVar("Shape")


def read_source(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise CantostenoError(f"{path} is not UTF-8, which TOML requires") from None


def parse_toml(source: str, shape: type[Shape], name: object) -> Shape:
    try:
        return msgspec.convert(tomllib.loads(source), shape)
    except tomllib.TOMLDecodeError as error:
        raise CantostenoError(f"{name} is not valid TOML: {error}") from None
    except msgspec.ValidationError as error:
        raise CantostenoError(f"{name}: {_name_the_key(str(error))}") from None


def _name_the_key(message: str) -> str:
    problem, _, place = message.partition(" - at `$.")
    key = place.removesuffix("`")
    if field := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", problem):
        key = f"{key}.{field[2]}".lstrip(".")
        problem = "unknown key" if "unknown" in field[1] else "this key is required"
    return f"{key}: {problem[:1].lower()}{problem[1:]}" if key else problem


def beside(file: Path, name: str) -> str:
    """A path that a file gives is relative to that file, wherever the program is started from."""
    return name and str(file.parent / Path(name).expanduser())

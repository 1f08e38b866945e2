"""TOML files read into typed structures, with each mistake named by its key."""

import re
import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import inspect

from cantosteno.errors import CantostenoError

Shape = TypeVar("Shape")

# A string or a comment, or else a space that a Chinese keyboard or a web page has left.
_QUOTED_OR_WIDE_SPACE = re.compile(
    r"""("{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\n])*+"|'[^'\n]*'|#[^\n]*)|[\u3000\xa0]""",
    re.DOTALL,
)


def read_source(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise CantostenoError(
            f"{path} is not UTF-8: save it so, since --encoding does not apply to TOML"
        ) from None


def parse_toml(source: str, shape: type[Shape], name: object) -> Shape:
    source = _QUOTED_OR_WIDE_SPACE.sub(lambda found: found[1] or " ", source)
    try:
        return msgspec.convert(
            _in_lower_case(tomllib.loads(source), inspect.type_info(shape)), shape
        )
    except tomllib.TOMLDecodeError as error:
        raise CantostenoError(f"{name} is not valid TOML: {error}") from None
    except msgspec.ValidationError as error:
        raise CantostenoError(f"{name}: {_name_the_key(str(error))}") from None


def _in_lower_case(value: object, kind: inspect.Type) -> object:
    """The names of keys, and a choice among fixed words, may have capitals."""
    match value:
        case _ if isinstance(kind, inspect.UnionType):
            return _in_lower_case(value, kind.types[0])
        case str() if isinstance(kind, inspect.LiteralType) and value.lower() in kind.values:
            return value.lower()
        case list() if isinstance(kind, inspect.CollectionType):
            return [_in_lower_case(each, kind.item_type) for each in value]
        case dict() if isinstance(kind, inspect.StructType):
            kinds = {field.encode_name: field.type for field in kind.fields}
            named = {
                key.lower() if key.lower() in kinds.keys() - value else key: v
                for key, v in value.items()
            }
            return {k: _in_lower_case(v, kinds[k]) if k in kinds else v for k, v in named.items()}
    return value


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

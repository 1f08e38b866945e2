"""Makes a request's body from settings that are defined elsewhere, so that they are listed once."""

from functools import cache
from typing import Annotated, Any, get_args, get_origin

import msgspec
from msgspec import Struct, structs
from pydantic import Field, create_model

from cantosteno.record.case.checking import LONGEST_LISTS
from cantosteno.record.case.lists import LAST_DAY
from cantosteno.record.case.templates import LONGEST_TEMPLATE, Templates
from cantosteno.server.api.shared.common import Body, Label, Name, Text

# The API sets limits that a configuration file, which only the court's own staff write, does not.
_LIMITED: dict[Any, Any] = {
    str: Text,
    tuple: Annotated[tuple[Name, ...], Field(max_length=1000, strict=False)],
    dict: Annotated[
        dict[Name, Annotated[Label, Field(min_length=1)]],
        Field(json_schema_extra={"additionalProperties": False}),
    ],
}
_DAYS = Annotated[list[Annotated[int, Field(ge=1, le=LAST_DAY)]], Field(max_length=LAST_DAY)]
_TEMPLATE = Annotated[str, Field(max_length=LONGEST_TEMPLATE)]


def body_like(struct: type[Struct], name: str, **more: Any) -> Any:
    """A model with the struct's fields and defaults. `more` are further fields, as pydantic's."""
    fields: dict[str, Any] = {
        field.name: _limited(struct, field) for field in structs.fields(struct)
    }
    return create_model(name, __base__=Body, **fields, **more)


def typed_as(struct: type[Struct], values: dict[str, Any]) -> dict[str, Any]:
    """Some of a body's values, as the struct's fields hold them."""
    kinds = {field.name: field.type for field in structs.fields(struct)}
    return {name: msgspec.convert(value, kinds[name]) for name, value in values.items()}


def _limited(struct: type[Struct], field: structs.FieldInfo) -> tuple[Any, Any]:
    """A field's type and default."""
    if struct is Templates:
        return _TEMPLATE, ""
    if field.type is Templates:
        return (body := _nested(Templates)), body()
    if field.name == "days":
        return _DAYS, []
    if field.name in LONGEST_LISTS:
        entries = list[_nested(get_args(field.type)[0])]  # type: ignore[misc, valid-type]
        return entries, Field([], max_length=LONGEST_LISTS[field.name])
    kind = _LIMITED.get(get_origin(field.type) or field.type, field.type)
    if field.required:
        return kind, Field(min_length=1) if field.type is str else ...
    return kind, field.default_factory() if callable(field.default_factory) else field.default


@cache
def _nested(struct: type[Struct]) -> Any:
    return body_like(struct, struct.__name__)

"""Makes a request's body from settings that are defined elsewhere, so that they are listed once."""

from typing import Annotated, Any, get_origin

from msgspec import Struct, structs
from pydantic import Field, create_model

from cantosteno.server.api.common import Body, Label, Name, Text

# The API sets limits that a configuration file, which only the court's own staff write, does not.
_LIMITED: dict[Any, Any] = {
    str: Text,
    tuple: Annotated[tuple[Name, ...], Field(max_length=1000, strict=False)],
    dict: Annotated[
        dict[Name, Annotated[Label, Field(min_length=1)]],
        Field(json_schema_extra={"additionalProperties": False}),
    ],
}


def body_like(struct: type[Struct], name: str, **more: Any) -> Any:
    """A model with the struct's fields and defaults. `more` are further fields, as pydantic's."""
    fields: dict[str, Any] = {
        field.name: (
            _LIMITED.get(get_origin(field.type) or field.type, field.type),
            field.default_factory() if callable(field.default_factory) else field.default,
        )
        for field in structs.fields(struct)
    }
    return create_model(name, __base__=Body, **fields, **more)

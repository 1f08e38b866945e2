"""What a viewer may send up the feed's socket. docs/feed.md describes each message."""

from typing import Annotated, Literal

import msgspec
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from cantosteno.errors import CantostenoError
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.feed.port_messages import BytesMessage, HeardMessage, PortMessage

_LineCount = Annotated[int, Field(ge=0, le=200)]
_Time = Annotated[int, Field(ge=0, le=ENDLESS)]


class Greeting(msgspec.Struct):
    token: str = ""
    hearing: str = ""
    older: bool = True


class LinesWanted(BaseModel):
    """Some lines: around a token, around the top of a page, or else at the live end."""

    at: Annotated[int, Field(ge=0, le=ENDLESS)] = ENDLESS
    page: Annotated[int, Field(ge=1, le=10**9)] | None = None
    before: _LineCount = 60
    after: _LineCount = 60


class _Numbered(BaseModel):
    epoch: Annotated[str, Field(min_length=8, max_length=64, description="A random string.")]
    first: Annotated[int, Field(ge=1, le=2**48, description="The first one's number in the epoch.")]


class Strokes(_Numbered):
    """Each is a list of physical keys. Sending the same ones again is harmless."""

    strokes: list[Annotated[list[str], Field(min_length=1)]]
    times: list[_Time | None] | None = Field(
        None,
        description="When each was written, in milliseconds since 1970 by the server's clock, or "
        "null if that is not known. Without this list, they count as written now.",
    )


class LinesMessage(LinesWanted):
    type: Literal["lines"]
    request: int | None = None


class MovesMessage(BaseModel):
    """What has become of the ids just below this one."""

    type: Literal["moves"]
    end: Annotated[int, Field(ge=1, le=ENDLESS)]
    request: int | None = None


class StrokesMessage(Strokes):
    type: Literal["strokes"]


class StateMessage(_Numbered):
    """It is numbered among its sender's strokes, and like them it counts by when it was made."""

    type: Literal["state"]
    state: Literal["sitting", "off-record", "recess"]
    time: _Time | None


class KeyboardMessage(BaseModel):
    type: Literal["keyboard"]
    open: bool
    browser: Annotated[str, Field(min_length=8, max_length=32)] | None = None


class KeptMessage(BaseModel):
    """The browser has lost none of its keyboard's strokes."""

    type: Literal["kept"]
    unsent: bool  # Some have yet to be saved, and follow.


class LeavingMessage(BaseModel):
    """The page is closing, and all of its keyboard's strokes have been saved."""

    type: Literal["leaving"]


class PresentMessage(BaseModel):
    """A page that has sent one goes on sending them, so its silence means that it has gone."""

    type: Literal["present"]


_OfKeyboard = StrokesMessage | StateMessage | KeyboardMessage | KeptMessage | LeavingMessage
WritingMessage = _OfKeyboard | PortMessage | HeardMessage | BytesMessage
ClientMessage = LinesMessage | MovesMessage | PresentMessage | WritingMessage
_ANY: TypeAdapter[ClientMessage] = TypeAdapter(
    Annotated[ClientMessage, Field(discriminator="type")]
)


def read_greeting(text: str) -> Greeting:
    """What cannot be read counts as a greeting with no token."""
    try:
        return msgspec.json.decode(text, type=Greeting)
    except (msgspec.DecodeError, RecursionError):
        return Greeting()


def read_message(text: str) -> ClientMessage:
    try:
        return _ANY.validate_json(text)
    except ValidationError:
        raise CantostenoError("that is not a message that the server knows") from None

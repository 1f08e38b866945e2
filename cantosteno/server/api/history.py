"""Finding the next doubt or question, and how a passage came to be."""

from typing import Literal

from pydantic import BaseModel

from cantosteno.record.read import provenance
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.api.shared.callers import Anyone, Editor
from cantosteno.server.api.shared.common import Id, router_for

router = router_for("Reading")


class Nearest(BaseModel):
    id: int | None


class Provenance(BaseModel):
    strokes: list[provenance.TapeLine]
    edits: list[provenance.EditLine]


@router.get("/hearings/{hearing}/nearest/{kind}")
async def find_nearest(
    caller: Anyone, kind: Literal["doubt", "question"], to: Id = ENDLESS, backwards: bool = False
) -> Nearest:
    """The next flag or untranslated stroke, or the next question, beyond a token."""
    return Nearest(id=await caller.reader.nearest(kind, to, backwards))


@router.get("/hearings/{hearing}/history")
async def get_history(caller: Editor, first: Id, last: Id) -> Provenance:
    """The strokes and edits behind the tokens from `first` to `last`."""
    strokes, edits = await caller.reader.provenance(first, last)
    return Provenance(strokes=strokes, edits=edits)

"""The editor's repairs to a transcript's structure: headings, speakers and missed paragraphs."""

from typing import Annotated

from pydantic import Field

from cantosteno.hearing.commands.editing import LONGEST_SELECTION
from cantosteno.hearing.commands.paragraphs import (
    LONGEST_INSERTION,
    EditableStyle,
    InsertParagraphs,
    Paragraph,
    SetHeading,
)
from cantosteno.hearing.commands.renaming import RenameSpeaker
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.api.editing import Passage, Replaced, Seen, replaced
from cantosteno.server.api.shared.callers import Editor
from cantosteno.server.api.shared.common import Body, Done, Id, Label, router_for
from cantosteno.text import ONE_LINE

router = router_for("Editing")

_MOST_PARAGRAPHS = 200


class Heading(Passage):
    style: EditableStyle = Field(description="`speech` makes a heading ordinary text again.")
    text: Annotated[str, Field(max_length=LONGEST_SELECTION, pattern=ONE_LINE)] | None = Field(
        None, description="New words for it. Empty deletes them, and null keeps them."
    )


class NewParagraph(Body):
    text: str = Field(max_length=LONGEST_INSERTION, pattern=ONE_LINE)
    speaker: Label = Field("", description="Empty for the same speaker, and for a heading.")
    style: EditableStyle = "speech"


class Insertion(Passage):
    paragraphs: list[NewParagraph] = Field(max_length=_MOST_PARAGRAPHS)
    before: bool = Field(False, description="Whether they go before the passage, and not after.")


class Renaming(Body):
    old: Label = Field(min_length=1)
    new: Label = Field(min_length=1)
    first: Id = 0
    last: Id = ENDLESS
    seen: Seen


@router.post("/hearings/{hearing}/headings")
async def set_heading(caller: Editor, heading: Heading) -> Done:
    """Make some words of one paragraph a heading or a note, or change or remove one."""
    return await caller.execute(SetHeading(heading.selection, heading.style, heading.text))


@router.post("/hearings/{hearing}/insertions")
async def insert_paragraphs(caller: Editor, insertion: Insertion) -> Done:
    """Put in paragraphs and headings as one edit. The text after them keeps its speaker."""
    new = tuple(Paragraph(**dict(each)) for each in insertion.paragraphs)
    return await caller.execute(InsertParagraphs(insertion.selection, new, insertion.before))


@router.post("/hearings/{hearing}/renamings")
async def rename_speaker(caller: Editor, renaming: Renaming) -> Replaced:
    """Everywhere, or in each paragraph that a range touches. Later text is left as it is."""
    return replaced(caller, await caller.execute(RenameSpeaker(**dict(renaming))))

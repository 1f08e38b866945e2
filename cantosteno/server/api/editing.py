"""The editor's work. A change to text that the caller has not seen as it stands gets 409."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from cantosteno.hearing import editing
from cantosteno.hearing import globals as rules
from cantosteno.hearing.editing import LONGEST_SELECTION, Selection
from cantosteno.record.events import Rule, Token
from cantosteno.record.views import RIGHTS
from cantosteno.server.api.callers import (
    Body,
    Done,
    Editor,
    Id,
    Label,
    Reporter,
    Text,
    Visit,
    router_for,
)
from cantosteno.server.api.reading import Hit, hit_for
from cantosteno.text import ONE_LINE

router = router_for("Editing")

_Seen = Annotated[
    Id, Field(description="The `seen` that came with the text that is being changed.")
]


class Passage(Body):
    first: Id
    last: Id
    seen: _Seen

    def selection(self, visit: Visit) -> Selection:
        return Selection(self.first, self.last, self.seen, RIGHTS[visit.link.role].off_record)


class Typing(Passage):
    text: str = Field(max_length=LONGEST_SELECTION, pattern=ONE_LINE)


class Paragraphing(Passage):
    speaker: Label | None = Field(description="Empty for the same speaker. Null joins it up.")


class Global(Body):
    by: Literal["text", "sound"]
    find: Text = Field(description="By sound, it is Jyutping or characters.")
    replacement: Text


class Application(Global):
    places: list[Id] = Field(description="The `first` of each previewed place that is to change.")
    seen: _Seen
    onward: bool = Field(True, description="Whether text written later is changed too.")


class Place(Hit):
    chosen: bool = Field(description="A person has already spelt it.")


class Preview(BaseModel):
    places: list[Place]
    seen: int


class StandingGlobal(BaseModel):
    event: int
    find: str
    replacement: str


class Entry(Body):
    outline: Text
    text: Text = Field(description="Empty to take the entry out.")


@router.post("/hearings/{hearing}/edits")
async def type_over(visit: Editor, typing: Typing) -> Done:
    """The same text confirms it and clears its flags, and no text deletes it."""
    return await _edit(visit, editing.typing(typing.selection(visit), typing.text))


@router.post("/hearings/{hearing}/edits/{event}/undo")
async def undo_edit(visit: Editor, event: Id) -> Done:
    """Whatever has been changed again since is left. A global also stops applying."""
    return await visit.commit(visit.sitting.hearing.undo_edit(visit.action, event))


@router.post("/hearings/{hearing}/paragraphs")
async def set_paragraph(visit: Editor, change: Paragraphing) -> Done:
    """Split a paragraph at a token, change its speaker, or join it to the one before."""
    return await _edit(visit, editing.paragraphing(change.selection(visit), change.speaker))


@router.post("/hearings/{hearing}/not-a-name")
async def clear_as_no_name(visit: Editor, passage: Passage) -> Done:
    """Show everyone words that only sound like an anonymised name."""
    return await _edit(visit, editing.clearing_as_no_name(passage.selection(visit)))


@router.post("/hearings/{hearing}/on-the-record")
async def put_on_the_record(visit: Reporter, passage: Passage) -> Done:
    """For the reporter, when testimony was written off the record by mistake."""
    return await _edit(visit, editing.putting_on_the_record(passage.selection(visit)))


@router.post("/hearings/{hearing}/globals/preview")
async def preview_global(visit: Editor, wanted: Global) -> Preview:
    feed = visit.sitting.feed
    seen, places = feed.transcript.event_count, []
    matches = await feed.finder.places(visit.link.role, _rule(visit, wanted))
    async for view, match in feed.finder.viewed(visit.link.role, matches):
        chosen = any(t.spelt_by == "person" for t in view.tokens(match.first, match.last + 1))
        places.append(Place(**dict(hit_for(match, view.layout.citation)), chosen=chosen))
    return Preview(places=places, seen=seen)


@router.post("/hearings/{hearing}/globals")
async def apply_global(visit: Editor, wanted: Application) -> Done:
    """It is one edit, so one undo takes it all back."""
    rule, ticked, places = _rule(visit, wanted), set(wanted.places), []
    feed = visit.sitting.feed
    matches, transcript = await feed.finder.places(visit.link.role, rule), feed.transcript
    for first, last, *_ in matches:
        place = Selection(first, last, wanted.seen, RIGHTS[visit.link.role].off_record)
        if first in ticked:
            places.append(place)
        elif wanted.onward and _is_newer(transcript.tokens.get(last), wanted.seen):
            places.append(place._replace(seen=transcript.event_count))
    edit = editing.applying(rule, places)
    hearing = visit.sitting.hearing
    return await visit.commit(hearing.edit(visit.action, edit, rule if wanted.onward else None))


@router.get("/hearings/{hearing}/globals")
async def list_globals(visit: Editor) -> list[StandingGlobal]:
    """Those that still apply to new text."""
    return [
        StandingGlobal(
            event=number,
            find=" ".join(s[0] for s in rule.sounds) or "".join(rule.spellings),
            replacement=rule.replacement,
        )
        for number, rule in visit.sitting.hearing.history.rules.items()
    ]


@router.get("/hearings/{hearing}/entries")
async def list_entries(visit: Editor) -> dict[str, str]:
    """The job entries defined during the hearing, as a Plover dictionary."""
    return visit.sitting.hearing.history.entries


@router.put("/hearings/{hearing}/entries")
async def define_entry(visit: Editor, entry: Entry) -> Done:
    """It outranks every dictionary from the next stroke."""
    return await visit.commit(visit.sitting.hearing.define(visit.action, entry.outline, entry.text))


async def _edit(visit: Visit, edit: editing.Edit) -> Done:
    return await visit.commit(visit.sitting.hearing.edit(visit.action, edit))


def _rule(visit: Visit, wanted: Global) -> Rule:
    readings = visit.court.domains.model.readings
    return rules.rule_for(wanted.find, wanted.replacement, wanted.by == "sound", readings)


def _is_newer(token: Token | None, seen: int) -> bool:
    return token is not None and min(token.strokes, default=0) > seen

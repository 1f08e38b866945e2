"""The editor's work. A change to text that the caller has not seen as it stands gets 409."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from cantosteno.hearing import globals as rules
from cantosteno.hearing.commands import editing
from cantosteno.hearing.commands.editing import LONGEST_SELECTION, Selection
from cantosteno.hearing.commands.replacing import ApplyGlobal, UndoEdit
from cantosteno.hearing.learning.offers import may_be_offered
from cantosteno.lexicon.jyutping import toneless
from cantosteno.server.api.reading import Hit, hit_for
from cantosteno.server.api.shared.callers import Caller, Editor, Reporter
from cantosteno.server.api.shared.common import Body, Done, Id, Label, Text, router_for
from cantosteno.text import ONE_LINE

router = router_for("Editing")

Seen = Annotated[Id, Field(description="The `seen` that came with the text that is being changed.")]


class Passage(Body):
    first: Id
    last: Id
    seen: Seen

    @property
    def selection(self) -> Selection:
        return Selection(self.first, self.last, self.seen)


_Typed = Annotated[str, Field(max_length=LONGEST_SELECTION, pattern=ONE_LINE)]


class Typing(Passage):
    text: _Typed
    later_paragraphs: list[_Typed] | None = Field(
        None,
        max_length=LONGEST_SELECTION,
        description="The text for each paragraph that starts after `first`. Given these, `text` "
        "is only for the paragraph of `first`, and no word can land in the wrong one.",
    )


class Paragraphing(Passage):
    speaker: Label | None = Field(description="Empty for the same speaker. Null joins it up.")


class Global(Body):
    by: Literal["text", "sound"]
    find: Text = Field(description="By sound, it is Jyutping or characters.")
    replacement: Text


class Application(Global):
    places: list[Id] = Field(description="The `first` of each previewed place that is to change.")
    seen: Seen
    onward: bool = Field(True, description="Whether text written later is changed too.")


class GlobalPlace(Hit):
    chosen: bool = Field(description="A person has already spelt it.")
    ordinary: bool = Field(description="It is a common word that only has the same sound.")


class Replaced(Done):
    places: int = Field(description="How many places were changed.")
    places_left: int = Field(description="How many an undo left, as they were changed again.")


class GlobalPreview(BaseModel):
    places: list[GlobalPlace]
    crossing: list[Hit] = Field(description="These cross a seal's edge, and cannot be changed.")
    seen: int


class EarlierPlaces(BaseModel):
    find: str = Field(description="The corrected word's Jyutping, for a global by sound.")
    replacement: str
    places: int = Field(description="How many before it have those sounds, and another spelling.")


class StandingGlobal(BaseModel):
    event: int
    find: str
    replacement: str


class JobEntry(Body):
    outline: Text
    text: Text = Field(description="Empty to take the entry out.")
    taken_from: Passage | None = Field(
        None,
        description="The text that it is made from. While that is sealed or off the record, the "
        "entry writes only text that is as hidden.",
    )


@router.post("/hearings/{hearing}/edits")
async def type_over(caller: Editor, typing: Typing) -> Done:
    """The same text confirms it and clears its flags, and no text deletes it."""
    later = None if typing.later_paragraphs is None else tuple(typing.later_paragraphs)
    return await caller.execute(editing.TypeOver(typing.selection, typing.text, later))


@router.post("/hearings/{hearing}/edits/{event}/undo")
async def undo_edit(caller: Editor, event: Id) -> Replaced:
    """An edit whose text has been changed again gets 409.

    A global stops applying, and goes from every place where it wrote but those changed again.
    So does a speaker's new label.
    """
    return replaced(caller, await caller.execute(UndoEdit(event)))


@router.get("/hearings/{hearing}/edits/{event}/earlier")
async def find_earlier_places(caller: Editor, event: Id) -> EarlierPlaces | None:
    """Those that this correction would have changed, had it come first. It changes nothing."""
    reader, model = caller.reader, caller.registry.domains.model
    if not (word := reader.corrected_word(event, model)):
        return None
    find = " ".join(toneless(token.sounds[0]) for token in word)
    rule = rules.rule_for(find, "".join(token.text for token in word), True, model.readings)
    count = 0
    async for view, match in reader.in_turns((await reader.places(rule))[0]):
        tokens = [*view.tokens(match.first, match.last + 1)]
        if not may_be_offered(word, tokens, view.layout.transcript):
            return None  # The global that the offer opens would list this place too.
        count += match.first < word[0].id and all(t.spelt_by != "person" for t in tokens)
    return EarlierPlaces(find=find, replacement=rule.replacement, places=count) if count else None


@router.post("/hearings/{hearing}/paragraphs")
async def set_paragraph(caller: Editor, change: Paragraphing) -> Done:
    """Split a paragraph at a token, change its speaker, or join it to the one before."""
    return await caller.execute(editing.SetParagraph(change.selection, change.speaker))


@router.post("/hearings/{hearing}/not-a-name")
async def clear_as_no_name(caller: Editor, passage: Passage) -> Done:
    """Show everyone words that only sound like an anonymised name, or nearly so."""
    return await caller.execute(editing.ClearAsNoName(passage.selection))


@router.post("/hearings/{hearing}/on-the-record")
async def put_on_the_record(caller: Reporter, passage: Passage) -> Done:
    """For the reporter, when testimony was written off the record by mistake."""
    return await caller.execute(editing.PutOnRecord(passage.selection))


@router.post("/hearings/{hearing}/gap-checks")
async def check_gap(caller: Reporter, passage: Passage) -> Done:
    """Mark the gaps in the passage as checked, with nothing missing."""
    return await caller.execute(editing.CheckGap(passage.selection))


@router.post("/hearings/{hearing}/globals/preview")
async def preview_global(caller: Editor, wanted: Global) -> GlobalPreview:
    reader, readings = caller.reader, caller.registry.domains.model.readings
    rule = rules.rule_for(wanted.find, wanted.replacement, wanted.by == "sound", readings)
    matches, crossing = await reader.places(rule)
    seen, places = reader.view().layout.transcript.event_count, []
    async for view, match in reader.in_turns(matches):
        chosen = any(t.spelt_by == "person" for t in view.tokens(match.first, match.last + 1))
        hit, ordinary = hit_for(match, view.layout), rules.is_ordinary_word(rule, match.text)
        places.append(GlobalPlace(**dict(hit), chosen=chosen, ordinary=ordinary))
    hits = [hit_for(match, reader.view().layout) for match in crossing]
    return GlobalPreview(places=places, crossing=hits, seen=seen)


@router.post("/hearings/{hearing}/globals")
async def apply_global(caller: Editor, wanted: Application) -> Replaced:
    """It changes all of the places or none. It is one edit, so one undo takes it all back."""
    by_sound, places = wanted.by == "sound", tuple(wanted.places)
    command = ApplyGlobal(
        wanted.find, wanted.replacement, by_sound, places, wanted.seen, wanted.onward
    )
    return replaced(caller, await caller.execute(command))


@router.get("/hearings/{hearing}/globals")
async def list_globals(caller: Editor) -> list[StandingGlobal]:
    """Those that still apply to new text."""
    return [
        StandingGlobal(
            event=number,
            find=" ".join(s[0] for s in rule.sounds) or "".join(rule.spellings),
            replacement=rule.replacement,
        )
        for number, rule, *_ in caller.reader.standing_globals()
    ]


@router.get("/hearings/{hearing}/entries")
async def list_entries(caller: Editor) -> dict[str, str]:
    """The job entries defined during the hearing, as a Plover dictionary."""
    return caller.reader.job_entries()


@router.put("/hearings/{hearing}/entries")
async def define_entry(caller: Editor, entry: JobEntry) -> Done:
    """It outranks every dictionary from the next stroke."""
    selection = entry.taken_from.selection if entry.taken_from else None
    return await caller.execute(editing.Define(entry.outline, entry.text, selection))


def replaced(caller: Caller, done: Done) -> Replaced:
    edit = caller.reader.edit(done.event)
    return Replaced(event=done.event, places=edit.places, places_left=edit.places_left)

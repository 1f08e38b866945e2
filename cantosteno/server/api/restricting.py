"""Seals and anonymity orders. Each withdraws text from open screens before it is answered."""

from collections import Counter

from msgspec import structs
from pydantic import BaseModel, Field

from cantosteno.errors import NotFoundError
from cantosteno.hearing.commands.restricting import (
    Anonymise,
    DecideHold,
    Decision,
    Lift,
    SealPassage,
)
from cantosteno.lexicon.meanings import HiddenFrom
from cantosteno.lexicon.name_forms import Form, FormKind, forms_of
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.api.reading import Cited, Hit, cited_at, hit_for
from cantosteno.server.api.shared.callers import Authority, Caller, Officer
from cantosteno.server.api.shared.common import Body, Done, Id, Name, Text, router_for

router = router_for("Restricting")

_MOST_LISTED = 200


class Restriction(Body):
    hidden_from: HiddenFrom = Field("counsel", description="Counsel means the public too.")


class NewSeal(Restriction):
    first: Id
    last: Id
    seen: Id = Field(
        ENDLESS,
        description="The `seen` that came with the text, or with the list of restrictions. "
        "Whatever has since been written in its place is sealed too.",
    )


class Person(Body):
    name: Text = Field(description="It may have several names: 陳美玲（Chan Mei Ling）.")


class NewOrder(Person, Restriction):
    alias: Name | None = Field(None, description="If null, the first of X, Y, Z that is free.")
    omit: list[Text] = Field([], max_length=200, description="The `text` of forms to leave out.")


class CountedForm(BaseModel):
    text: str
    kind: FormKind
    places: int


class Coverage(BaseModel):
    alias: str
    forms: list[CountedForm]
    near_misses: list[Hit] = Field(description=f"The first {_MOST_LISTED} that wait for an editor.")


class Ordered(Done, Coverage):
    pass


class Ruling(Restriction):
    decision: Decision = Field(description="To seal is to seal all that is waiting, and go on.")
    seen: Id = Field(ENDLESS, description="The `seen` of the `hold` in the status.")


class Imposed(BaseModel):
    event: int
    author: str
    time: int
    hidden_from: HiddenFrom


class ListedSeal(Imposed):
    first: int
    start: Cited
    end: Cited | None = Field(description="Null while it runs on.")


class ListedOrder(Imposed):
    name: str
    alias: str
    forms: list[str]


class RestrictionList(BaseModel):
    seals: list[ListedSeal]
    orders: list[ListedOrder]
    seen: int = Field(description="For a seal of text that is fetched after this.")


@router.get("/hearings/{hearing}/restrictions")
async def list_restrictions(caller: Officer) -> RestrictionList:
    view = caller.reader.view()
    restrictions, transcript = view.restrictions, view.layout.transcript

    def cited(token_id: int) -> Cited:
        return Cited(**cited_at(token_id, view.layout))

    seals = []
    for number, seal in restrictions.seals.items():
        first = transcript.first_id_from(seal.first)
        extent = {
            "first": first,
            "start": cited(first),
            "end": cited(seal.last) if seal.last < ENDLESS else None,
        }
        seals.append(ListedSeal.model_validate(seal._asdict() | extent | {"event": number}))
    orders = [
        ListedOrder.model_validate(
            structs.asdict(order) | {"event": number, "forms": [form.text for form in order.forms]}
        )
        for number, order in restrictions.orders.items()
    ]
    return RestrictionList(seals=seals, orders=orders, seen=view.event_count)


@router.post("/hearings/{hearing}/seals", status_code=201)
async def seal(caller: Officer, new: NewSeal) -> Done:
    return await caller.execute(SealPassage(new.first, new.last, new.hidden_from, new.seen))


@router.post("/hearings/{hearing}/orders/preview")
async def preview_order(caller: Officer, person: Person) -> Coverage:
    """Each form of the name that an order would cover, with how many places it has so far."""
    return await _coverage(
        caller, forms_of(person.name), caller.reader.view().restrictions.free_alias()
    )


@router.post("/hearings/{hearing}/orders", status_code=201)
async def anonymise(caller: Officer, new: NewOrder) -> Ordered:
    """The alias stands for every form of the person's name, past and future."""
    done = await caller.execute(Anonymise(new.name, new.alias, new.hidden_from, tuple(new.omit)))
    return Ordered(event=done.event, **dict(await describe_order(caller, done.event)))


@router.get("/hearings/{hearing}/orders/{event}")
async def describe_order(caller: Officer, event: Id) -> Coverage:
    if not (order := caller.reader.view().restrictions.orders.get(event)):
        raise NotFoundError(f"there is no order {event} in force", code="not-in-force")
    return await _coverage(caller, order.forms, order.alias)


@router.delete("/hearings/{hearing}/restrictions/{event}")
async def lift(caller: Authority, event: Id) -> Done:
    return await caller.execute(Lift(event))


@router.post("/hearings/{hearing}/decisions")
async def decide_hold(caller: Officer, ruling: Ruling) -> Done:
    """Counsel and the public wait whenever a seal may have been meant. This ends their wait."""
    return await caller.execute(DecideHold(ruling.decision, ruling.hidden_from, ruling.seen))


async def _coverage(caller: Caller, forms: tuple[Form, ...], alias: str) -> Coverage:
    places = await caller.reader.name_places(forms)
    counts, layout = Counter(place.form for place in places), caller.reader.view().layout
    misses = [place.match for place in places if not place.form][:_MOST_LISTED]
    return Coverage(
        alias=alias,
        forms=[CountedForm(text=form.text, kind=form.kind, places=counts[form]) for form in forms],
        near_misses=[hit_for(match, layout) for match in misses],
    )

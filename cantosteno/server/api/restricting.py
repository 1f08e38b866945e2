"""Seals and anonymity orders. Each withdraws text from open screens before it is answered."""

from msgspec import structs
from pydantic import BaseModel, Field

from cantosteno.hearing.commands.restricting import (
    Anonymise,
    DecideHold,
    Decision,
    Lift,
    SealPassage,
)
from cantosteno.lexicon.meanings import HiddenFrom
from cantosteno.record.events import ENDLESS
from cantosteno.server.api.callers import Authority, Body, Done, Id, Name, Officer, router_for
from cantosteno.server.api.reading import Cited, cited_at

router = router_for("Restricting")


class Restriction(Body):
    hidden_from: HiddenFrom = Field("counsel", description="Counsel means the public too.")


class NewSeal(Restriction):
    first: Id
    last: Id


class NewOrder(Restriction):
    name: Name
    alias: Name = "X"


class Ruling(Restriction):
    decision: Decision = Field(description="To seal is to seal all that is waiting, and go on.")
    seen: Id = Field(ENDLESS, description="The `seen` of the `hold` in the status.")


class Imposed(BaseModel):
    event: int
    author: str
    time: int
    hidden_from: HiddenFrom


class Seal(Imposed):
    first: int
    start: Cited
    end: Cited | None = Field(description="Null while it runs on.")


class Order(Imposed):
    name: str
    alias: str


class Restrictions(BaseModel):
    seals: list[Seal]
    orders: list[Order]


@router.get("/hearings/{hearing}/restrictions")
async def list_restrictions(visit: Officer) -> Restrictions:
    view = visit.reader.view()
    restrictions, transcript = view.restrictions, view.layout.transcript

    def cited(token_id: int) -> Cited:
        return Cited(**cited_at(token_id, view.layout))

    seals = []
    for number, seal in restrictions.seals.items():
        first = next((token.id for token in transcript.starting_at(seal.first, 1)), seal.first)
        extent = {
            "first": first,
            "start": cited(first),
            "end": cited(seal.last) if seal.last < ENDLESS else None,
        }
        seals.append(Seal.model_validate(seal._asdict() | extent | {"event": number}))
    orders = [
        Order.model_validate(structs.asdict(order) | {"event": number})
        for number, order in restrictions.orders.items()
    ]
    return Restrictions(seals=seals, orders=orders)


@router.post("/hearings/{hearing}/seals", status_code=201)
async def seal(visit: Officer, new: NewSeal) -> Done:
    return await visit.execute(SealPassage(new.first, new.last, new.hidden_from))


@router.post("/hearings/{hearing}/orders", status_code=201)
async def anonymise(visit: Officer, new: NewOrder) -> Done:
    """The alias stands for the name, and for whatever sounds like it, past and future."""
    return await visit.execute(Anonymise(new.name, new.alias, new.hidden_from))


@router.delete("/hearings/{hearing}/restrictions/{event}")
async def lift(visit: Authority, event: Id) -> Done:
    return await visit.execute(Lift(event))


@router.post("/hearings/{hearing}/decisions")
async def decide_hold(visit: Officer, ruling: Ruling) -> Done:
    """Counsel and the public wait whenever a seal may have been meant. This ends their wait."""
    return await visit.execute(DecideHold(ruling.decision, ruling.hidden_from, ruling.seen))

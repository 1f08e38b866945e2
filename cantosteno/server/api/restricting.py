"""Seals and anonymity orders. Each withdraws text from open screens before it is answered."""

from msgspec import structs
from pydantic import BaseModel, Field

from cantosteno.lexicon.meanings import HiddenFrom
from cantosteno.record.events import ENDLESS
from cantosteno.server.api.callers import Authority, Body, Done, Id, Name, Officer, router_for
from cantosteno.server.api.reading import Cited

router = router_for("Restricting")


class Restriction(Body):
    hidden_from: HiddenFrom = Field("counsel", description="Counsel means the public too.")


class NewSeal(Restriction):
    first: Id
    last: Id


class NewOrder(Restriction):
    name: Name
    alias: Name = "X"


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
    feed = visit.sitting.feed
    restrictions = feed.transcript.restrictions

    def cited(token_id: int) -> Cited:
        page, line = feed.layout.citation(token_id)
        return Cited(page=page, line=line)

    seals = []
    for number, seal in restrictions.seals.items():
        first = next((token.id for token in feed.transcript.starting_at(seal.first, 1)), seal.first)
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
    hearing = visit.sitting.hearing
    return await visit.commit(hearing.seal(visit.action, new.first, new.last, new.hidden_from))


@router.post("/hearings/{hearing}/orders", status_code=201)
async def anonymise(visit: Officer, new: NewOrder) -> Done:
    """The alias stands for the name, and for whatever sounds like it, past and future."""
    hearing = visit.sitting.hearing
    return await visit.commit(hearing.anonymise(visit.action, new.name, new.alias, new.hidden_from))


@router.delete("/hearings/{hearing}/restrictions/{event}")
async def lift(visit: Authority, event: Id) -> Done:
    return await visit.commit(visit.sitting.hearing.lift(visit.action, event))

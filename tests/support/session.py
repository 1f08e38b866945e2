"""A court in session in the test's own process, where a fault can be put in any part."""

import asyncio

from cantosteno.record.events import Origin
from cantosteno.server.config import Config, ServerSection
from cantosteno.server.court import Court
from cantosteno.server.sitting import Shared
from cantosteno.steno import Stroke
from support.live import PATIENCE


async def hold(proceedings, folder, domains, **sections):
    config = Config(ServerSection(data=str(folder)), **sections)
    court = Court(Shared(config, domains, None, asyncio.Lock()))
    async with asyncio.timeout(PATIENCE), court.in_session():
        await proceedings(court)


def action(sitting, sequence, **options):
    return sitting.action(Origin("test", "", sequence), **options)


def write(sitting, sequence, **options):
    """法官閣下"""
    sitting.receive(action(sitting, sequence, **options), Stroke.parse("TPAFS"))


def text_of(sitting):
    return "".join(token.text for token in sitting.feed.transcript)


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.02)

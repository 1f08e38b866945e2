"""A court in session in the test's own process, where a fault can be put in any part."""

import asyncio

from cantosteno.hearing.core import Batch, Received
from cantosteno.record.events import Origin
from cantosteno.record.state.timeline import Written
from cantosteno.server.config import Config
from cantosteno.server.hearings.live_hearing import Shared
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.ingest.local_writer import keep_writer
from cantosteno.server.net.settings import ServerSection
from cantosteno.steno import Stroke
from support.live import PATIENCE


async def hold(proceedings, folder, domains, **sections):
    config = Config(ServerSection(data=str(folder)), **sections)
    court = HearingRegistry(Shared(config, domains, None, asyncio.Lock(), keep_writer))
    async with asyncio.timeout(PATIENCE), court.running():
        await proceedings(court)


def execute(sitting, sequence, command):
    return sitting.execute(Origin("test", "commands", sequence), "test", "admin", command)


def write(sitting, sequence, waited_ms=0):
    """法官閣下"""
    written = Written(*[sitting.clock.now() - waited_ms] * 2) if waited_ms else None
    item = Received("", sequence, Stroke.parse("TPAFS"), written=written)
    return sitting.ingest_now(Batch(sitting.name, "test", [item]))


def text_of(sitting):
    return "".join(token.text for token in sitting._feed.transcript)


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.02)

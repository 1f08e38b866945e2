"""The agent, the server and relays stop by cancelling their use of the broker, which must end."""

import asyncio
import signal
from contextlib import asynccontextmanager

from support.live import PATIENCE
from support.remote import PASSWORD, USERNAME

from cantosteno.transport.broker import Broker
from cantosteno.transport.settings import BrokerSettings

TURNS = range(8)  # More turns of the event loop than one message, or one failure, takes.


@asynccontextmanager
async def connected(broker):
    """Yields the task that holds the connection, and the client."""
    settings = BrokerSettings(
        host="127.0.0.1",
        port=broker.port,
        ca_file=str(broker.certificate),
        username=USERNAME,
        password=PASSWORD,
    )
    clients = asyncio.Queue()

    async def begin(client):
        clients.put_nowait(client)
        await keep_listening(client)

    running = asyncio.create_task(Broker(settings).run("heard", begin))
    try:
        yield running, await asyncio.wait_for(clients.get(), PATIENCE)
    finally:
        while running.cancel():
            await asyncio.wait([running], timeout=0.1)


async def ends_if_cancelled(task, turns):
    for _ in range(turns):
        await asyncio.sleep(0)
    task.cancel()
    await asyncio.wait([task], timeout=PATIENCE)
    return task.cancelled()


async def keep_publishing(client):
    while True:
        await client.publish("unheard", b"")


async def keep_listening(client):
    async def listen():
        async for _ in client.messages:
            pass

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(listen())


def test_a_task_can_be_cancelled_at_any_point_in_publishing(broker):
    async def check():
        async with connected(broker) as (_, client):
            for turns in TURNS:
                assert await ends_if_cancelled(asyncio.create_task(keep_publishing(client)), turns)

    asyncio.run(check())


def test_a_stop_is_not_lost_when_the_broker_dies_at_the_same_moment(broker):
    async def check(turns):
        async with connected(broker) as (running, _):
            broker.stop(signal.SIGKILL)
            assert await ends_if_cancelled(running, turns)

    for turns in TURNS:
        asyncio.run(check(turns))
        broker.start()

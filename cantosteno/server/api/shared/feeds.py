"""Offers the server's hearings to the reading routes and the socket handler."""

from cantosteno.server.feed.live_reader import LiveReader
from cantosteno.server.feed.subscribers import Subscriber
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.ingest.keyboard import PageKeyboard
from cantosteno.server.links import Link
from cantosteno.server.net.viewer_socket import TRY_AGAIN


class ServerFeeds:
    """The server's `Feeds`."""

    def __init__(self, registry: HearingRegistry) -> None:
        self._registry, self.admissions = registry, registry.admissions

    async def link_with(self, link_id: str) -> Link | None:
        return self._registry.links.with_id(link_id)

    async def reader(self, link: Link, hearing: str) -> LiveReader:
        return (await self._registry.hearing(hearing)).reader(link.role)

    async def keyboard(self, link: Link, hearing: str) -> PageKeyboard:
        return PageKeyboard(await self._registry.hearing(hearing), link)

    def turn_away(self, subscriber: Subscriber) -> None:
        subscriber.dismiss(TRY_AGAIN, "the hearing cannot be opened")

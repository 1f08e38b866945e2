"""Turns what happens at a pushing writer's port into strokes and gaps. It does no I/O."""

from cantosteno.devices.protocols.catalogue import PARSERS
from cantosteno.devices.protocols.parser import ParserMemory
from cantosteno.steno import Gap, Signal


class PortListener:
    """It outlives each connection, as a Passport's counter can show that an outage cost nothing."""

    def __init__(self, protocol: str, memory: ParserMemory | None = None) -> None:
        self._new_parser = PARSERS[protocol]
        self.parser = self._new_parser()
        if memory:
            self.parser.restore(memory)

    def opened(self, was_away: bool) -> list[Signal]:
        """With `was_away`, the hearing may have gone on while nobody was listening."""
        earlier, self.parser = self.parser, self._new_parser()
        self.parser.resume(earlier)
        return [Gap("joined")] if was_away else []

    def heard(self, data: bytes) -> list[Signal]:
        """No bytes means that the line has been silent for a while."""
        return self.parser.feed(data) if data else self.parser.quiet()

    def lost(self) -> list[Signal]:
        """These writers keep nothing, so what is written from now on is lost."""
        return [*self.parser.close(), Gap("outage")]

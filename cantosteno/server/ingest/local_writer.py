"""Reads a writer that is plugged into the server's own machine, for one hearing at a time."""

import asyncio
from collections.abc import Iterable

from cantosteno.devices.link import WriterLink
from cantosteno.devices.ports.finding import WriterFinder
from cantosteno.devices.states import LinkError
from cantosteno.hearing.core import Batch
from cantosteno.record.settings import LOCAL_WRITER
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.ingest.receiving import HearingReceiver

_CLAIMS = {"closed": 0, "recess": 1, "off-record": 2, "sitting": 2}  # to a writer that two name
# A link's own finder knows where its writer has moved to, which the settings do not.
_finders: dict[LiveHearing, WriterFinder] = {}


async def keep_writer(live: LiveHearing) -> None:
    """Follow whichever writer the hearing's settings name, until cancelled."""
    was_away = True  # The hearing had its first writer while no server was listening.
    while True:
        async with asyncio.TaskGroup() as tasks:
            reading = tasks.create_task(_read(live, was_away))
            await live.writer_changed.wait()
            live.writer_changed.clear()
            reading.cancel()
        live.report_writer(LOCAL_WRITER, None)
        was_away = False


async def hearings_with(wanted: WriterFinder, among: Iterable[LiveHearing]) -> list[LiveHearing]:
    """Those whose writer is the same machine, by whatever name."""
    finders = {}
    for live in among:
        if writer := live.settings.writer:
            known = _finders.get(live)
            finders[live] = known if known and known.settings == writer else WriterFinder(writer)
    if not finders:
        return []
    same = await asyncio.to_thread(wanted.same_machine_among, list(finders.values()))
    return [live for live, finder in finders.items() if finder in same]


async def _read(live: LiveHearing, was_away: bool) -> None:
    if not (writer := live.settings.writer):
        return
    _, bookmark, is_overdue = live.position_of(LOCAL_WRITER)
    live.report_writer(LOCAL_WRITER, "absent")
    receiver = _LocalReceiver(live, Batch(live.name, LOCAL_WRITER, []), LOCAL_WRITER)
    link = WriterLink(writer, receiver, bookmark, is_overdue, was_away)
    _finders[live] = link.finder
    try:
        await link.run()
    finally:
        del _finders[live]


class _LocalReceiver(HearingReceiver):
    async def before_opening(self) -> None:
        """Two names may prove to be one machine only once it is plugged in.

        It goes to the hearing that is in session. If that does not settle it, it goes to neither.
        """
        live = self._live
        rivals = await hearings_with(_finders[live], _finders.keys() - {live})
        if any(_CLAIMS[rival.summary.state] >= _CLAIMS[live.summary.state] for rival in rivals):
            raise LinkError("ambiguous")
        for rival in rivals:
            if rival.writers.get(LOCAL_WRITER) not in ("absent", "ambiguous"):
                rival.writer_changed.set()  # It closes the port, and then finds that it has lost.

"""Marks a gap when a browser that was writing is cut off, and removes it if nothing was lost."""

import secrets
from collections import Counter
from contextlib import suppress

from cantosteno.errors import UnavailableError
from cantosteno.hearing.core import Batch, Received
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.links import Link
from cantosteno.steno import Gap

KEYBOARD = "keyboard"  # Every keyboard's strokes have this source, and differ in their epochs.


class KeyboardGaps:
    """For one connection. A browser's tabs share its id, and send each other's strokes."""

    def __init__(self, live: LiveHearing, link: Link, browser: str) -> None:
        self._live, self._link, self._browser = live, link, browser
        self._source = f"{KEYBOARD} of {browser}"  # of its gaps, so that no other can remove them
        self._is_open = self._has_unsent = False
        self.is_leaving = False
        live.browsers[browser] += 1
        live.after_recess.pop(browser, None)

    async def keyboard_switched(self, is_open: bool) -> None:
        """A gap can only be put in a hearing that has started, and `close` cannot wait for that."""
        self._is_open = is_open
        if self._is_in_session and (is_open or self._wrote_last):
            with suppress(UnavailableError):  # The page can still read.
                await self._live.prepare_for_writer()

    async def all_kept(self, has_unsent: bool) -> None:
        # A closed hearing that is only read must not change.
        may_change = self._has_unsent or self._live.state != "closed"
        self._has_unsent = has_unsent
        if may_change and not has_unsent:
            await self._vouch()

    async def before_strokes(self) -> None:
        """The gap goes first, or an undo at their start would be refused."""
        if self._has_unsent:
            await self._vouch()

    def close(self) -> None:
        """Call it once the keyboard no longer counts among the hearing's writers."""
        self._live.browsers -= Counter([self._browser])
        self._mark_if_lost()

    def _mark_if_lost(self) -> None:
        live, link = self._live, self._link
        if self.is_leaving or self._browser in live.browsers or not self._is_relied_on:
            return
        if live.state == "recess":
            live.after_recess[self._browser] = self._mark_if_lost
        elif live.is_started and self._is_in_session:
            gap = Received(secrets.token_hex(8), 1, Gap("unheard"))
            with suppress(UnavailableError):  # The hearing has stopped.
                live.ingest_now(Batch(live.name, self._source, [gap], link.author, link.label))

    async def _vouch(self) -> None:
        await self._live.vouch(self._source, self._has_unsent)
        if self._wrote_last:  # A crash's gap is that of the source that wrote last.
            await self._live.vouch(KEYBOARD, self._has_unsent)

    @property
    def _is_in_session(self) -> bool:
        return self._live.state in ("sitting", "off-record")

    @property
    def _wrote_last(self) -> bool:
        is_its_epoch = self._live.last_epoch_of(KEYBOARD).startswith(f"{self._browser}/")
        return is_its_epoch and self._live.last_source == KEYBOARD

    @property
    def _is_relied_on(self) -> bool:
        """A shut keyboard can be opened with no connection, and an open one may be only a spare."""
        is_alone = not self._live.writers
        if self._wrote_last:
            return self._is_open or is_alone
        return self._is_open and is_alone

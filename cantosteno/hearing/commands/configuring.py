"""Changing a hearing's settings. Each command changes only the settings that it names."""

from typing import Any

from msgspec.structs import replace

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing import proceedings
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.settings import checked
from cantosteno.lexicon.dictionaries.stack import Shelf
from cantosteno.lexicon.english.proposals import propose
from cantosteno.record.events import Configured, Event
from cantosteno.record.roles import ADMINS, AUTHORITIES, WRITERS, check_role
from cantosteno.record.settings import DictionaryFile, Particulars, Settings
from cantosteno.writers import WriterSettings

_PARTICULARS = frozenset(Particulars.__struct_fields__)


class _Configuring(Command, frozen=True):
    def changed(self, settings: Settings) -> Settings:
        raise NotImplementedError

    def carry_out(self, draft: Draft, context: Context) -> Event:
        transcript = draft.transcript
        settings = checked(self.changed(transcript.settings), context.theory, context.domains)
        if transcript.certificates and settings.margin != transcript.settings.margin:
            raise CantostenoError(
                "margin: the pages are certified, so it cannot change", code="margin-certified"
            )
        return configured(draft, settings, context)


def configured(draft: Draft, settings: Settings, context: Context) -> Configured:
    """What follows from new settings, whether a person or the configuration file gave them."""
    old = draft.transcript.settings
    if settings.domain != old.domain:
        context.settle(draft)
        draft.domain = ""  # A new choice outranks the last switch by stroke.
    # Until another writer is heard, whatever is written on this one is lost.
    if old.writer and settings.writer != old.writer and draft.transcript.tokens:
        context.settle(draft)
        proceedings.put_gap(draft, "detached", context.time)
    names = settings.names + settings.terms
    outlines = propose(names, old.outlines, context.theory, settings.speakers.keys())
    return Configured(replace(settings, outlines=outlines))


class ChangeParticulars(_Configuring, frozen=True):
    ROLES = WRITERS

    changes: dict[str, Any]  # by the name of the setting
    relabel: dict[str, str] = {}  # by stroke; an empty label restores the theory's own

    def changed(self, settings: Settings) -> Settings:
        if others := self.changes.keys() - _PARTICULARS:
            raise CantostenoError(
                f"{min(others)} is not one of a case's particulars",
                code="invalid",
                field=min(others),
            )
        settings = replace(settings, **self.changes)
        speakers = settings.speakers | self.relabel
        return replace(settings, speakers={key: label for key, label in speakers.items() if label})


class SetPublicFeed(_Configuring, frozen=True):
    ROLES = AUTHORITIES

    on: bool | None = None
    delay: float | None = None
    relayed: bool | None = None

    def carry_out(self, draft: Draft, context: Context) -> Event:
        if self.relayed is not None:
            check_role(context.role, SetRelaying.ROLES)
        return super().carry_out(draft, context)

    def changed(self, settings: Settings) -> Settings:
        on = settings.public if self.on is None else self.on
        delay = settings.public_delay if self.delay is None else self.delay
        relayed = settings.relayed if self.relayed is None else self.relayed
        return replace(settings, public=on, public_delay=delay, relayed=relayed)


class SetRelaying(_Configuring, frozen=True):
    ROLES = ADMINS

    on: bool

    def changed(self, settings: Settings) -> Settings:
        return replace(settings, relayed=self.on)


class SetWriter(_Configuring, frozen=True):
    ROLES = ADMINS

    writer: WriterSettings | None

    def changed(self, settings: Settings) -> Settings:
        return replace(settings, writer=self.writer)


class HandOver(_Configuring, frozen=True):
    """From now on, strokes are this reporter's, and are read by their dictionaries."""

    ROLES = WRITERS

    name: str

    def changed(self, settings: Settings) -> Settings:
        return replace(settings, reporter=self.name)


class SetDictionary(_Configuring, frozen=True):
    """It replaces the one last given for the same shelf and reporter. With no path, that one goes.

    Those that the server's configuration names stay.
    """

    ROLES = WRITERS

    shelf: Shelf
    reporter: str
    path: str = ""

    @property
    def file(self) -> DictionaryFile:
        """The job's dictionary is no reporter's own."""
        return DictionaryFile(self.shelf, self.path, "" if self.shelf == "job" else self.reporter)

    def changed(self, settings: Settings) -> Settings:
        file = self.file
        others = tuple(
            each
            for each in settings.dictionaries
            if (each.shelf, each.reporter) != (file.shelf, file.reporter)
            or each.path.startswith("/")
        )
        if not self.path and others == settings.dictionaries:
            whose = f" for {file.reporter}" if file.reporter else ""
            raise ConflictError(
                f"no {self.shelf} dictionary has been uploaded{whose}", code="no-dictionary"
            )
        return replace(settings, dictionaries=(file, *others) if self.path else others)

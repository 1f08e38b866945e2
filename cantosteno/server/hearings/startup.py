"""Works out what a hearing is opened with, from its file and from the configuration."""

import asyncio
import logging
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from cantosteno.decoders.domain import Domains
from cantosteno.errors import CantostenoError, blaming
from cantosteno.hearing.settings import checked
from cantosteno.lexicon.theory import Theory
from cantosteno.record.settings import Settings
from cantosteno.record.store.reading import Summary, read_summary
from cantosteno.server.config import Config, HearingSection
from cantosteno.server.hearings.dictionaries import Dictionaries

logger = logging.getLogger(__name__)


class Startup(NamedTuple):
    name: str
    theory: Theory
    settings: Settings
    from_file: Settings | None = None


class ConfigurationError(CantostenoError):
    """The fault is in the configuration, and not in the hearing's file."""


def stored_startup(path: Path) -> Startup:
    summary = read_summary(path)
    if not summary.theory:
        raise CantostenoError(f"{path} is empty: the server stopped while creating it")
    return Startup(path.stem, Theory(summary.theory, path), summary.settings)


async def configured_startup(
    config: Config, section: HearingSection, domains: Domains
) -> tuple[Startup, Dictionaries]:
    """For the hearing that the configuration gives.

    A setting that has changed in that file replaces what was set in the browser. Others do not.
    """
    path = config.path_of(section.name)
    is_stored = path.is_file() and path.stat().st_size
    summary = await asyncio.to_thread(read_summary, path) if is_stored else Summary()
    try:
        with blaming("hearing.theory"):
            theory = Theory.load(section.theory)
        if summary.theory not in ("", theory.source):
            theory = Theory(summary.theory, "the hearing's recorded theory")
            logger.warning("The hearing keeps the theory that it began with, %s", theory.title)
        given = checked(config.hearing_settings(), theory, domains, "hearing.")
        dictionaries = Dictionaries(config.data, theory.source)
        for file in given.dictionaries:
            await dictionaries.load(file)
    except CantostenoError as error:
        raise ConfigurationError(error) from None
    before = structs.asdict(summary.from_file or Settings())
    changes = {key: new for key, new in structs.asdict(given).items() if new != before[key]}
    settings = structs.replace(summary.settings, **changes)
    return Startup(section.name, theory, settings, given if changes else None), dictionaries

"""Runs the correctors for the API: each in a worker process of its own, behind a short queue."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

import msgspec

from cantosteno.correctors.edits import Language
from cantosteno.correctors.loading import Method, Models, load_corrector
from cantosteno.errors import CantostenoError, UnavailableError, explain
from cantosteno.server.queued_worker import QueuedWorker

_LONGEST_SECONDS = 600  # The first request may have a model to download.


class Corrections:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._lanes = defaultdict[tuple[Language, Method], QueuedWorker](
            lambda: QueuedWorker("corrections")
        )

    def __len__(self) -> int:
        return sum(lane.queue.length for lane in self._lanes.values())

    async def correct(
        self,
        language: Language,
        method: Method,
        text: str,
        terms: Sequence[str],
        phases: bool = False,
    ) -> bytes:
        """A Correction as JSON, since unpickling thousands of edits would hold up a stroke."""
        method = "default" if language == "yue" else method
        work = partial(_correct, language, method, self._models, text, terms, phases)
        return await self._lanes[language, method].run(work, _LONGEST_SECONDS)


_loaded = cache(load_corrector)


def _correct(
    language: Language,
    method: Method,
    models: Models,
    text: str,
    terms: Sequence[str],
    phases: bool,
) -> bytes:
    try:
        corrector = _loaded(language, method, models)
    except (CantostenoError, OSError) as error:  # It is no fault of the caller's.
        raise UnavailableError(explain(error), code="no-corrector") from None
    [correction] = corrector.correct([text], terms)
    return msgspec.json.encode(correction if phases else correction.without_phases())

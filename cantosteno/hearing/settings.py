"""Checks a hearing's settings against its theory and the model, before they are recorded."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from cantosteno.decoders.domain import Domains
from cantosteno.errors import CantostenoError, blaming
from cantosteno.lexicon.meanings import Speaker
from cantosteno.lexicon.theory import Theory
from cantosteno.record.case.checking import LONGEST_LISTS, check_list
from cantosteno.record.case.templates import check_templates
from cantosteno.record.settings import Settings
from cantosteno.text import ONE_LINE

_INTERPRETING = "interpreter", "language"


def checked(settings: Settings, theory: Theory, domains: Domains, prefix: str = "") -> Settings:
    """A mistake is named with its key, after `prefix`. Speakers come back keyed by stroke."""
    lists = {
        "speakers": settings.speakers.values(),
        "names": settings.names,
        "terms": settings.terms,
    }
    for key in "title", "case_number", "court", "judge", "reporter", *lists, *_INTERPRETING:
        texts = lists[key] if key in lists else [getattr(settings, key)]
        if not all(re.fullmatch(ONE_LINE, text) for text in texts):
            raise CantostenoError(
                f"{prefix}{key}: it must be one line, with no control character",
                code="one-line",
                field=key,
            )
    for key in LONGEST_LISTS:
        check_list(key, getattr(settings, key), prefix)
    check_templates(settings.templates, f"{prefix}templates")
    with blaming(f"{prefix}domain"):
        domains[settings.domain]
    with blaming(f"{prefix}speakers"):
        return replace(settings, speakers=dict(_by_stroke(settings.speakers, theory)))


def speakers_of(theory: Theory) -> dict[str, str]:
    """The theory's labels by stroke: those with names, and then the numbered ones."""
    labelled = [e for e in theory.entries.values() if isinstance(e.meaning, Speaker)]
    labelled.sort(key=lambda entry: not entry.place.startswith("speakers."))
    return {
        theory.layout.format(chord): meaning.label
        for chord, meaning, _ in labelled
        if isinstance(meaning, Speaker) and meaning.label and not meaning.closing
    }


def _by_stroke(speakers: Mapping[str, str], theory: Theory) -> Iterator[tuple[str, str]]:
    """Each key is a stroke, or the label that the theory gives one."""
    usual = speakers_of(theory)
    for key, label in speakers.items():
        if strokes := [stroke for stroke, its_label in usual.items() if its_label == key]:
            yield from ((stroke, label) for stroke in strokes)
            continue
        if not key.isascii():
            raise CantostenoError(
                f"the theory has no speaker {key}", code="no-such-speaker", speaker=key
            )
        chord = theory.layout.parse(key.strip())
        if theory.layout.format(chord) not in usual and theory.meaning(chord):
            raise CantostenoError(
                f"{key} is taken: {theory.place_of(chord)}",
                code="stroke-taken",
                stroke=key,
            )
        yield theory.layout.format(chord), label

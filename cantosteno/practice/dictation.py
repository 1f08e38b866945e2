"""Cuts a text into phrases to dictate, and scores what the decoder made of a writer's strokes."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from cantosteno.lexicon.jyutping import split_tone, toneless
from cantosteno.lexicon.meanings import Speaker
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.words import Segmenter
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.practice.chords import ChordGuide
from cantosteno.record.pages.wording import label, printed
from cantosteno.record.tokens import Token
from cantosteno.text import fold_variants, half_width

LONGEST_DICTATION = 3000  # characters: ten minutes at the fastest pace
_LONGEST_PHRASE = 8  # characters, unless one word is longer
_COMMON_READING = 0.1  # A writer may fairly hear a character as any reading that is this likely.

# A `slip` is a wrong stroke, and is `rescued` if the decoder still found the right character.
# `decoder` is a right sound that was spelt as the wrong character. Next to a fault of the
# writer's, which may have caused it, that is `misled`.
Verdict = Literal["right", "slip", "rescued", "dropped", "extra", "decoder", "misled", "unscored"]
_MISLEADING = ("slip", "dropped", "extra")
_MISLEADS_WITHIN = 2  # places


class DictatedPhrase(Struct, omit_defaults=True):
    text: str
    spoken: int  # how many of its characters take time to say
    speaker: str | None = None  # It starts a paragraph.


class MarkedPlace(Struct, omit_defaults=True):
    verdict: Verdict
    said: str
    written: str = ""
    sound: str = ""  # that was said
    struck: str = ""  # the sound that was written
    steno: str = ""  # of the syllable or speaker that was said
    starts_paragraph: bool = False


class DictationScore(Struct):
    places: list[MarkedPlace]
    counts: dict[Verdict, int]
    characters: int  # spoken, and written with the right strokes
    signs_said: int
    signs_written: int  # of those


class _Place(NamedTuple):
    """A character or a speaker's label."""

    text: str
    sounds: tuple[str, ...] = ()
    is_label: bool = False
    is_scored: bool = True
    is_decoded: bool = False  # The decoder chose it.
    starts_paragraph: bool = False

    @property
    def folded(self) -> str:
        return fold_variants(half_width(self.text))


class Dictator:
    def __init__(self, guide: ChordGuide, pen: StrokeWriter, readings: Readings) -> None:
        self._guide, self._pen, self._readings = guide, pen, readings

    def phrases(self, text: str, segmenter: Segmenter) -> list[DictatedPhrase]:
        """A phrase ends at punctuation, or between two words once it is long."""
        phrases = []
        for speaker, speech in self._paragraphs(text):
            pieces, end = [""], 0
            for start, word in [*segmenter.words(speech), (len(speech), "")]:
                between, end = speech[end:start], start + len(word)
                pieces[-1] += between
                is_full = len(pieces[-1] + word) > _LONGEST_PHRASE
                if word and _spoken_count(pieces[-1]) and (is_full or between.strip()):
                    pieces.append("")
                pieces[-1] += word
            phrases += [
                DictatedPhrase(piece, _spoken_count(piece), None if place else speaker)
                for place, piece in enumerate(pieces)
            ]
        return phrases

    def score(self, text: str, tokens: Iterable[Token]) -> DictationScore:
        """Punctuation is counted apart, since a voice does not say it."""
        said, written = list(self._said(text)), list(_written(tokens))
        scored = [place for place in said if place.is_scored]
        heard = [place for place in written if place.is_scored]
        marks = _with_misled(list(self._compare(scored, heard)))
        places = []
        for place in said:
            if not place.is_scored:
                starts = place.starts_paragraph
                places.append(MarkedPlace("unscored", place.text, starts_paragraph=starts))
                continue
            for mark in marks:
                places.append(mark)
                if mark.verdict != "extra":
                    break
        places += marks
        answered = (mark for mark in places if mark.verdict not in ("unscored", "extra"))
        characters = sum(
            mark.verdict in ("right", "decoder", "misled") and not place.is_label
            for mark, place in zip(answered, scored, strict=True)
        )
        signs_said, signs_written = _signs(said), _signs(written)
        in_common = Levenshtein.opcodes(signs_said, signs_written)
        return DictationScore(
            places,
            dict(Counter(mark.verdict for mark in places)),
            characters,
            len(signs_said),
            sum(each.src_end - each.src_start for each in in_common if each.tag == "equal"),
        )

    def _paragraphs(self, text: str) -> Iterator[tuple[str, str]]:
        lines = filter(str.strip, text.removeprefix("\ufeff").splitlines())
        return map(self._pen.split_speaker, lines)

    def _said(self, text: str) -> Iterator[_Place]:
        for speaker, speech in self._paragraphs(text):
            if speaker:
                yield _Place(label(speaker), is_label=True, starts_paragraph=True)
            sounds = pronounce(speech)
            outlines = self._pen.spell(list(zip(speech, map(toneless, sounds), strict=True)))
            writable = (bool(outline.strokes) for outline in outlines for _ in outline.text)
            for at, (character, sound, is_writable) in enumerate(
                zip(speech, sounds, writable, strict=True)
            ):
                yield _Place(
                    character,
                    (sound,) if sound else (),
                    is_scored=is_writable and character.isalnum(),
                    starts_paragraph=not (at or speaker),
                )

    def _compare(self, said: Sequence[_Place], written: Sequence[_Place]) -> Iterator[MarkedPlace]:
        """They are lined up by sound, so that a wrong homophone stays opposite its character."""
        for each in Levenshtein.opcodes([*map(self._key, said)], [*map(self._key, written)]):
            ours, theirs = said[each.src_start : each.src_end], written[each.dest_start :]
            if each.tag == "insert":
                extra = theirs[: each.dest_end - each.dest_start]
                yield from (MarkedPlace("extra", "", p.text, struck=_sound(p)) for p in extra)
                continue
            for at, place in enumerate(ours):
                other = _Place("") if each.tag == "delete" else theirs[at]
                yield MarkedPlace(
                    self._verdict(place, other),
                    place.text,
                    other.text,
                    _sound(place),
                    _sound(other),
                    self._steno(place),
                    place.starts_paragraph,
                )

    def _key(self, place: _Place) -> str:
        """Syllables that share a chord count as one."""
        return self._steno(place) or place.folded

    def _verdict(self, said: _Place, written: _Place) -> Verdict:
        if not written.text:
            return "dropped"
        is_rightly_heard = any(self._may_be_read(said, sound) for sound in written.sounds)
        if said.folded == written.folded:
            return "rescued" if written.is_decoded and not is_rightly_heard else "right"
        return "decoder" if written.is_decoded and is_rightly_heard else "slip"

    def _may_be_read(self, said: _Place, sound: str) -> bool:
        syllable, tone = split_tone(sound)
        if any(
            each.startswith(syllable + tone) and toneless(each) == syllable for each in said.sounds
        ):
            return True
        readings = self._readings.of(sound)
        return any(r.character == said.text and r.likelihood >= _COMMON_READING for r in readings)

    def _steno(self, place: _Place) -> str:
        theory = self._guide.theory
        if place.is_label:
            chord = next(iter(self._guide.chords_for(Speaker(place.text[:-1]))), None)
        else:
            chord = theory.syllable_chords.get(toneless(place.sounds[0])) if place.sounds else None
        return theory.layout.format(chord) if chord else ""


def _with_misled(marks: list[MarkedPlace]) -> Iterator[MarkedPlace]:
    for at, mark in enumerate(marks):
        near = marks[max(0, at - _MISLEADS_WITHIN) : at + _MISLEADS_WITHIN + 1]
        is_misled = mark.verdict == "decoder" and any(each.verdict in _MISLEADING for each in near)
        yield replace(mark, verdict="misled") if is_misled else mark


def _written(tokens: Iterable[Token]) -> Iterator[_Place]:
    for token in tokens:
        if token.speaker:
            yield _Place(label(token.speaker), is_label=True)
        if token.kind != "text":
            yield _Place(printed(token.text, token.kind), token.sounds)
            continue
        for character in token.text:
            is_decoded = token.spelt_by == "model"
            yield _Place(character, token.sounds, False, character.isalnum(), is_decoded)


def _sound(place: _Place) -> str:
    return "/".join(map(toneless, place.sounds))


def _signs(places: Iterable[_Place]) -> list[str]:
    unscored = (place for place in places if not place.is_scored)
    return [place.folded for place in unscored if unicodedata.category(place.text)[0] == "P"]


def _spoken_count(text: str) -> int:
    return sum(map(str.isalnum, text))

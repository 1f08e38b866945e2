"""Changes to learn from: those that would spoil a name, and those that put ordinary text right."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

from cantosteno.correctors.cantonese import CantoneseCorrector
from cantosteno.correctors.names.evidence import LONGEST_NAME, REACH, Doubt
from cantosteno.correctors.scripts import are_variants, to_traditional
from cantosteno.correctors.sound_alikes import SoundAlikes
from cantosteno.decoders.model import Model
from cantosteno.decoders.names import TITLES
from cantosteno.lexicon.symbols import to_symbols
from cantosteno.lexicon.words import is_common_word
from cantosteno.text import HAN, read_lines, without_speaker
from cantosteno.training import MATERIAL
from cantosteno.training.cantonese.measuring.sound_errors import with_sound_errors
from cantosteno.training.common.pairs import read_pairs
from cantosteno.training.names.mining import RealNames, stem_of

_SPEECH = ["ctcpc.txt.xz", "lihkg.txt.xz", "commonvoice_yue.txt", "hkcancor.tsv", "openrice.txt"]
_WRITING = ["taiwan_meetings.trad.txt.xz", "drcd_wikipedia.trad.txt", "ntrex_news.trad.txt"]
_SLIPS = ["cscd_ns_dev.tsv", "ecspell/odw_train.tsv"]
_MOST_LINES = 25_000  # of each source
_SOMEONE = re.compile("(?<![其吉])[佢他她](?![哋地們人])|被告人?|事主|證人|死者")
_SOMEWHERE = re.compile("[呢嗰][度邊]|[這那][裡裏邊]|屋企|現場|香港|[台臺][北灣]|九龍|旺角|北京")
_ROLES = (
    "被告 證人 警員 死者 男子 女子 朋友 同事 記者 主席 妻子 個仔 老闆 司機 佢叫 名叫 叫做".split()
)
_SEEN_BEFORE, _SEEN_AFTER = 5, 4  # characters that the corrector is shown around a name
_LEAST_GAIN = 2.0  # The Cantonese corrector makes no change that its model favours less.


class Example(NamedTuple):
    doubt: Doubt
    name: range | None  # within the doubt's text


class Examples:
    def __init__(self, data: Path, names: RealNames, model: Model) -> None:
        self._names, self._model, self._dice = names, model, random.Random(0)
        self._alikes = SoundAlikes(model.readings)
        files = [data / "cantonese/train" / name for name in _SPEECH]
        files += [data / "chinese/clean" / name for name in _WRITING]
        self._slips = [
            (to_traditional(written), to_traditional(right))
            for name in _SLIPS
            for written, right in read_pairs(data / "chinese" / name, "utf-8")
            if len(written) == len(right)
        ]
        court = [line for file in sorted(MATERIAL.rglob("*.txt")) for line in read_lines(file)]
        sources = [[*islice(read_lines(file), _MOST_LINES)] for file in files]
        sources += [[*map(without_speaker, court)], [right for _, right in self._slips]]
        self._sources = [
            ["".join(line.partition("\t")[0].split()) for line in lines if line]
            for lines in sources
        ]
        self._people = {surname + given for surname, given in names.people if len(given) == 2}
        self._known = self._people | {
            name for name in names.places + names.foreign if not is_common_word(name) and name[2:]
        }

        endings = Counter(place[-2:] for place in names.places)
        endings = Counter({ending: count for ending, count in endings.items() if count > 30})
        stems = [stem_of(place, endings) for place in names.places]
        self._ending = self._drawing(
            (place[len(stem) :] for place, stem in zip(names.places, stems, strict=True)), 0.8
        )
        self._in_names = Counter("".join([*stems, *3 * [*self._people], *names.foreign]))
        self._stem = self._drawing("".join(stems), 0.7)
        self._surname = self._drawing([*names.surnames, *(s for s, _ in names.people)], 0.8)
        self._given = self._drawing("".join(given for _, given in names.people), 0.7)
        self._foreign = self._drawing("".join(names.foreign), 0.9)
        self._any = self._drawing(re.findall(f"[{HAN}]", "".join(self._sources[-1])), 0.3)

    def spoiling(self, count: int) -> Iterator[Example]:
        """What the Cantonese corrector would do to this many names."""
        corrector, dice = CantoneseCorrector(), self._dice
        for_people = self._frames(_SOMEONE, self._people)
        for_places = self._frames(_SOMEWHERE, self._known - self._people)
        for _ in range(count):
            is_person = dice.random() < 0.62
            lead, name, title = self._person() if is_person else ("", self._place(), "")
            before, after = dice.choice(dice.choice(for_people if is_person else for_places))
            before, usual, after = before + lead, name, title + after
            if dice.random() < 0.25 and not is_common_word(name):
                name = self._respelt(name)
            line, span = before + name + after, range(len(before), len(before) + len(name))
            start = max(0, span.start - _SEEN_BEFORE)
            seen = line[start : span.stop + _SEEN_AFTER]
            [proposals] = corrector.propose([seen], ["traditional"], [set()])
            changes = {start + at: ranked[0][0] for at, ranked in proposals}
            mended = "".join(changes.get(at, character) for at, character in enumerate(line))
            if changes.keys().isdisjoint(span) and dice.random() < 0.25:
                mended = before + usual + after  # BERT changes a name into a commoner one.
            for place in span:
                if not are_variants(line[place], mended[place]):
                    doubt = Doubt.around(line, mended, place)
                    shift = place - doubt.place
                    yield Example(doubt, range(span.start - shift, span.stop - shift))

    def mending(self, lines: int) -> Iterator[Example]:
        """The real slips, and those made in this many lines of each source."""
        pairs = self._slips[: 4 * lines]
        real = len(pairs)
        for power in 0.0, 0.5, 1.0:
            right = [
                line[:60]
                for source in self._sources
                for line in self._dice.choices(source, k=lines // 3)
            ]
            pairs += zip(with_sound_errors(right, self._model.readings, power), right, strict=True)
        score = self._model.ngrams.score_alone
        for number, (written, mended) in enumerate(pairs):
            named = {at for span in _found(mended, self._known) for at in span}
            for place, (old, new) in enumerate(zip(written, mended, strict=True)):
                if old != new and place not in named and not are_variants(old, new):
                    doubt = Doubt.around(written, mended, place)
                    gain = score(to_symbols(doubt.mended)) - score(to_symbols(doubt.written))
                    if number < real or gain > _LEAST_GAIN:
                        yield Example(doubt, None)

    def _frames(self, pronouns: re.Pattern[str], known: set[str]) -> list[list[tuple[str, str]]]:
        """By source, the text on each side of the places where a name could stand."""
        frames = [
            [
                (line[max(0, span.start - REACH) : span.start], line[span.stop :][:REACH])
                for line in lines[:6000]
                for span in (
                    *(range(*m.span()) for m in pronouns.finditer(line)),
                    *_found(line, known),
                )
            ]
            for lines in self._sources
        ]
        return [each for each in frames if each]

    def _person(self) -> tuple[str, str, str]:
        """What leads up to a name, the name, and its title."""
        dice, surname = self._dice, self._surname()
        lead = dice.choice(_ROLES) if dice.random() < 0.15 else ""
        given = [self._any() if dice.random() < 0.08 else self._given() for _ in range(2)]
        forms = {
            (lead, surname + "".join(given), ""): 42,
            (lead, "".join(dice.choice(self._names.people)), ""): 8,
            (lead, surname + given[0], ""): 9,
            (lead, self._surname() + surname + "".join(given), ""): 2,
            (lead, surname + "".join(given), dice.choice(TITLES)): 4,
            (lead, surname, dice.choice([*TITLES, *"生太伯姐"])): 8,
            ("姓", surname, dice.choice(["", "嘅", "的"])): 1,
            (lead, dice.choice("阿阿阿小老") + dice.choice([surname, given[0]]), ""): 8,
            (lead, dice.choice([surname, *given]) + dice.choice("仔仔哥姐叔伯姨"), ""): 5,
            (lead, self._foreign_name(), ""): 10,
            (f"{self._foreign_name()}·", self._foreign_name(), ""): 2,
            (lead, self._foreign_name(), f"·{self._foreign_name()}"): 2,
        }
        return dice.choices([*forms], [*forms.values()])[0]

    def _place(self) -> str:
        dice = self._dice
        stem = "".join(self._stem() for _ in range(dice.choice([2, 2, 2, 3])))
        forms = [stem + self._ending(), dice.choice(self._names.places), self._foreign_name()]
        return dice.choices(forms, [60, 35, 5])[0][:LONGEST_NAME]

    def _foreign_name(self) -> str:
        made_up = "".join(self._foreign() for _ in range(self._dice.randint(2, 5)))
        return self._dice.choice([made_up, self._dice.choice(self._names.foreign)])[:LONGEST_NAME]

    def _respelt(self, name: str) -> str:
        """With a sound-alike for one character, though not for the first or a place's ending."""
        at = self._dice.randrange(1, len(name) - (name in self._known)) if name[2:] else 0
        alikes = self._alikes.meant_by(name[at]) if at else {}
        if not alikes:
            return name
        weights = [10**w * (self._in_names[c] + 0.1) ** 0.7 for c, w in alikes.items()]
        [alike] = self._dice.choices([*alikes], weights)
        return name[:at] + alike + name[at + 1 :]

    def _drawing(self, things: Iterable[str], power: float) -> Callable[[], str]:
        """A power below 1 gives the rare ones more than their share."""
        counts = Counter(things)
        kinds, totals = [*counts], [*accumulate(count**power for count in counts.values())]
        return lambda: self._dice.choices(kinds, cum_weights=totals)[0]


def _found(line: str, names: set[str]) -> Iterator[range]:
    for length in 3, 4, 5:
        for start in range(len(line) - length + 1):
            if line[start : start + length] in names:
                yield range(start, start + length)

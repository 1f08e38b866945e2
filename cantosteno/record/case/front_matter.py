"""What the front pages and the certificate say beyond the cover's four lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from msgspec import structs
from msgspec.structs import replace

from cantosteno.record.case.lists import Appearance, Party
from cantosteno.record.case.templates import FIELD, Templates

_Entry = TypeVar("_Entry", Party, Appearance)
_NO_FIELD = str.maketrans("{}", "｛｝")  # An alias may have braces.


class FrontMatter(NamedTuple):
    parties: tuple[Party, ...] = ()
    appearances: tuple[Appearance, ...] = ()
    interpreter: str = ""
    language: str = ""
    templates: Templates = Templates()

    def on_days(self, days: Sequence[int]) -> "FrontMatter":
        """With only those who appeared on these days, and with their days written out."""
        dated = (replace(each, days=tuple(filter(each.is_on, days))) for each in self.appearances)
        return self._replace(appearances=tuple(each for each in dated if each.days))

    def masked(self, mask: Callable[[str], str]) -> "FrontMatter":
        return FrontMatter(
            tuple(_masked(each, mask) for each in self.parties),
            tuple(_masked(each, mask) for each in self.appearances),
            mask(self.interpreter),
            mask(self.language),
            Templates(*(_masked_template(each, mask) for each in structs.astuple(self.templates))),
        )

    def as_far_as_kept(self, today: "FrontMatter", sign: str) -> "FrontMatter":
        """With `sign` in place of whatever has since been changed or taken out."""
        people = {replace(each, days=()) for each in today.appearances}
        templates = zip(
            structs.astuple(self.templates), structs.astuple(today.templates), strict=True
        )
        return FrontMatter(
            tuple(p if p in today.parties else Party(sign, side=p.side) for p in self.parties),
            tuple(
                each if replace(each, days=()) in people else Appearance("", sign, days=each.days)
                for each in self.appearances
            ),
            self.interpreter if self.interpreter in ("", today.interpreter) else sign,
            self.language if self.language in ("", today.language) else sign,
            Templates(*(_kept_lines(own, now, sign) for own, now in templates)),
        )

    def changes_to(self, new: "FrontMatter") -> Iterator[tuple[str, str]]:
        """What each part that differs said, and now says."""
        for was, now in zip(self._parts(), new._parts(), strict=True):
            if was != now:
                gone = [line for line in was if line not in now]
                come = [line for line in now if line not in was]
                if not (gone or come):  # Only their order has changed.
                    gone, come = was, now
                yield "；".join(filter(None, gone)), "；".join(filter(None, come))

    def _parts(self) -> list[list[str]]:
        return [
            [_joined(f"第{each.side}方", each.role, each.name) for each in self.parties],
            [
                _joined(a.role, a.name, a.acts_for, a.instructed_by, f"第{in_runs(a.days)}天")
                for a in self.appearances
            ],
            [self.interpreter],
            [self.language],
            *(each.splitlines() for each in structs.astuple(self.templates)),
        ]


def in_runs(numbers: Iterable[int], between: str = "、") -> str:
    """Rising numbers, such as days or pages, as 1–3、5."""
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return between.join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _joined(*words: str) -> str:
    return " ".join(filter(None, words))


def _masked(entry: _Entry, mask: Callable[[str], str]) -> _Entry:
    fields = structs.asdict(entry).items()
    return replace(entry, **{key: mask(text) for key, text in fields if isinstance(text, str)})


def _masked_template(template: str, mask: Callable[[str], str]) -> str:
    """A field's name is left alone, since someone may be called Page or Judge."""
    pieces = enumerate(FIELD.split(template))
    return "".join(
        f"{{{piece}}}" if index % 2 else mask(piece).translate(_NO_FIELD) for index, piece in pieces
    )


def _kept_lines(own: str, today: str, sign: str) -> str:
    """A line with no wording of its own gives nothing away."""
    kept = set(today.splitlines())
    return "".join(
        line
        if line.rstrip("\r\n") in kept or not any(map(str.isalnum, FIELD.sub("", line)))
        else f"{sign}\n"
        for line in own.splitlines(keepends=True)
    )

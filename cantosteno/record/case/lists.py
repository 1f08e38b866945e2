"""The entries of a case's lists. They are stored in its settings, so they are the file format."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

LAST_DAY = 999
Day = Annotated[int, Meta(ge=1, le=LAST_DAY)]


class Party(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    role: str = ""  # such as 第一被告
    side: Literal[1, 2, 3] = 1  # Side 1 is against side 2, and 3 is for third parties.


class Appearance(Struct, frozen=True, forbid_unknown_fields=True):
    role: str  # such as 控方 or 辯方
    name: str
    acts_for: str = ""
    instructed_by: str = ""
    days: tuple[Day, ...] = ()  # Empty for every day.

    def is_on(self, day: int) -> bool:
        return not self.days or day in self.days


class ListedWitness(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    number: str = ""  # such as PW1
    called_by: str = ""  # the `role`, `name` or `acts_for` of an appearance


class ListedExhibit(Struct, frozen=True, forbid_unknown_fields=True):
    number: str  # such as P12(a)
    description: str = ""

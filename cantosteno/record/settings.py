"""A hearing's settings. Each change is an event, so these too are the file format."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from cantosteno.lexicon.dictionaries.stack import Shelf
from cantosteno.lexicon.name_forms import without_long_title
from cantosteno.record.case.front_matter import FrontMatter
from cantosteno.record.case.lists import Appearance, ListedExhibit, ListedWitness, Party
from cantosteno.record.case.templates import Templates
from cantosteno.writers import WriterSettings

Label = Annotated[str, Meta(min_length=1, max_length=20)]  # a speaker's
Margin = Literal["numbers", "letters"]
MARGINS: dict[Margin, tuple[str, ...]] = {
    "numbers": tuple(map(str, range(1, 26))),
    "letters": tuple("ABCDEFGHIJKLMNOPQRSTUV"),
}
LONGEST_DELAY_SECONDS = 3600
LOCAL_WRITER = "writer"  # the source of what `Settings.writer` sends


class DictionaryFile(Struct, frozen=True):
    shelf: Shelf
    path: str  # from the data folder, unless it is absolute
    reporter: str = ""  # whose it is, unless it is the job's


class PaperFile(Struct, frozen=True):
    name: str
    digest: str  # of its text, which is kept beside the hearing and not in it
    size: int  # in bytes, as it was given
    characters: int


class CasePapers(Struct, frozen=True, omit_defaults=True):
    """Only the admin and the reporter may see even the files' names."""

    files: tuple[PaperFile, ...] = ()
    left_out: tuple[str, ...] = ()  # what was found in them, and is not to be favoured


class Cover(NamedTuple):
    """What a transcript's cover says of the case."""

    title: str
    case_number: str
    court: str
    judge: str


class Particulars(Struct, frozen=True, omit_defaults=True):
    """The case. The configuration file and the API take these same fields."""

    title: str = ""
    case_number: str = ""
    court: str = ""
    judge: str = ""
    domain: str = "court"
    speakers: dict[str, Label] = {}  # by stroke, over the theory's own
    names: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    margin: Margin = "numbers"
    parties: tuple[Party, ...] = ()
    appearances: tuple[Appearance, ...] = ()
    interpreter: str = ""
    language: str = ""  # the one that is interpreted
    witnesses: tuple[ListedWitness, ...] = ()
    exhibits: tuple[ListedExhibit, ...] = ()
    templates: Templates = Templates()


class PublishedParticulars(Particulars, frozen=True, omit_defaults=True):
    """The case and its public feed, which is all that a configuration file gives of a hearing."""

    public: bool = False
    public_delay: Annotated[float, Meta(ge=0, le=LONGEST_DELAY_SECONDS)] = 0  # seconds
    relayed: bool = False  # The public feed also goes to the relays.


class Settings(PublishedParticulars, frozen=True, omit_defaults=True):
    reporter: str = ""
    dictionaries: tuple[DictionaryFile, ...] = ()
    writer: WriterSettings | None = None
    outlines: dict[str, str] = {}  # proposed for the English names and terms, by their text
    papers: CasePapers = CasePapers()

    @property
    def cover(self) -> Cover:
        return Cover(self.title, self.case_number, self.court, self.judge)

    @property
    def people(self) -> tuple[str, ...]:
        """The names on all of the case's lists of people."""
        listed = *(each.name for each in self.witnesses), *(each.name for each in self.appearances)
        return tuple(dict.fromkeys([*self.names, *map(without_long_title, listed)]))

    @property
    def front_matter(self) -> FrontMatter:
        return FrontMatter(*(getattr(self, name) for name in FrontMatter._fields))

    def dictionaries_of(self, reporter: str) -> list[DictionaryFile]:
        return [d for d in self.dictionaries if d.shelf == "job" or d.reporter == reporter]

"""A hearing's settings. Each change is an event, so these too are the file format."""

from typing import Literal, NamedTuple

from msgspec import Struct

from cantosteno.lexicon.dictionaries.stack import Shelf

Margin = Literal["numbers", "letters"]
MARGINS: dict[Margin, tuple[str, ...]] = {
    "numbers": tuple(map(str, range(1, 26))),
    "letters": tuple("ABCDEFGHIJKLMNOPQRSTUV"),
}
LONGEST_DELAY_SECONDS = 3600
LOCAL_WRITER = "writer"  # the source of what `Settings.writer` sends


class Writer(Struct, frozen=True):
    """A steno machine on the server's own ports."""

    port: str
    protocol: str
    baud: int | None
    quiet_ms: int


class DictionaryFile(Struct, frozen=True):
    shelf: Shelf
    path: str  # from the data folder, unless it is absolute
    reporter: str = ""  # whose it is, unless it is the job's


class Cover(NamedTuple):
    """What a transcript's cover says of the case."""

    title: str
    case_number: str
    court: str
    judge: str


class Settings(Struct, frozen=True, omit_defaults=True):
    title: str = ""
    case_number: str = ""
    court: str = ""
    judge: str = ""
    domain: str = "court"
    speakers: dict[str, str] = {}  # labels by stroke, over the theory's own
    names: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    margin: Margin = "numbers"
    public: bool = False
    public_delay: float = 0  # seconds
    relayed: bool = False  # The public feed also goes to the relays.
    reporter: str = ""
    dictionaries: tuple[DictionaryFile, ...] = ()
    writer: Writer | None = None

    @property
    def cover(self) -> Cover:
        return Cover(self.title, self.case_number, self.court, self.judge)

    def dictionaries_of(self, reporter: str) -> list[DictionaryFile]:
        return [d for d in self.dictionaries if d.shelf == "job" or d.reporter == reporter]

"""What a hearing is given before it starts: its papers, and another hearing's set-up."""

from msgspec.structs import replace

from cantosteno.decoders.papers.reading import check_size
from cantosteno.errors import NotFoundError
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.draft import Draft
from cantosteno.record.events import Anonymised, Configured, Defined, Event
from cantosteno.record.roles import ADMINS, WRITERS
from cantosteno.record.settings import CasePapers, PaperFile


class _ChangingPapers(Command, frozen=True):
    ROLES = WRITERS

    def changed(self, papers: CasePapers) -> CasePapers:
        raise NotImplementedError

    def carry_out(self, draft: Draft, context: Context) -> Event:
        settings = draft.transcript.settings
        return Configured(replace(settings, papers=self.changed(settings.papers)))


class AddPaper(_ChangingPapers, frozen=True):
    """The same text under another name is the same paper."""

    file: PaperFile

    def changed(self, papers: CasePapers) -> CasePapers:
        files = (*(file for file in papers.files if file.digest != self.file.digest), self.file)
        check_size(len(files), sum(f.size for f in files), sum(f.characters for f in files))
        return replace(papers, files=files)


class RemovePaper(_ChangingPapers, frozen=True):
    paper: str  # its digest

    def changed(self, papers: CasePapers) -> CasePapers:
        files = tuple(file for file in papers.files if file.digest != self.paper)
        if files == papers.files:
            raise NotFoundError("the hearing has no such paper", code="no-paper")
        return replace(papers, files=files)


class TickFindings(_ChangingPapers, frozen=True):
    """It names only those that change, so that two people can work on the list at once."""

    ticked: dict[str, bool]

    def changed(self, papers: CasePapers) -> CasePapers:
        ticked = dict.fromkeys(papers.left_out, False) | self.ticked
        return replace(papers, left_out=tuple(text for text, on in ticked.items() if not on))


class Adopt(Command, frozen=True):
    """Take a job entry or an anonymity order just as another hearing has it."""

    ROLES = ADMINS

    event: Defined | Anonymised

    def carry_out(self, draft: Draft, context: Context) -> Event:
        if isinstance(event := self.event, Defined):
            return Defined(event.outline, event.text)
        return Anonymised(event.name, event.alias, event.hidden_from, event.forms)

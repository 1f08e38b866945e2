"""Turns a case's papers into what a decoder is taught, and teaches it a little at a time."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cantosteno.decoders.model import Model
from cantosteno.decoders.papers.finding import Finding, any_of, find_all
from cantosteno.decoders.papers.reading import check_size, read_paper
from cantosteno.decoders.sources.glossary import Glossary
from cantosteno.lexicon.symbols import BREAK, to_symbols

# One is counted in under a millisecond. It ends with a sentence if it can, so as to cut no name.
_PASSAGE = re.compile(r".{1,1000}(?:[\n。]|\Z)|.{1000}", re.DOTALL)


class Study(NamedTuple):
    passages: tuple[str, ...] = ()  # in the house style
    findings: tuple[Finding, ...] = ()


def study(papers: Iterable[str], model: Model) -> Study:
    """A paragraph that several papers repeat counts once."""
    text = "\n".join(dict.fromkeys(line for paper in papers for line in paper.splitlines()))
    return Study(tuple(_PASSAGE.findall(model.style.respell(text))), tuple(find_all(text, model)))


def study_files(
    paths: Sequence[Path],
    model: Model,
    encoding: str = "utf-8",
    note_scans: Callable[[Path, str], None] = lambda *_: None,
) -> Study:
    """`note_scans` is given each file that has some scanned pages, with their numbers."""
    check_size(len(paths), sum(path.stat().st_size for path in paths), 0)
    papers = list[str]()
    for path in paths:
        papers.append(read_paper(path, encoding, partial(note_scans, path)))
        check_size(0, 0, sum(map(len, papers)))
    return study(papers, model)


class PapersInUse:
    """Keeps a glossary in step with the papers."""

    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._passages, self._findings = 0, set[Finding]()

    def use_at_once(self, papers: Study) -> None:
        for _ in self.use(papers):
            pass

    def use(self, papers: Study, left_out: Collection[str] = ()) -> Iterator[None]:
        """It yields after each small step. What is left out counts for nothing."""
        glossary, passages = self._glossary, papers.passages
        wanted = {f for f in papers.findings if f.text not in left_out and f.kind != "term"}
        for finding in self._findings - wanted:
            glossary.teach(finding, [])
            self._findings.remove(finding)
            yield
        # Of two that sound alike, the later lesson stands.
        for finding in sorted(wanted - self._findings, key=lambda each: (each.count, each.text)):
            phrases = glossary.written(finding.text, finding.kind == "name", is_sure=False)
            glossary.teach(finding, list(phrases))
            self._findings.add(finding)
            yield

        unwanted = any_of(map(glossary.model.style.respell, left_out))
        self._passages = max(self._passages, len(passages))
        for number in range(self._passages):
            passage = unwanted.sub(BREAK, passages[number]) if number < len(passages) else ""
            glossary.papers.put(number, BREAK + to_symbols(passage.replace("\n", "。")))
            yield

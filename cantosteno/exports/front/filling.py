"""Fills in the templates. A line's marks are read first, so that a field's value stays text."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from cantosteno.exports.document import Document, printable
from cantosteno.record.case.front_matter import in_runs
from cantosteno.record.case.lists import Party
from cantosteno.record.case.templates import BUILT_IN_TEMPLATES, FIELD, Templates

BlockKind = Literal[
    "title", "heading", "centred", "text", "party", "row", "remark", "signature", "rule", "space"
]

HASH_LABEL = "紀錄雜湊值 Record hash"
BLANK = "＿" * 14  # to be filled in by hand
_MARKS: dict[str, BlockKind] = {"#": "title", "##": "heading", "^": "centred"}
_BEFORE_SIDE = {1: "", 2: "訴", 3: "及"}
_JOINING_WORDS = re.compile(r"(?:[\s、，,.&訴對及與]|vs?|and)+", re.IGNORECASE)


class Block(NamedTuple):
    """A paragraph. A `remark` belongs to the row above it."""

    kind: BlockKind
    text: str = ""
    label: str = ""  # of a row, a party or the place to sign

    def __str__(self) -> str:
        if self.kind == "party":
            return f"{self.text}　{self.label}".strip()
        return f"{self.label}：{self.text}" if self.label else self.text


class FrontPage(NamedTuple):
    name: str  # for its bookmark
    blocks: list[Block]
    has_foot: bool = True  # It gives the copy's notices and hash, whatever the template.


def opening_pages(document: Document) -> list[FrontPage]:
    """The title page, and the appearances if there is anyone to list."""
    front, templates = document.front_matter, _templates(document)
    title = _filled(templates.title, document)
    if "{parties}" in templates.title and _only_joins(front.parties, document.cover.title):
        title = [each for each in title if each != Block("title", document.cover.title)]
    if "{details}" not in templates.title:
        title += [Block("row", value, name) for name, value in document.cautions]
    pages = [FrontPage("封面 Title page", title)]
    if front.appearances or front.interpreter or front.language or front.templates.appearances:
        blocks = _filled(templates.appearances, document)
        pages.append(FrontPage("出庭人士 Appearances", blocks, has_foot=False))
    return pages


def closing_pages(document: Document) -> list[FrontPage]:
    """The certificate. A draft has none, or it could be signed as it stands."""
    if not document.certificate or document.is_of_format_1:
        return []
    template = _templates(document).certificate
    blocks = _filled(template + "\n{signature}" * ("{signature}" not in template), document)
    return [FrontPage("核證書 Certificate", blocks)]


def _only_joins(parties: Sequence[Party], title: str) -> bool:
    """Whether the title says nothing that the parties' own lines do not."""
    for name in sorted((party.name for party in parties), key=len, reverse=True):
        title = title.replace(name, " ")
    return bool(parties and _JOINING_WORDS.fullmatch(title))


def _templates(document: Document) -> Templates:
    """A certificate keeps the built-in wording of its own time."""
    built_in = document.certificate and document.certificate.templates
    return document.front_matter.templates.over(built_in or BUILT_IN_TEMPLATES)


def _filled(template: str, document: Document) -> list[Block]:
    return [block for line in template.strip().splitlines() for block in _blocks(line, document)]


def _blocks(line: str, document: Document) -> Iterator[Block]:
    """A line whose fields are all empty is left out."""

    def filled(text: str) -> str:
        return printable(FIELD.sub(lambda field: document.fields[field[1]], text).strip())

    line = line.strip()
    mark, _, rest = line.replace("\u3000", " ", 1).partition(" ")
    if line in _LISTS:
        yield from _LISTS[line](document)
    elif (names := FIELD.findall(line)) and not any(map(document.fields.__getitem__, names)):
        return
    elif line in ("", "---"):
        yield Block("rule" if line else "space")
    elif mark in _MARKS:
        yield Block(_MARKS[mark], filled(line[len(line) - len(rest) :]))
    elif "|" in line:
        label, _, value = line.partition("|")
        yield Block("row", filled(value), filled(label))
    else:
        yield Block("text", filled(line))


def _parties(document: Document) -> Iterator[Block]:
    parties = sorted(document.front_matter.parties, key=lambda party: party.side)
    for party, before in zip(parties, [*parties[:1], *parties], strict=False):
        if party.side != before.side:
            yield Block("centred", _BEFORE_SIDE[party.side])
        yield Block("party", party.name, party.role)


def _appearances(document: Document) -> Iterator[Block]:
    for each in document.front_matter.appearances:
        yield Block("row", each.name, each.role)
        remarks = {
            "代表 For": each.acts_for,
            "延聘 Instructed by": each.instructed_by,
            "出庭 Days": f"第{in_runs(each.days)}天" * (len(document.days) > 1),
        }
        yield from (Block("remark", f"{name}：{text}") for name, text in remarks.items() if text)


def _details(document: Document) -> Iterator[Block]:
    return (Block("row", value, name) for name, value in document.details)


def _signature(document: Document) -> Iterator[Block]:
    yield Block("signature", BLANK, "簽署 Signature")
    yield Block("row", document.fields["certifier"], "核證人 Certifier")


_LISTS = {
    "{parties}": _parties,
    "{appearances}": _appearances,
    "{details}": _details,
    "{signature}": _signature,
}

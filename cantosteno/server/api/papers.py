"""A case's papers. They are confidential, so only the admin and the reporter may use these."""

import asyncio
from typing import Annotated

from fastapi import Request
from pydantic import BaseModel, Field

from cantosteno.decoders.papers.english import FindingKind
from cantosteno.hearing.commands.preparing import AddPaper, RemovePaper, TickFindings
from cantosteno.server.api.shared.callers import Reporter
from cantosteno.server.api.shared.common import A_FILE, Body, Done, Name, Text, router_for

router = router_for("Papers")


ScannedPages = Annotated[
    str, Field(description="A PDF's pages that are pictures, and gave no text, such as `2-4, 9`.")
]


class ListedPaper(BaseModel):
    id: str
    name: str
    characters: int
    missing: bool = Field(description="Its text is not in the data folder: give the file again.")
    scanned_pages: ScannedPages


class ListedFinding(BaseModel):
    text: str
    kind: FindingKind
    count: int
    ticked: bool


class ListedPapers(BaseModel):
    papers: list[ListedPaper]
    found: list[ListedFinding]
    studying: bool = Field(description="`found` is still that of the papers as they were.")


class AddedPaper(Done):
    id: str
    characters: int
    scanned_pages: ScannedPages


class Ticks(Body):
    ticked: dict[Text, bool] = Field(
        max_length=1000,
        description="By the text found. Others stay as they are.",
        json_schema_extra={"additionalProperties": False},
    )


@router.post("/hearings/{hearing}/papers", status_code=201, openapi_extra=A_FILE)
async def add_paper(
    caller: Reporter,
    request: Request,
    name: Annotated[Text, Field(description="The file's name, for the list.")] = "paper",
    encoding: Annotated[Name, Field(description="Of a text file.")] = "utf-8",
) -> AddedPaper:
    """The body is a docx, PDF, RTF or text file. The hearing knows it a few seconds later."""
    keeper = caller.hearing.papers
    await asyncio.to_thread(keeper.check_room, int(request.headers.get("content-length", 0)))
    async with keeper.adding(name, request.stream(), encoding) as file:
        done = await caller.execute(AddPaper(file))
        pages = (await asyncio.to_thread(keeper.kept, file)).scanned_pages
    return AddedPaper(
        event=done.event, id=file.digest, characters=file.characters, scanned_pages=pages
    )


@router.get("/hearings/{hearing}/papers")
async def list_papers(caller: Reporter, wait: bool = True) -> ListedPapers:
    """It answers once the hearing knows them all, unless `wait` is false."""
    keeper = caller.hearing.papers
    if wait:
        await keeper.study()
    findings, is_behind = keeper.latest_study.findings, keeper.is_behind
    papers = caller.hearing.settings.papers
    kept = await asyncio.to_thread(list, map(keeper.kept, papers.files))
    return ListedPapers(
        studying=is_behind,
        papers=[
            ListedPaper(
                id=file.digest,
                name=file.name,
                characters=file.characters,
                missing=is_missing,
                scanned_pages=pages,
            )
            for file, (is_missing, pages) in zip(papers.files, kept, strict=True)
        ],
        found=[
            ListedFinding(
                text=f.text, kind=f.kind, count=f.count, ticked=f.text not in papers.left_out
            )
            for f in findings
        ],
    )


@router.put("/hearings/{hearing}/papers/ticks")
async def tick_findings(caller: Reporter, ticks: Ticks) -> Done:
    """What is unticked counts for nothing. To add a name or a term, change the particulars."""
    return await caller.execute(TickFindings(ticks.ticked))


@router.delete("/hearings/{hearing}/papers/{paper}")
async def remove_paper(caller: Reporter, paper: Name) -> Done:
    """Its text is deleted from the data folder."""
    async with caller.hearing.papers.changing():
        return await caller.execute(RemovePaper(paper))

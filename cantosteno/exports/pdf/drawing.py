"""Puts a PDF together."""

from collections.abc import Sequence
from typing import NamedTuple

from cantosteno.exports.document import Document
from cantosteno.exports.front.filling import closing_pages, opening_pages
from cantosteno.exports.pdf.canvas import Canvas
from cantosteno.exports.pdf.front_pages import SigningPlace, draw_front_page
from cantosteno.exports.pdf.sections import draw_sections
from cantosteno.exports.pdf.sheets import draw_condensed_sheets, draw_sheets


class DrawnPdf(NamedTuple):
    content: bytes
    word_index: range  # its sheets, from 0
    signing_place: SigningPlace | None


def draw(document: Document) -> bytes:
    return draw_pdf(document).content


def draw_pdf(document: Document, signed: Sequence[str] = (), keywords: str = "") -> DrawnPdf:
    """`signed` are the words that go in the place to sign."""
    canvas = Canvas(document)
    canvas.pdf.page_mode = "USE_OUTLINES"
    if keywords:
        canvas.pdf.set_keywords(keywords)
    for page in opening_pages(document):
        draw_front_page(canvas, page)
    (draw_condensed_sheets if document.request.condensed else draw_sheets)(canvas)
    word_index = range(draw_sections(canvas) or canvas.pdf.page, canvas.pdf.page)
    places = [draw_front_page(canvas, page, signed) for page in closing_pages(document)]
    return DrawnPdf(bytes(canvas.pdf.output()), word_index, next(iter(places), None))

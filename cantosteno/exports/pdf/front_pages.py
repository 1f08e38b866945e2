"""Draws the title, appearances and certificate pages."""

from collections.abc import Sequence
from typing import NamedTuple

from cantosteno.exports.front import fitting
from cantosteno.exports.front.filling import FrontPage
from cantosteno.exports.front.fitting import Fitted
from cantosteno.exports.pdf.canvas import ACCENT, BOTTOM, INK, MIDDLE, QUIET, Canvas

_LEFT, _TOP = MIDDLE - fitting.WIDTH / 2, 80.0
_VALUE_LEFT, _VALUE_ROOM = _LEFT + fitting.VALUE_START, fitting.WIDTH - fitting.VALUE_START
_SIGNATURE_HEIGHT = 40.0


class SigningPlace(NamedTuple):
    page: int  # from 0
    box: tuple[int, int, int, int]  # its left, bottom, right and top, from the foot of the page


def draw_front_page(
    canvas: Canvas, page: FrontPage, signed: Sequence[str] = ()
) -> SigningPlace | None:
    """`signed` are the words that go in the place to sign."""
    place = None
    for index, sheet in enumerate(fitting.fitted_sheets(page, canvas.document)):
        canvas.add_page(page.name.partition(" ")[2])
        if not index:
            canvas.bookmark(page.name)
        if not page.has_foot:
            canvas.give_notice(BOTTOM + 24)
        top = _TOP
        for fitted in sheet:
            for number, (label, text) in enumerate(fitted.lines):
                y = top + fitted.above + fitted.pitch * (number + 0.5) + fitted.size * 0.36
                if fitted.block.kind != "signature":
                    _line(canvas, fitted, label, text, y)
                elif not number:
                    _line(canvas, fitted, label, "", y)
                    place = _place_to_sign(canvas, y, signed)
            top += fitted.height
    return place


def _line(canvas: Canvas, fitted: Fitted, label: str, text: str, y: float) -> None:
    size = fitted.size
    match kind := fitted.block.kind:
        case "rule":
            canvas.rule(MIDDLE - 165, y - 6, MIDDLE + 165, y - 6)
        case "text":
            canvas.put(text, _LEFT, y, size, room=fitting.WIDTH)
        case "party":
            left, right = _LEFT + fitting.PARTY_START, _LEFT + fitting.PARTY_END
            room = right - left - canvas.width(label, size * 0.9) - 4
            canvas.put(text, left, y, size, room=room)
            canvas.put(label, right, y, size * 0.9, QUIET, align=1)
        case "row" | "remark" | "signature":
            canvas.put(label, _LEFT + fitting.LABEL_END, y, size * 0.9, QUIET, align=1)
            canvas.put(
                text, _VALUE_LEFT, y, size, QUIET if kind == "remark" else INK, 0, _VALUE_ROOM
            )
        case _:
            canvas.put(text, MIDDLE, y, size, ACCENT if kind == "heading" else INK, align=0.5)


def _place_to_sign(canvas: Canvas, y: float, signed: Sequence[str]) -> SigningPlace:
    right, line = _VALUE_LEFT + _VALUE_ROOM - 30, y + 4
    canvas.rule(_VALUE_LEFT, line, right, line, colour=INK)
    for index, words in enumerate(signed):
        above = 12 * (len(signed) - index) - 7
        canvas.put(words, _VALUE_LEFT, line - above, 9, ACCENT, room=right - _VALUE_LEFT)
    bottom = canvas.pdf.h - line
    box = round(_VALUE_LEFT), round(bottom), round(right), round(bottom + _SIGNATURE_HEIGHT)
    return SigningPlace(canvas.pdf.page - 1, box)

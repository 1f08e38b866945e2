"""PDFs of a case's papers."""

from typing import NamedTuple

from fpdf import FPDF
from PIL import Image

from cantosteno.assets import asset


class Scan(NamedTuple):
    stamp: str  # what was added to the picture as text


def bundle(*pages):
    """Each page is its text, or a `Scan`."""
    pdf = FPDF()
    pdf.add_font("sans", fname=asset("fonts/cantosteno-sans.woff2"))
    pdf.set_font("sans")
    for page in pages:
        pdf.add_page()
        if isinstance(page, Scan):
            pdf.image(Image.new("1", (8, 8)), 0, 0, pdf.w, pdf.h)
        pdf.cell(100, text=page.stamp if isinstance(page, Scan) else page)
    return bytes(pdf.output())

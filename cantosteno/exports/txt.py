"""Plain text: a paragraph a line, with whatever is not testimony in square brackets."""

from collections.abc import Iterable

from cantosteno.exports.document import Document, printable
from cantosteno.record.pages.wording import wording
from cantosteno.record.read.views import Line, tokens_in


def draw(document: Document) -> bytes:
    """Strokes from a file make only their text. A hearing's says whether it is certified."""
    notice = f"[{document.notice}]\n" if document.is_of_a_record else ""
    return (notice + paragraphs(document.lines)).encode()


def paragraphs(lines: Iterable[Line]) -> str:
    text = wording(tokens_in(lines), paragraph="\n")
    return printable(text) + "\n" * bool(text)

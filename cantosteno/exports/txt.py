"""Plain text: a paragraph a line, with whatever is not testimony in square brackets."""

from collections.abc import Iterable

from cantosteno.exports.document import Document, plain
from cantosteno.record.pages.breaking import label
from cantosteno.record.read.views import Line


def draw(document: Document) -> bytes:
    """Strokes from a file make only their text. A hearing's says whether it is certified."""
    notice = f"[{document.notice}]\n" if document.is_of_a_record else ""
    return (notice + paragraphs(document.lines)).encode()


def paragraphs(lines: Iterable[Line]) -> str:
    pieces, kind = list[str](), None
    for token in (token for line in lines for token in line["tokens"]):
        if "speaker" in token:
            pieces += ["\n" * bool(pieces), label(token["speaker"])]
        if "speaker" in token or not token.get("kind") == kind == "withheld":
            pieces.append(plain(token))
        kind = token.get("kind")
    return "".join(pieces) + "\n" * bool(pieces)

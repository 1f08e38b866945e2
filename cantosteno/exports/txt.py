"""Plain text: a paragraph a line, with whatever is not testimony in square brackets."""

from itertools import groupby

from cantosteno.record.views import Shown

_GAP = "[紀錄中斷]"
_WITHHELD = "[已封存]"


def draw(tokens: list[Shown]) -> str:
    paragraphs: list[list[str]] = []
    for token in tokens:
        if "speaker" in token or not paragraphs:
            paragraphs.append([f"{token['speaker']}："] if token.get("speaker") else [])
        paragraphs[-1].append(_piece(token))
    return "".join(f"{_joined(pieces)}\n" for pieces in paragraphs)


def _piece(token: Shown) -> str:
    pieces = {"raw": f"[{token['text']}]", "gap": _GAP, "withheld": _WITHHELD}
    return pieces.get(str(token.get("kind")), str(token["text"]))


def _joined(pieces: list[str]) -> str:
    return "".join(piece if piece is _WITHHELD else "".join(run) for piece, run in groupby(pieces))

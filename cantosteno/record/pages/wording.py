"""Turns tokens into text. Exports, search, names and the correctors all read it from here."""

from collections.abc import Iterable

from cantosteno.record.tokens import Token

WITHHELD = "[已封存]"


def printed(text: str, kind: str = "text") -> str:
    """One token's text. Whatever is not testimony is in square brackets."""
    if kind == "text":
        return text
    return {"gap": "[紀錄中斷]", "withheld": WITHHELD}.get(kind) or f"[{text or '未譯'}]"


def label(speaker: str | None) -> str:
    return f"{speaker}：" if speaker else ""


def written(token: Token, paragraph: str = "\n") -> str:
    """As a reader sees it, after `paragraph` and a label if it starts one."""
    text = printed(token.text, token.kind)
    return text if token.speaker is None else paragraph + label(token.speaker) + text


def spoken(token: Token, unread: str = "\n") -> str:
    """Only what was said. A paragraph starts a line, and `unread` stands for all but testimony."""
    text = token.text if token.kind == "text" else unread
    return text if token.speaker is None else f"\n{text}"


def wording(tokens: Iterable[Token], paragraph: str = "") -> str:
    """A passage as a reader sees it, with one sign for each run that is withheld."""
    pieces, kind = list[str](), ""
    for token in tokens:
        if token.speaker is not None or not token.kind == kind == "withheld":
            pieces.append(written(token, paragraph if pieces else ""))
        kind = token.kind
    return "".join(pieces) if paragraph else "".join(pieces).strip()

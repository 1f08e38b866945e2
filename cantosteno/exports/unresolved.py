"""The places that nobody has put right: flagged words, untranslated strokes and gaps."""

from cantosteno.record.pages.wording import printed
from cantosteno.record.read.views import Line

MARK = "※"  # in the margin of each line that has one
TITLE = f"未解決之處 Unresolved places {MARK}"
_REASONS = {
    "doubt": "存疑",
    "lazy": "或屬懶音",
    "misstroke": "或按錯鍵",
    "name": "人名待核",
    "marked": "速記員標記",
    "after-gap": "緊接紀錄中斷",
    "global": "全文取代待核",
    "untimed": "書寫時間不明",
    "raw": "未譯",
    "gap": "或有遺漏",
}


def places_in(line: Line) -> list[str]:
    """Each one's words, and why it is unresolved."""
    places = []
    for token in line["tokens"]:
        kind = token.get("kind", "text")
        reasons = [kind] if kind in ("raw", "gap") else token["text"] and token.get("flags")
        if reasons:
            why = "、".join(_REASONS.get(reason, "待核") for reason in reasons)
            places.append(f"「{printed(token['text'], kind)}」{why}")
    return places

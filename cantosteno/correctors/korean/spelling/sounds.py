"""How a final and the next initial are said together, by the standard rules of pronunciation."""

from cantosteno.correctors.korean.spelling.keyboard import last_key_apart

TENSE = dict(zip("ㄱㄷㅂㅅㅈ", "ㄲㄸㅃㅆㅉ", strict=True))
ASPIRATED = dict(zip("ㄱㄷㅂㅈ", "ㅋㅌㅍㅊ", strict=True))
_NASAL = dict(zip("ㄱㄷㅂ", "ㅇㄴㅁ", strict=True))
_PALATAL = {"ㄷ": "ㅈ", "ㅌ": "ㅊ"}
_SAID_ALONE = {
    final: group[0]
    for group in "ㄱㄲㅋㄳㄺ ㄴㄵㄶ ㄷㅅㅆㅈㅊㅌㅎ ㄹㄼㄽㄾㅀ ㅁㄻ ㅂㅍㅄㄿ ㅇ".split()
    for final in group
}
_CLOSED_ALREADY = {"ㄱ": "ㄲㅋ", "ㄷ": "ㄸㅆㅉㅌㅊ", "ㅂ": "ㅃㅍ"}


def said_alone(final: str) -> str:
    return _SAID_ALONE.get(final, " ")


def said(final: str, initial: str, before_i: bool) -> tuple[str, str]:
    """`before_i` is whether the next vowel is ㅣ or ㅕ, which turn ㄷ into ㅈ."""
    first, last = last_key_apart(final)
    if final == " " or (final, initial) == ("ㅇ", "ㅇ"):
        return final, initial
    if initial == "ㅇ":
        if last == "ㅎ":
            return " ", first.strip() or "ㅇ"
        last = "ㅆ" if first + last in ("ㅂㅅ", "ㄱㅅ") else last
        return first, _PALATAL.get(last, last) if before_i else last
    if last == "ㅎ" and initial in TENSE:
        return first, ASPIRATED.get(initial, "ㅆ")
    if initial == "ㅎ" and (stop := last if last in ASPIRATED else said_alone(last)) in ASPIRATED:
        return first, "ㅊ" if stop == "ㄷ" and before_i else ASPIRATED[stop]
    closed = "ㄹ" if (final, initial) == ("ㄺ", "ㄱ") else said_alone(final)
    if {closed, initial} in ({"ㄴ", "ㄹ"}, {"ㄹ"}):
        return "ㄹ", "ㄹ"
    if initial in "ㄴㄹㅁ":
        return _NASAL.get(closed, closed), initial.replace("ㄹ", "ㄴ")
    if closed in _NASAL or first != " ":
        initial = TENSE.get(initial, initial)
    return " " if initial in _CLOSED_ALREADY.get(closed, "") else closed, initial

"""Turns a translation into tokens, spaced, cased and spelt to follow the text before it."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import islice, takewhile
from operator import eq

from msgspec.structs import replace

from cantosteno.hearing.draft import Draft
from cantosteno.hearing.tail import Privacy
from cantosteno.lexicon.dictionaries.operators import Piece
from cantosteno.lexicon.english.modes import is_english
from cantosteno.lexicon.english.spelling import with_suffix
from cantosteno.record.tokens import Join, Token
from cantosteno.text import ACCENTS, HAN, WORD_PART

# Chinese takes no spaces, nor does anything next to it.
_WIDE = f"{HAN}\u3000-\u303f\uff00-\uffef‧"
_UNSPACED = rf"(?:[{_WIDE}\s]|——|……)"  # English has the same marks, but single.
# A line can break only between tokens, so a phrase is a token for each word.
_PARTS = re.compile(f"\n|[{_WIDE}]| *[^{_WIDE}\n ]{{1,30}}| +")
# What an operator counts as a word. A run of punctuation is one too.
_WORD = re.compile(
    rf"\d+(?:[.,]\d+)+|(?:{WORD_PART}|')(?:{WORD_PART}|['-])*|[^\w\s{ACCENTS}]+|[{HAN}_]"
)
_LETTERS = "[A-Za-zÀ-ÖØ-öø-ɏ]+"
_CASES: dict[str, Callable[[str], str]] = {
    "capital": lambda text: text[:1].upper() + text[1:],
    "lower": lambda text: text[:1].lower() + text[1:],
    "upper": lambda text: text[: (end := _end_of_first_word(text))].upper() + text[end:],
}
_REACH = 40  # tokens that an operator can look back over


class Typesetter:
    """Sets one stroke's pieces. `may_change` says whether an earlier token can be rewritten."""

    def __init__(self, draft: Draft, blank: Token, may_change: Callable[[Token], bool]) -> None:
        self._draft, self._blank, self._may_change = draft, blank, may_change

    def set(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            before = _joins_before(self._draft)
            if piece.retro:
                self._rework(piece)
                self._put("", tuple(join for join in before if join != "all upper"))
            elif piece.is_raw:
                self._draft.put(
                    replace(self._blank, id=self._draft.next_id, text=piece.text, kind="raw")
                )
            elif piece.text:
                self._set_text(piece, before)
            else:
                self._put("", _joins_after_no_text(piece, before))

    def _set_text(self, piece: Piece, before: tuple[Join, ...]) -> None:
        text = piece.text.replace("\r", "").replace("\t", " ")
        is_stitched = bool(piece.argument) and "stitch" in before
        is_glued = piece.glue and ("glue" in before or "word" not in before)
        is_attached = piece.joins_before or is_glued or is_stitched or "attach" in before
        pending = [join for join in before if join in _CASES]
        case = pending[-1] if pending else "upper" if is_attached and "all upper" in before else ""
        is_suffix = piece.joins_before and not piece.joins_after and piece.next_case != "carry"
        if is_suffix and "closed" not in before:
            text = self._respelt(text, is_upper=case == "upper")

        joins: list[Join] = ["glue" if piece.glue else "word"]
        if piece.next_case == "carry":
            joins += pending
        elif case:
            text = _CASES[case](text)
        if case == "upper" and not re.search(r"\s", text):
            joins.append("all upper")
        if piece.next_case not in ("", "carry"):
            joins.append(piece.next_case)
        if piece.joins_after:
            joins.append("attach")
        if piece.argument:
            joins.append("stitch")
        text = piece.argument * is_stitched + text if is_attached else _spaced(self._draft, text)
        for part in _PARTS.findall(text) or [""]:  # A suffix may have merged into its word.
            self._put(part, tuple(joins))

    def _respelt(self, suffix: str, is_upper: bool) -> str:
        """Cuts what the suffix replaces from the word before, and gives what is to be added."""
        letters = re.match("[a-z]+", suffix)
        recent = _RecentText(self._draft, self._may_change) if letters else None
        word = recent and re.search(rf"(?<![\w{ACCENTS}]){_LETTERS}\Z", recent.latin)
        if not (letters and recent and word) or (word[0][-1].isupper() and not is_upper):
            return suffix  # An abbreviation keeps its spelling.
        joined = with_suffix(word[0], letters[0])
        kept = sum(takewhile(bool, map(eq, word[0].lower(), joined)))
        recent.rewrite(word.start() + kept, [""] * (len(word[0]) - kept))
        return joined[kept:] + suffix[letters.end() :]

    def _rework(self, piece: Piece) -> None:
        """Carry out an operator on the text before it. With nothing to act on, it does nothing."""
        recent = _RecentText(self._draft, self._may_change)
        if piece.retro == "join":
            start = recent.start_of_last_outline()
            if start and recent.text[start : start + 1] == " ":
                recent.rewrite(start, [""])
            return
        for word in [*_WORD.finditer(recent.text)][-piece.words :]:
            letters = [*word[0]]
            if piece.retro == "stitch":
                letters[:-1] = [letter + piece.argument for letter in letters[:-1]]
            elif piece.retro == "currency":
                letters = [_as_money(word[0], piece.argument), *[""] * (len(letters) - 1)]
            elif piece.retro == "upper":
                letters = [*map(str.upper, letters)]
            elif piece.retro in _CASES:
                letters[0] = _CASES[piece.retro](letters[0])
            recent.rewrite(word.start(), letters)

    def _put(self, text: str, joins: tuple[Join, ...]) -> None:
        token = replace(self._blank, id=self._draft.next_id, joins=joins)
        self._draft.put(replace(token, speaker="") if text == "\n" else replace(token, text=text))


class _RecentText:
    """The end of the paragraph, as far back as it may be rewritten. Each token keeps its id."""

    def __init__(self, draft: Draft, may_change: Callable[[Token], bool]) -> None:
        def is_open(token: Token) -> bool:
            return token.kind == "text" and token.speaker is None and may_change(token)

        self._draft = draft
        self._tokens = [*takewhile(is_open, reversed(draft.newest(_REACH)))][::-1]
        self.text = "".join(token.text for token in self._tokens)
        self._characters = [*self.text]

    @property
    def latin(self) -> str:
        """The text with spaces in place of Chinese, which parts words as they do."""
        return re.sub(f"[{HAN}]", " ", self.text)

    def start_of_last_outline(self) -> int:
        last = takewhile(lambda t: t.strokes == self._tokens[-1].strokes, reversed(self._tokens))
        return len(self.text) - sum(len(token.text) for token in last)

    def rewrite(self, start: int, texts: list[str]) -> None:
        """Put each of `texts` in place of one character of `text`."""
        self._characters[start : start + len(texts)] = texts
        characters = iter(self._characters)
        for token in self._tokens:
            if (text := "".join(islice(characters, len(token.text)))) != token.text:
                self._draft.put(replace(token, text=text))


def text_before(draft: Draft) -> Iterator[Token]:
    """The tokens that the next one follows, the nearest first, as far as they may sway it.

    Text off the record is left out. Any other text that is more private reads as a plain word,
    so no capital, space or sign in the open tells how a sealed passage ended.
    """
    privacy = Privacy.of_next(draft)
    joins: tuple[Join, ...] = ("word", "closed") if is_english(draft.transcript.mode) else ()
    for token in _backwards(draft):
        if privacy.may_use(Privacy.of(draft, token)):
            yield token
        elif token.off_record and not privacy.off_record:
            continue
        elif token.text or token.sounds:
            yield replace(token, text="word", sounds=(), joins=joins)
        elif token.speaker is not None:
            yield token


def _backwards(draft: Draft) -> Iterator[Token]:
    """It fetches twice as many each time, since the last token is nearly always enough."""
    given = 0
    while earlier := draft.newest(2 * given + 1)[: -given or None]:
        yield from reversed(earlier)
        given += len(earlier)


def _joins_before(draft: Draft) -> tuple[Join, ...]:
    return next((token.joins for token in text_before(draft)), ())


def after_a_word(draft: Draft, text: str) -> str:
    """The theory's letters and digits join each other, but not a dictionary's word."""
    joins = _joins_before(draft)
    is_new_word = "word" in joins and "attach" not in joins and re.match(r"[\w$(]", text)
    return _spaced(draft, text) if is_new_word else text


def _joins_after_no_text(piece: Piece, before: tuple[Join, ...]) -> tuple[Join, ...]:
    """Such a piece only changes how the next one will be set."""
    if piece == Piece():
        return ("word", "closed")
    joins: list[Join] = [
        join for join in before if piece.next_case == "carry" or join not in _CASES
    ]
    if piece.next_case not in ("", "carry"):
        joins.append(piece.next_case)
    if piece.joins_after:
        joins += ["attach", "closed"]
    if piece.joins_after and "upper" in before:
        joins.append("all upper")
    return tuple(dict.fromkeys(joins))


def _end_of_first_word(text: str) -> int:
    return word.end() if (word := _WORD.match(text)) else 0


def _as_money(word: str, form: str) -> str:
    """The c of `form` stands for the sum. No digit is ever rounded away."""
    if not re.fullmatch(r"[0-9][0-9,]*(\.[0-9]+)?", word):
        return word
    whole, point, cents = word.replace(",", "").partition(".")
    return form.replace("c", f"{Decimal(whole):,}{point}{cents and cents.ljust(2, '0')}", 1)


def _spaced(draft: Draft, text: str) -> str:
    for token in islice(text_before(draft), 8):
        if token.text:
            is_chinese_mark = token.text[-1] in "—…" and not token.joins  # the theory's own
            is_close = re.search(rf"{_UNSPACED}\Z", token.text) or re.match(_UNSPACED, text)
            return text if is_chinese_mark or is_close else f" {text}"
        if token.speaker is not None:
            break
    return text

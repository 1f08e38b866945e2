"""The language model: n-grams of syllables, in which a space is a symbol like any other."""

import re
from pathlib import Path

from cantosteno.lexicon.ngrams import NgramScorer

NGRAMS = "ngrams"
SPACE = "_"
CONTEXT = 4  # symbols

_CLASSES = [
    (re.compile(pattern), symbol)
    for pattern, symbol in [
        (r"[^가-힣ㄱ-ㅣA-Za-z0-9\s.,?!…~'\"`‘’“”()\[\]<>]", "*"),
        (r"[?!…~]", "."),
        (r"['`‘’“”\[\]<>]", '"'),
        (r"[b-zA-Z]", "a"),
        (r"[1-9]", "0"),
        (r"\s", SPACE),
    ]
]
_FINISHED = re.compile(r"(?:[가-힣][.?!]|니[다까]|[하되]였다|한다|하라|시오)\s*$")
_CARELESS = re.compile("[.?!,][.?!,가-힣]|[ㄱ-ㅣ~^;]")
_PLAIN = re.compile("[가-힣 .,]*")


def looks_careful(line: str) -> bool:
    """Whether it is a finished sentence with tidy punctuation, which is seldom mistyped."""
    return bool(_FINISHED.search(line)) and not _CARELESS.search(line)


def framed(line: str) -> str:
    """A symbol for each character, after a space, and before a full stop if it has none."""
    if _PLAIN.fullmatch(line):
        line = line.replace(" ", SPACE)
    else:
        for pattern, symbol in _CLASSES:
            line = pattern.sub(symbol, line)
    return SPACE + line + "." * (not line.rstrip(SPACE).endswith("."))


def word_score(model: NgramScorer, before: str, words: str, after: str) -> float:
    """Of these words and the symbol that ends them, given the text before."""
    context = framed(before[-CONTEXT:] + "가")[:-2][-CONTEXT:]
    ending = framed(after[:1])[1]
    return model.score_piece(context + words.replace(" ", SPACE) + ending) - model.score_piece(
        context
    )


def open_ngrams(folder: Path, name: str) -> NgramScorer:
    """Training leaves ARPA where it has no tool to make a trie."""
    trie = folder / f"{name}.trie"
    return NgramScorer(trie if trie.exists() else folder / f"{name}.arpa")

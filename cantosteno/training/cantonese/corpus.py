"""Reads each source of training text in the house style, with its sounds, and holds part out."""

import random
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from opencc import OpenCC

from cantosteno.decoders.estimation.arpa import prune, write_arpa
from cantosteno.decoders.estimation.mixture import HeldOutText, mix
from cantosteno.decoders.estimation.table import NgramTable
from cantosteno.lexicon.ngrams import NgramScorer
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.symbols import to_sentences
from cantosteno.text import is_han, read_lines, without_speaker
from cantosteno.training import CASES, MATERIAL, PAPERS
from cantosteno.training.cantonese.numbers import contract_tens, spoken_numbers
from cantosteno.training.cantonese.respelling import as_spoken, respell_by_context, respell_by_sound
from cantosteno.training.cantonese.rewording import as_cantonese
from cantosteno.training.cantonese.vocabulary import WordLists

# What each source counts for in plain frequencies, so that size alone does not decide.
SHARES = {
    "conversation": 0.15,
    "court": 0.12,
    "colloquial": 0.16,
    "prose": 0.03,
    "forum": 0.07,
    "wikipedia": 0.24,
    "written": 0.03,
    "news": 0.05,
    "meetings": 0.04,
    "words": 0.10,
    "numbers": 0.01,
}
_PROSE = "commonvoice_yue_later", "zoengjyutgaai", "cantonese_md"
_NEWS = "voa_news.simp.txt.xz", "wikipedia_sample.simp.txt.xz", "ntrex_news.trad.txt"
# Characters held out of each source. Together they stand in for court speech wherever
# something is fitted: part conversation, part examination, part formal vocabulary.
_HELD_OUT = {"conversation": 12_000, "court": 12_000, "colloquial": 10_000, "wikipedia": 16_000}
# These are held out whole, with their papers, since no model has met a real case before it starts.
_HELD_OUT_CASES = ("conspiracy", "fraud", "murder")
_HELD_OUT_RUN = 25  # sentences
_STOCK_PHRASE_LENGTH = 8
_WORD_SAMPLE_RATIO = 40  # characters drawn for each dictionary word
_NUMBER_PHRASES = 12_000
_QUICK_TENS = 0.3  # the share that speech contracts


class Sentence(NamedTuple):
    symbols: str
    sounds: list[str]  # one for each symbol; empty where it is not a Han character


_Texts = dict[str, list[Sentence]]


class Case(NamedTuple):
    papers: list[str]
    speech: list[Sentence]


class Corpus(NamedTuple):
    sources: dict[str, list[Sentence]]
    held_out: dict[str, list[Sentence]]
    held_out_cases: list[Case]


def read_corpus(data: Path, style: HouseStyle, vocabulary: WordLists) -> Corpus:
    def lines(*paths: Path) -> list[str]:
        distinct = dict.fromkeys(chain.from_iterable(map(_traditional_lines, paths)))
        return [style.respell_outside_words(style.respell(t), vocabulary.words) for t in distinct]

    def standard(*paths: Path) -> list[str]:
        """Standard Chinese has no 冇, so its 無 is never a loose spelling of that."""
        return [line.replace("冇", "無") for line in lines(*paths)]

    def spoken(texts: Iterable[str]) -> list[Sentence]:
        sentences, dice = pronounced(as_spoken(texts)), random.Random(0)
        for sentence in sentences:
            contract_tens(*sentence, dice, _QUICK_TENS)
        return sentences

    train, clean = data / "cantonese/train", data / "chinese/clean"
    careful = lines(train / "commonvoice_yue.txt", train / "tatoeba_yue.txt")
    court = [without_speaker(line) for line in lines(*sorted(MATERIAL.glob("*.txt")))]
    cases = {
        path.stem: spoken(map(without_speaker, lines(path))) for path in sorted(CASES.glob("*.txt"))
    }
    wikipedia = lines(train / "wikipedia_yue.txt.xz")
    conversation = list(_transcribed(lines(train / "hkcancor.tsv"), style, vocabulary))

    judge = _model_of_careful_text(
        [*to_sentences(careful + court), *(sentence.symbols for sentence in conversation)],
        list(to_sentences(wikipedia)),
    )
    mixed = lines(train / "ctcpc.txt.xz", train / "commonvoice_zh_hk.txt")
    colloquial = chain(careful, respell_by_context(mixed, style, judge, 1.2))
    forum = lines(train / "lihkg.txt.xz", train / "openrice.txt")
    written = standard(clean / "drcd_wikipedia.trad.txt", clean / "taiwan_statutes.trad.txt.xz")
    prose = lines(*(train / f"{name}.txt" for name in _PROSE))
    translated = (line.replace("壹", "一") for line in lines(train / "ntrex_news.txt"))
    news = standard(*(clean / name for name in _NEWS))
    meetings = standard(clean / "taiwan_meetings.trad.txt.xz", clean / "kdconv.simp.txt")
    word_runs = vocabulary.sample(_WORD_SAMPLE_RATIO * len(vocabulary.words))
    held_out_cases = [
        Case([*read_lines(PAPERS / f"{name}.txt")], cases.pop(name)) for name in _HELD_OUT_CASES
    ]
    sources, held_out = _hold_out(
        {
            "conversation": conversation,
            "court": spoken(court),
            "colloquial": spoken(colloquial),
            "prose": spoken(chain(prose, respell_by_context(translated, style, judge, 0.4))),
            "forum": spoken(respell_by_context(forum, style, judge, 0.4)),
            "wikipedia": pronounced(wikipedia),
            "written": pronounced(written),
            "news": pronounced(chain(news[::2], as_cantonese(news[1::2], vocabulary.words))),
            "meetings": spoken(as_cantonese(meetings, vocabulary.words)),
            "words": [Sentence(*run) for run in word_runs],
            "numbers": spoken(spoken_numbers(min(_NUMBER_PHRASES, len(wikipedia)))),
        }
    )
    sources["court"] += chain.from_iterable(cases.values())
    return Corpus(sources, held_out, held_out_cases)


def _traditional_lines(path: Path) -> Iterator[str]:
    lines = read_lines(path)
    return map(OpenCC("s2hk").convert, lines) if ".simp" in path.suffixes else lines


def pronounced(lines: Iterable[str]) -> list[Sentence]:
    return [
        Sentence(symbols, [*map(sys.intern, pronounce(symbols))]) for symbols in to_sentences(lines)
    ]


def _transcribed(rows: list[str], style: HouseStyle, vocabulary: WordLists) -> Iterator[Sentence]:
    """Read a corpus that gives its own readings, in rows of text, TAB, Jyutping."""
    for row in rows:
        text, _, tokens = row.partition("\t")
        given = re.findall(r"\b[a-z]+[1-6]\b", tokens)
        if len(given) != sum(map(is_han, text)):
            continue
        # HKCanCor writes forty, 卌, where its own reading says thirty.
        for symbols in to_sentences([text.replace("卌", "卅") if "saa1" in given else text]):
            sounds = [given.pop(0) if is_han(symbol) else "" for symbol in symbols]
            yield Sentence(
                respell_by_sound(symbols, sounds, style, vocabulary.character_readings), sounds
            )


def _model_of_careful_text(spoken: list[str], written: list[str]) -> NgramScorer:
    sample = spoken[::20]
    rest = [sentence for index, sentence in enumerate(spoken) if index % 20]
    table = NgramTable([rest, written, sample], order=3)
    mixture = mix(table, 2, [HeldOutText(2)])
    kept = prune(table, mixture.probabilities, mixture.frequencies, 1_500_000)
    with tempfile.TemporaryDirectory() as folder:
        write_arpa(Path(folder, "careful.arpa"), table, mixture.probabilities, kept)
        return NgramScorer(Path(folder, "careful.arpa"))


def _hold_out(sources: _Texts) -> tuple[_Texts, _Texts]:
    held_out = {}
    for name, wanted in _HELD_OUT.items():
        sentences = sources[name]
        step = max(10, sum(len(sentence.symbols) for sentence in sentences) // wanted)
        held = [index // _HELD_OUT_RUN % step == step // 2 for index in range(len(sentences))]
        held_out[name] = [s for s, is_held in zip(sentences, held, strict=True) if is_held]
        sources[name] = [s for s, is_held in zip(sentences, held, strict=True) if not is_held]

    # The sources quote each other. Short sentences (係呀。) recur in any speech, so they stay.
    quoted = {
        sentence.symbols.rstrip("。")
        for sentence in chain.from_iterable(held_out.values())
        if len(sentence.symbols) > _STOCK_PHRASE_LENGTH
    }
    return {
        name: [sentence for sentence in sentences if sentence.symbols.rstrip("。") not in quoted]
        for name, sentences in sources.items()
    }, held_out

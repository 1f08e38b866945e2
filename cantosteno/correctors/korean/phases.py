"""The steps of each method, under the names of the paper's three phases."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from cantosteno.assets import asset
from cantosteno.correctors.edits import SuggestedEdit
from cantosteno.correctors.korean.draft import Draft, respells
from cantosteno.correctors.korean.language import NGRAMS, open_ngrams
from cantosteno.correctors.korean.lexicon import LEXICON, Lexicon
from cantosteno.correctors.korean.markov import MARKOV, MarkovSpacer
from cantosteno.correctors.korean.names import NameRecogniser
from cantosteno.correctors.korean.numbers import evenly_spaced_units
from cantosteno.correctors.korean.rules import (
    SYLLABLE_RULES,
    WORD_RULES,
    SpellingRule,
    SyllableRules,
    WordRules,
    load_rules,
)
from cantosteno.correctors.korean.spacing import NETWORK, NetworkSpacer, Spacing
from cantosteno.correctors.korean.spelling.ranker import RANKER, Ranker, as_edited
from cantosteno.correctors.korean.spelling.speller import Speller
from cantosteno.correctors.korean.weighed_spacing import WeighedSpacing

Step = Callable[[Sequence[Draft]], Iterable[list[SuggestedEdit]]]

_NEAR = 3  # characters


def paper_phases(folder: Path) -> dict[str, list[Step]]:
    return {
        "spacing": [_on_text(Spacing(MarkovSpacer(folder / MARKOV)).edits)],
        "syllables": [_on_text(SyllableRules(load_rules(folder / SYLLABLE_RULES)).edits)],
        "words": [_on_text(WordRules(load_rules(folder / WORD_RULES)).edits)],
    }


def default_phases(folder: Path) -> dict[str, list[Step]]:
    """The speller takes the place of the shipped rules. A user's own rules go before it."""
    network, trained = (
        folder if (folder / f).exists() else asset("korean") for f in (NETWORK, RANKER)
    )
    model, lexicon = open_ngrams(trained, NGRAMS), Lexicon(trained / LEXICON)
    names = NameRecogniser(trained, model)
    spacing = WeighedSpacing(Spacing(NetworkSpacer(network / NETWORK)), model, lexicon, names)
    speller = Speller(model, lexicon, names, Ranker(trained / RANKER))
    syllables, words = (_own_rules(folder, trained, name) for name in (SYLLABLE_RULES, WORD_RULES))
    return {
        "spacing": [_on_text(spacing.edits), _even_units],
        "syllables": [
            *[_by_own(SyllableRules(syllables))] * bool(syllables),
            speller.familiar,
            speller.endings,
        ],
        "words": [
            *[_by_own(WordRules(words))] * bool(words),
            speller.searched,
            _if_respelt(speller.searched),  # One slip can hide another.
            _if_respelt(_unspaced),
            _if_respelt(_on_text(spacing.edits)),
            _if_respelt(_even_units),
        ],
    }


def _on_text(edits: Callable[[Sequence[str]], list[list[SuggestedEdit]]]) -> Step:
    return lambda drafts: edits([draft.text for draft in drafts])


def _by_own(rules: SyllableRules | WordRules) -> Step:
    def run(drafts: Sequence[Draft]) -> Iterator[list[SuggestedEdit]]:
        for draft, edits in zip(drafts, _on_text(rules.edits)(drafts), strict=True):
            draft.own_words.update(*(as_edited(draft.text, edit).split() for edit in edits))
            yield edits

    return run


def _own_rules(folder: Path, trained: Path, name: str) -> list[SpellingRule]:
    """`train korean` writes a user's rules among the shipped ones."""
    if folder == trained:
        return []
    shipped = set(load_rules(trained / name))
    return [rule for rule in load_rules(folder / name) if rule not in shipped]


def _if_respelt(step: Step) -> Step:
    def run(drafts: Sequence[Draft]) -> list[list[SuggestedEdit]]:
        found = iter(step([draft for draft in drafts if draft.is_respelt]))
        return [next(found) if draft.is_respelt else [] for draft in drafts]

    return run


def _even_units(drafts: Sequence[Draft]) -> Iterator[list[SuggestedEdit]]:
    return (evenly_spaced_units(draft.text, draft.added_spaces) for draft in drafts)


def _unspaced(drafts: Sequence[Draft]) -> Iterator[list[SuggestedEdit]]:
    """Take back the spaces that were added beside a misspelling, to be decided afresh."""
    for draft in drafts:
        near = {
            place
            for start, edit in draft.placed_edits()
            if respells(edit)
            for place in range(start - _NEAR, start + len(edit.replacement) + _NEAR)
        }
        yield [SuggestedEdit(p, p + 1, " ", "", [], 1.0) for p in draft.added_spaces() if p in near]

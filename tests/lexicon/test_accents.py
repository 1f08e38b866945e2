"""An accented word is one word, whether its accent is part of a letter or follows it."""

from unicodedata import normalize

import pytest

from cantosteno.decoders.lines import DecodedLine
from cantosteno.exports.indexes import indexes
from cantosteno.hearing.globals import pattern_of, rule_for


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_decode_keeps_the_space_after_an_accent(form):
    pieces = normalize(form, "佢 José Émile 講 café 2").split()
    assert DecodedLine(pieces, []).text == normalize(form, "佢José Émile講café 2")


def test_a_global_takes_no_part_of_an_accented_word(model):
    pattern = pattern_of(rule_for("Jos", "Joss", False, model.readings))
    assert [bool(pattern.search(text)) for text in ("José", "叫Jos去")] == [False, True]


def test_the_index_lists_an_accented_word_once_and_under_its_letter():
    texts = ["José見Zoë", normalize("NFD", "José同Émile O’Brien")]
    lines = [{"tokens": [{"speaker": "答"}]}] * 2
    words = indexes(lines, texts, ["1:1", "1:2"], [])[-1].entries
    assert words == [("Émile", "1:2"), ("José", "1:1, 1:2"), ("O’Brien", "1:2"), ("Zoë", "1:1")]

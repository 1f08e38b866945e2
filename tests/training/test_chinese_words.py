"""The word counts and the choice of training text. They need the extras, but not the base model."""

import random
from itertools import product

import numpy as np
import pytest

from cantosteno.errors import CantostenoError

pytestmark = pytest.mark.neural

TEXT = ["法官宣讀判決。", "被告人否認控罪。", "律師在法庭等法官。", "证人在法庭作证。"]
DICTIONARY = "法官 900 n\n法庭 900 n\n控罪 20 n\n莫名其妙 3 i\n张三丰 50 nr\n"


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    from cantosteno.correctors.chinese.words import WordModel, WordTables
    from cantosteno.training.chinese.counting import count_words

    folder = tmp_path_factory.mktemp("words")
    (folder / "dictionary").write_text(DICTIONARY, "utf-8")
    count_words(5 * TEXT, folder / "dictionary").save(folder / "words")
    return WordModel(WordTables.load(folder / "words"))


def test_words_come_from_both_scripts_and_the_dictionary_but_not_its_names(words):
    assert words.cut("法官宣读判决").words == ["法官", "宣读", "判决"]
    assert words.cut("证人莫名其妙").words == ["证人", "莫名其妙"]
    assert "张三丰" not in words.cut("张三丰").words


def test_a_pair_that_was_seen_costs_less_than_its_words_the_other_way_round(words):
    assert words.cut("法官宣读").cost + 3 < words.cut("宣读法官").cost


def test_the_search_for_words_agrees_with_trying_every_span(words):
    dice, characters = random.Random(0), "法官庭莫名其妙被告人在x"
    pieces = [*characters, "莫名其妙", "被告人"]
    for _ in range(60):
        text = "".join(dice.choices(pieces, k=3))
        place = dice.randrange(len(text))
        spans = product(enumerate(characters), range(place + 1), range(place + 1, len(text) + 1))
        tried = {(n, a, text[a:place] + c + text[place + 1 : b]) for (n, c), a, b in spans}
        found = {*words.words_with(text, place, range(len(characters)), characters)}
        assert found == {each for each in tried if len(each[2]) > 1 and each[2] in words}


def test_a_slip_is_suspected_where_a_confusable_character_makes_a_word(words, tmp_path):
    from cantosteno.correctors.chinese.confusions import Confusions
    from cantosteno.correctors.chinese.evidence import WordEvidence
    from cantosteno.correctors.chinese.tokens import BertVocabulary

    (tmp_path / "vocab.txt").write_text("\n".join(["[MASK]", *"妙廟庭停其"]), "utf-8")
    slips = Confusions(
        np.array([[1], [0], [3], [2], [1]], np.uint16), np.full((5, 1), 28, np.uint8)
    )
    evidence = WordEvidence(words, BertVocabulary(tmp_path), slips)
    assert evidence.mendings("律師在法停莫名其廟") == {4: [2], 8: [0]}
    assert evidence.mendings("莫名停妙") == {2: [4]}  # An idiom needs no listed confusion.
    assert evidence.mendings("律師在法庭莫名其妙") == {}


def test_damaged_word_counts_are_named(tmp_path):
    from cantosteno.correctors.chinese.words import WordTables

    (tmp_path / "words").write_bytes(b"words")
    with pytest.raises(CantostenoError, match="words cannot be read"):
        WordTables.load(tmp_path / "words")


@pytest.mark.parametrize(
    ("text", "overlaps"),
    [
        ("他说,这份合同已经在去年年底终止了", True),
        ("聽說這份合同已經在去年年初簽好。", True),
        ("早安。你好嗎？", True),
        ("這份合同已經簽好。", False),
        ("他問你好嗎。", False),
    ],
)
def test_reserved_text_is_recognised_in_part_and_in_either_script(text, overlaps):
    from cantosteno.training.chinese.reserved import ReservedText

    assert ReservedText(["這份合同已經在去年年底終止了。", "你好吗？"]).overlaps(text) == overlaps


def test_a_particle_that_others_write_differently_is_not_trained_on():
    from cantosteno.training.chinese.habits import Usage

    usage = Usage(3 * ["他寫得很好。", "他的書很好。"])
    assert usage.is_doubtful("他写的很好。")
    assert not any(map(usage.is_doubtful, ["他寫得很好。", "他寫的書很好。", "他的車很好。"]))


def test_a_run_that_is_behind_the_clock_skips_to_the_end_of_its_schedule(tmp_path, monkeypatch):
    import torch

    from cantosteno.training.common import fitting

    network, taken = torch.nn.Linear(1, 1), []

    def loss_of(batch):
        taken.append(batch)
        return network.weight.sum()

    monkeypatch.setattr(fitting, "monotonic", lambda: 15 * len(taken))
    run = fitting.TrainingRun(tmp_path, print, minutes=1)
    for _ in range(2):  # The second finds the first one's checkpoint, and has nothing to do.
        fitting.fit("paced", network, range(1, 101), loss_of, fitting.adamw(network, 0.1), run)
        assert taken == [1, 25, 50, 75, 100]


def test_weights_are_recovered_though_a_share_of_errors_is_unmarked():
    from cantosteno.correctors.chinese.evidence import Evidence
    from cantosteno.training.chinese.weighing import Choice, fit_weights

    dice, choices = random.Random(0), []
    for _ in range(4000):
        evidence = Evidence(dice.uniform(-6, 2), dice.uniform(0, 8), dice.uniform(0, 4))
        odds = np.exp(np.dot(evidence, [1, 0.5, -0.3]))
        is_marked = dice.random() < 0.75 * odds / (1 + odds)
        choices.append(Choice([evidence], int(is_marked), 0 if is_marked else 0.25))
    assert [*fit_weights(choices).values()] == pytest.approx([1, 0.5, -0.3], abs=0.1)

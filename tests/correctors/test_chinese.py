"""The Chinese correctors, on the real base model.

They are imported inside the tests, since pytest also reads this file where no extra is installed.
"""

import os
import subprocess
from itertools import product

import pytest
from support.live import CANTOSTENO
from support.program import fails

pytestmark = pytest.mark.neural

FAULTY = {
    "被告人否認控最，法官將案件押後在審。": "被告人否認控罪，法官將案件押後再審。",
    "被告人否认控最，法官将案件押后在审。": "被告人否认控罪，法官将案件押后再审。",
    "我 今天 很高 心，買了 iPhone 15。": "我 今天 很高 興，買了 iPhone 15。",
    "他慢慢的走進了法庭。": "他慢慢地走進了法庭。",
}
RIGHT = [
    "佢哋噉樣搭𨋢上去，我諗都幾快啩。",
    "證人禤嘉穎說，她在屋裏看着電綫，不知道那是甚麼。",
    "死者的妻子叫林淑分。",
    "Exhibit P3, 12:30 😀",
    "",
]


@pytest.fixture(scope="module")
def base_model():
    from cantosteno.correctors.chinese.base import find_base_model

    return find_base_model(None)


@pytest.fixture(scope="module")
def chinese(base_model):
    from cantosteno.correctors.chinese.default import ChineseCorrector

    return ChineseCorrector(base_model)


def texts(corrector, lines, terms=()):
    return [correction.text for correction in corrector.correct(list(lines), terms)]


def test_errors_of_sound_and_grammar_in_both_scripts(chinese):
    assert texts(chinese, FAULTY) == list(FAULTY.values())


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("他跑的很快，警員追的很辛苦", "他跑得很快，警員追得很辛苦"),
        ("他跑的很快，警员追的很辛苦", "他跑得很快，警员追得很辛苦"),
        *((right, right) for right in ("我買的很便宜", "他說的很多話", "他说的很多话")),
    ],
)
def test_a_complement_takes_its_own_particle_and_other_uses_stay(chinese, written, right):
    assert texts(chinese, [written]) == [right]


def test_cantonese_names_variants_and_terms_are_left(chinese):
    assert texts(chinese, RIGHT) == RIGHT
    assert texts(chinese, ["被告人否認控最。"], ["控最"]) == ["被告人否認控最。"]


def test_no_part_of_a_long_text_is_missed(chinese):
    faulty, right = next(iter(FAULTY.items()))
    [correction] = chinese.correct(["𨋢" + faulty * 16 + "\r\n" + faulty])
    assert correction.text.count("控罪") == 17
    assert correction.text.endswith("\r\n" + right)
    assert (correction.edits[0].start, correction.edits[0].original) == (7, "最")


def test_the_eight_bit_graphs_agree_with_plain_transformers(chinese, base_model):
    from cantosteno.correctors.chinese.default import ChineseCorrector
    from cantosteno.training.chinese.plain import PlainBert

    plain = ChineseCorrector(base_model, engine=PlainBert)
    for ours, theirs in zip(chinese.correct([*FAULTY]), plain.correct([*FAULTY]), strict=True):
        assert ours.text == theirs.text
        confidences = [edit.confidence for edit in theirs.edits]
        assert [edit.confidence for edit in ours.edits] == pytest.approx(confidences, abs=0.05)


def test_dpl_corr_and_each_of_its_filters(base_model):
    from cantosteno.correctors.chinese.dpl import DplCorr, FrozenBert
    from cantosteno.correctors.chinese.windowed import Filters

    paper, line = DplCorr(FrozenBert(base_model, remembered=None)), "我今天很高心，想請你吃飯。"
    assert texts(paper, [line]) == ["我今天很高興，想請你吃飯。"]
    for filters in Filters(ranking=7000), Filters(confidence=1.0):
        paper.use_filters(filters)
        assert texts(paper, [line]) == [line]

    def alternatives(filters):
        paper.use_filters(filters)
        return {c for _, ranked in paper.propose([line], [], [])[0] for c, _ in ranked}

    meant = paper.confusions.meant_by(paper.vocabulary.columns["心"])[0]
    confusable = {paper.vocabulary.han[column] for column in meant}
    assert alternatives(Filters(confusion_set=True)) <= confusable
    assert not alternatives(Filters()) <= confusable


def test_the_crf_agrees_with_counting_every_labelling():
    import torch

    from cantosteno.correctors.chinese.detector import DETECTORS, Detector, character_tags

    torch.manual_seed(1)
    detector, scores = Detector(DETECTORS["full"], 5, 8), torch.randn(1, 5, 2)
    detector.transitions.data = 2 * torch.randn(2, 2)
    chances = {
        labels: (-detector.loss(scores, torch.tensor([labels]))).exp().item()
        for labels in product((0, 1), repeat=5)
    }
    assert sum(chances.values()) == pytest.approx(1, abs=1e-4)
    assert tuple(detector.labels(scores[0])) == max(chances, key=chances.get)
    first, *others = character_tags("烏魯木齊")
    assert others == [first + 1, first + 1, first + 2]  # B, I, I, E of one part of speech


def test_the_server_corrects_from_a_named_folder(new_court, base_model):
    court = new_court(protocol=None, extra=f'[correction]\nbase_model = "{base_model}"').start()
    faulty, right = next(iter(FAULTY.items()))
    reply = court.api("editor")("POST", "/correct/zh", {"text": faulty})
    assert reply["text"] == right
    assert [(edit["start"], edit["replacement"]) for edit in reply["edits"]] == [
        (6, "罪"),
        (15, "再"),
    ]


def test_a_missing_base_model_says_how_to_get_it(tmp_path):
    assert "hf download" in fails("correct", "--lang", "zh", "--base-model", tmp_path)
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [*CANTOSTENO, "correct", "--lang", "zh"]
    done = subprocess.run(command, env=offline, input="", capture_output=True, encoding="utf-8")
    assert done.stderr.startswith(
        "cantosteno: google-bert/bert-base-chinese could not be downloaded"
    )

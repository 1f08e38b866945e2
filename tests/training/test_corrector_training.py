"""Both correctors' whole training, on a few sentences and a tiny BERT."""

import json
import random

import pytest
from support.corpora import write_corpora

from cantosteno.correctors.korean.corrector import KoreanCorrector
from cantosteno.correctors.loading import Models, load_corrector
from cantosteno.correctors.weights import load_weights
from cantosteno.errors import CantostenoError
from cantosteno.training.chinese.material import read_material
from cantosteno.training.chinese.report import paper_rows
from cantosteno.training.chinese.reserved import ReservedText

pytestmark = pytest.mark.neural

ERRORS = [
    ("我門在法庭。", "我們在法庭。"),
    ("他門在家等。", "他們在家等。"),
    ("我們再家等。", "我們在家等。"),
]
RESERVED = "他們在法庭等我們在家等他。"
READINGS = """我 wǒ ngo5,門 mén mun4,們 men mun4,在 zài zoi6,再 zài zoi3,
法 fǎ faat3,庭 tíng ting4,他 tā taa1,家 jiā gaa1,等 děng dang2"""


@pytest.fixture
def run(tmp_path):
    from cantosteno.training.common.fitting import TrainingRun

    (tmp_path / "work").mkdir()
    return TrainingRun(tmp_path / "work", lambda line: None)


def test_the_chinese_model_learns_its_errors_and_nothing_reserved(tmp_path, run, monkeypatch):
    import transformers

    from cantosteno.training.chinese import adapting, build, prose

    clean, readings = [right for _, right in ERRORS], [row.split() for row in READINGS.split(",")]
    write_corpora(
        tmp_path,
        {
            "chinese/sighan/sighan14_train.trad.tsv": [*ERRORS, (RESERVED, RESERVED)],
            "chinese/sighan/sighan14_test.trad.tsv": [
                ("我門在家。", "我們在家。"),
                (RESERVED, RESERVED),
            ],
            "chinese/sighan/sighan15_test.trad.tsv": [(RESERVED, RESERVED)],
            "chinese/clean/drcd_wikipedia.trad.txt": clean,
            "chinese/clean/taiwan_statutes.trad.txt.xz": clean,
            "chinese/clean/ud_chinese_hk.trad.txt": [RESERVED],
            **{f"chinese/clean/{name}": [*clean, RESERVED] for name in prose.FILES.values()},
            "chinese/jieba_dict.txt": ["法庭 100 n"],
            "chinese/unihan_subset.tsv": [("char", "kMandarin", "kCantonese"), *readings],
            "cantonese/train/wikipedia_yue.txt.xz": clean,
            "base/vocab.txt": [
                "[PAD]",
                "[UNK]",
                "[CLS]",
                "[SEP]",
                "[MASK]",
                "。",
                *(r[0] for r in readings),
            ],
        },
    )
    material = read_material(tmp_path, ReservedText.read(tmp_path))
    assert material["learners"] == ERRORS
    assert prose.Prose.read(tmp_path, ReservedText.read(tmp_path)).training["voa"] == clean

    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=16, num_hidden_layers=2, initializer_range=0.3, **sizes
    )
    transformers.BertForMaskedLM(config).save_pretrained(tmp_path / "base")
    short = adapting.PHASES["real"]._replace(repeats={"learners": 600}, batch_size=200, rate=0.01)
    monkeypatch.setattr(build, "PHASES", {"short": short})
    monkeypatch.setattr(build, "FOCUSED", short._replace(repeats={"learners": 50}, rate=0.001))
    build.build_chinese(tmp_path, tmp_path / "base", tmp_path, run)

    corrector = load_corrector("zh", "default", Models(str(tmp_path / "base"), str(tmp_path)))
    assert [
        c.text for c in corrector.correct([faulty for faulty, _ in ERRORS] + clean)
    ] == 2 * clean
    assert len(dict(paper_rows(tmp_path / "base", tmp_path, ERRORS))) == 5

    # With no training at all, a continued model must say what its ancestor does.
    (later := tmp_path / "later").mkdir()
    build.build_chinese(tmp_path, tmp_path / "base", later, run._replace(effort=0), tmp_path)
    old, new = (load_weights(folder / "adapter.npz") for folder in (tmp_path, later))
    assert old.keys() == new.keys()
    assert all(new[name] == pytest.approx(old[name], abs=0.01) for name in old)
    assert len(dict(paper_rows(tmp_path / "base", later, ERRORS))) == 5
    with pytest.raises(CantostenoError, match="left alone"):
        build.build_chinese(tmp_path, tmp_path / "base", later, run, later)

    # An older model has no words, and no weights for them.
    manifest = json.loads((later / "model.json").read_bytes())
    (later / "model.json").write_text(json.dumps({"format": 1, "filters": manifest["filters"]}))
    (later / "words.npz.xz").unlink()
    older = load_corrector("zh", "default", Models(str(tmp_path / "base"), str(later)))
    assert [c.text for c in older.correct([faulty for faulty, _ in ERRORS])] == clean


def test_a_reserved_passage_is_not_trained_on_in_the_other_script_either(tmp_path):
    reserved, other = "这份合同已经终止。", "这个问题。"
    write_corpora(
        tmp_path,
        {
            "chinese/ecspell/law_train.tsv": [(reserved, reserved), (other, other)],
            "chinese/ecspell/law_test.tsv": [(reserved, reserved)],
            "chinese/clean/drcd_wikipedia.trad.txt": [],
            "chinese/clean/taiwan_statutes.trad.txt.xz": [],
            "chinese/clean/ud_chinese_hk.trad.txt": [],
            "cantonese/train/wikipedia_yue.txt.xz": [],
        },
    )
    material = read_material(tmp_path, ReservedText.read(tmp_path))
    assert material["natives"] == [(other, other)]
    assert material["news"] == [("這個問題。", "這個問題。")]


def test_the_korean_models_learn_spacing_and_spelling(tmp_path, run, monkeypatch):
    from cantosteno.training.korean import build, material, network, spacing

    dice, words = random.Random(0), ["나는", "어제", "영화를", "친구와", "봤는데", "좋았다"]
    clean = [" ".join(dice.choices(words, k=4)) for _ in range(200)]
    files = {f"korean/{name}": clean[:3] for names in material.FILES.values() for name in names}
    lists = ["okt_chat_typos", "krdict_nonstandard", "geullint_misspellings"]
    files |= {f"korean/lists/{name}.tsv": [("남비", "냄비")] for name in lists}
    files["korean/clean/by-sa/krdict_sentences.txt.xz"] = clean
    files["korean/noisy/reviews_unlabelled.txt.xz"] = [
        line.replace("봤", "봣") for line in clean[:12]
    ]
    write_corpora(tmp_path, files)
    monkeypatch.setattr(spacing, "TEACHER", network.SHIPPED._replace(ngram=2, hidden=32, outputs=2))
    monkeypatch.setattr(spacing, "SHIPPED", network.SHIPPED._replace(ngram=2, hidden=32))
    monkeypatch.setattr(spacing, "_BATCH_SIZE", 400)
    build.build_korean(tmp_path, tmp_path, run)
    [correction] = KoreanCorrector(tmp_path, paper=True).correct(["나는어제영화를봣는데"])
    assert correction.text == "나는 어제 영화를 봤는데"

    entries = [("NNG", "*", "영화"), ("NNP", "지명", "가람동")]
    entries += [("NNP", "인명", f"김{a}{b}") for a in "민영철지" for b in "수호희"]
    entries += [("NNP", "인명", "알렉산더")]
    dictionary = tmp_path / "sys.dic"
    dictionary.write_text("".join(f"\0{tag},{kind},T,{word},*" for tag, kind, word in entries))
    longer = [" ".join(dice.choices(words, k=7)) for _ in range(4000)]
    write_corpora(tmp_path, {"korean/clean/by-sa/krdict_dialogue.txt.xz": longer})
    build.build_speller(tmp_path, dictionary, tmp_path, None, run.report)
    [correction] = KoreanCorrector(tmp_path).correct(["나는어제 영하를 칭구와 봤는데"])
    assert correction.text == "나는 어제 영화를 친구와 봤는데"


def test_a_stopped_run_carries_on_from_its_own_checkpoint(run):
    import torch

    from cantosteno.training.common.fitting import adamw, fit

    def train(name, stop_at=None, steps=20):
        torch.manual_seed(0)
        network = torch.nn.Linear(1, 1)

        def loss_of(batch):
            if batch == stop_at:
                raise KeyboardInterrupt
            return network(torch.tensor([float(batch)])).square().sum()

        fit(name, network, range(steps), loss_of, adamw(network, 0.1), run)
        return network.weight.item()

    with pytest.raises(KeyboardInterrupt):
        train("stopped", stop_at=13)
    assert train("stopped", stop_at=5) == train("whole")
    train("tried", steps=10)
    assert train("tried") == train("whole")

"""Builds whole models, small ones, with the package's own material standing in for the corpora."""

import re
import tomllib

import pytest
from support.corpora import write_corpora
from support.program import run

from cantosteno.decoders.context_scorers import NeuralScorer
from cantosteno.decoders.flags.flagger import Assessment
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.style import HouseStyle
from cantosteno.text import han_only, without_speaker
from cantosteno.training import MATERIAL
from cantosteno.training.cantonese.corpus import read_corpus
from cantosteno.training.cantonese.evaluation import (
    EvaluationToken,
    Outcome,
    accuracy,
    line_of,
)
from cantosteno.training.cantonese.flag_quality import flag_quality
from cantosteno.training.cantonese.readings import estimate_readings
from cantosteno.training.cantonese.special_codes import propose_codes
from cantosteno.training.cantonese.vocabulary import WordLists

TEXTS = """
    cantonese/train/commonvoice_yue.txt cantonese/train/tatoeba_yue.txt cantonese/train/ctcpc.txt.xz
    cantonese/train/wikipedia_yue.txt.xz cantonese/train/commonvoice_zh_hk.txt
    cantonese/train/lihkg.txt.xz cantonese/train/openrice.txt chinese/clean/drcd_wikipedia.trad.txt
    chinese/clean/taiwan_statutes.trad.txt.xz cantonese/private/hansard.txt.xz
    cantonese/private/court_earlier_days.txt cantonese/train/commonvoice_yue_later.txt
    cantonese/train/zoengjyutgaai.txt cantonese/train/cantonese_md.txt
    cantonese/train/ntrex_news.txt chinese/clean/voa_news.simp.txt.xz
    chinese/clean/wikipedia_sample.simp.txt.xz chinese/clean/ntrex_news.trad.txt
    chinese/clean/taiwan_meetings.trad.txt.xz chinese/clean/kdconv.simp.txt
"""
SETS = "train/hkcancor.tsv dev/conversation.tsv dev/legco.tsv private/court_later_days.tsv"


def with_jyutping(line):
    tokens = (sound or character for character, sound in zip(line, pronounce(line), strict=True))
    return f"{line}\t{' '.join(tokens)}"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    source = (MATERIAL / "court-civil.txt").read_text("utf-8").splitlines()
    lines = [line for line in map(without_speaker, source) if not re.search("[ -~]", line)]
    files = {name: lines[at::5] for at, name in enumerate(TEXTS.split())}
    files |= {
        f"cantonese/{name}": map(with_jyutping, filter(None, lines[at :: 40 if at else 4]))
        for at, name in enumerate(SETS.split())
    }
    lexicon = {
        "rime_chars.tsv": ["禤\thyun1", "單\tdaan1", "單\tsin6\t5%"],
        "rime_words.tsv": ["無論\tmou4 leon6"],
        "wordshk_words.tsv": ["鎅刀\tgaai3 dou1"],
        "appledaily_freq.tsv.xz": ["砵典乍街\t90000"],
        "rime_essay_cantonese_freq.tsv.xz": ["我地\t900"],
        "hk_streets.txt": ["砵典乍街"],
        "hk_buildings.txt": ["重慶大廈"],
    }
    write_corpora(folder, files)
    write_corpora(folder / "cantonese/lexicon", lexicon)
    return folder


def test_one_command_builds_a_model_that_decodes(data, tmp_path):
    model = tmp_path / "model"
    run("train", "cantonese", data, "-o", model, "--work", tmp_path, "--neural-syllables", "0")
    syllables = "faat gun gok haa ， ngo dei mou man tai 。\nbut din zaa gaai"
    decoded = run("decode", "--model", model, "--domain", "robbery", stdin=syllables)
    assert decoded.split() == ["法官閣下，我哋冇問題。", "砵典乍街"]


@pytest.mark.neural
def test_the_neural_scorer_trains_and_runs_without_torch(data, tmp_path):
    import torch

    from cantosteno.training.cantonese.context.neural import train_network
    from cantosteno.training.common.fitting import TrainingRun

    style = HouseStyle.load()
    vocabulary = WordLists(data / "cantonese/lexicon", style)
    corpus = read_corpus(data, style, vocabulary)
    Readings.save(estimate_readings(corpus, vocabulary.character_readings), tmp_path / "readings")
    readings = Readings.load(tmp_path / "readings")
    network = train_network(corpus, readings, 400_000, TrainingRun(tmp_path, print))
    network.export(tmp_path / "neural.onnx")
    scorer = NeuralScorer(tmp_path / "neural.onnx")

    def best_si(*inputs):
        return scorer.shortlists["si"][scorer.score(inputs).alone[inputs.index("si")].argmax()]

    assert (best_si("。", "dong", "si", "，"), best_si("。", "gung", "si", "，")) == ("時", "司")

    inputs = "。 keoi dong si hai gung si zou je 。".split()
    scores, numbers = scorer.score(inputs), torch.tensor([[scorer.numbers[n]] for n in inputs])
    with torch.no_grad():
        alone, joined = (
            s[:, 0].exp() for s in network(numbers, torch.tensor(scores.likeliest[:, :1]))
        )
    assert 10**scores.alone == pytest.approx(alone.numpy(), abs=0.03)
    assert 10 ** (scores.alone[1:] + scores.changes[:, 0]) == pytest.approx(
        joined.numpy(), abs=0.05
    )


def test_the_papers_tables_are_reproduced(data):
    tables = run("evaluate", "paper", data, "--fast").strip().split("\n\n")
    assert [table[2] for table in tables] == ["1", "2", "3", "4"]
    plain, coded = (float(x) for x in re.findall(r"paper's trigram.*?\| +([\d.]+)", tables[2]))
    assert 50 < plain <= coded


def test_the_material_is_as_large_as_the_docs_say():
    for name in ["court-criminal", "court-civil", "traffic", "assault", "robbery"]:
        assert len(han_only((MATERIAL / f"{name}.txt").read_text("utf-8"))) >= 15_000
    terms = dict(row.split("\t") for row in (MATERIAL / "legal-terms.tsv").open(encoding="utf-8"))
    assert len(terms) >= 1500
    assert all(len(term) == len(reading.split()) for term, reading in terms.items())


def test_accuracy_folds_variants_but_not_different_words():
    assert accuracy([line_of("噉俾佢啦。")], ["咁畀佢喇！"]) == 1
    assert accuracy([line_of("佢喺度冇")], ["佢係度無"]) == 0.5
    assert accuracy([line_of("法官閣下")], ["法官下"]) == 0.75


def outcome(syllable, answer, chosen, **seen):
    return Outcome(EvaluationToken(syllable, answer), chosen, Assessment(**seen))


def test_codes_go_to_errors_that_recur_or_reverse_evidence_before_a_topic_word():
    passage = [outcome("ngo", "我", "我")] * 1500
    topic = [outcome("syun", "船", "旋")] * 8
    recurring = [outcome("si", "事", "時"), *passage] * 4
    reversing = [outcome("maai", "賣", "買"), *passage] * 2
    proposals = propose_codes(topic + recurring + reversing)
    assert [proposal.character for proposal in proposals] == ["事", "賣", "船"]


def test_proposed_codes_are_printed_as_a_theory_takes_them(tmp_path):
    (tmp_path / "day.txt").write_text("問：你想賣定買？\n答：我想賣。\n問：點解想賣？", "utf-8")
    proposed = tomllib.loads(run("train", "special-codes", tmp_path / "day.txt"))
    assert proposed["special_codes"]["*"]["maai"] in "買賣"


def test_flag_quality_counts_what_an_editor_would_find():
    right = [outcome("si", "時", "時", confidence=0.99, juncture=1.0)] * 95
    wrong = [
        outcome("si", "事", "時", confidence=0.4, flags=("doubt",), alternatives=("時", "事")),
        outcome("si", "事", "時", confidence=0.6, juncture=-1.0),
        *[outcome("si", "事", "時", confidence=1.0)] * 3,
    ]
    assert flag_quality(right + wrong)[:5] == (0.01, 0.2, 0.4, 0.2, 0.2)


def test_briefs_are_proposed_by_the_rule_and_writing_is_measured(tmp_path):
    (tmp_path / "day.txt").write_text("問：水警輪喺邊？\n答：水警輪走咗。\n問：水警輪？", "utf-8")
    proposed = tomllib.loads(run("train", "briefs", tmp_path / "day.txt", "--count", "1"))
    assert proposed == {"briefs": {"SOEFRS": "水警輪 seoi2 ging2 leon4"}}

    (tmp_path / "set.tsv").write_text(with_jyutping("法官閣下。"), "utf-8")
    table = run("evaluate", "writing", tmp_path / "set.tsv")
    assert re.findall(r"(\d+)\.00", table) == ["100", "100", "0", "0", "25", "100", "0", "0"]

    (tmp_path / "talk.txt").write_text("\ufeff問：法官閣下，可以？\r\n答：唔係我哋。", "utf-8")
    table = run("evaluate", "writing", tmp_path / "talk.txt")
    # Ten characters: 15 strokes by sound, and else 問, 法官閣下，, 可以, ？答, 唔係, 我哋 and 。
    assert re.findall(r"speakers.*?(\d+)\.00", table) == ["150", "70"]

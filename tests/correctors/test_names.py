"""The Chinese and Cantonese correctors leave names and places, with no list of terms."""

import random
from math import inf

import pytest
from support.correctors import Meddler, corrected
from support.program import fails, run

from cantosteno.correctors.cantonese import CantoneseCorrector
from cantosteno.correctors.names.lists import LISTS
from cantosteno.correctors.names.recogniser import NameRecogniser
from cantosteno.correctors.scripts import to_simplified
from cantosteno.errors import CantostenoError
from cantosteno.training.names.report import named_sentences, names_report

SPEECH = [
    "我嗰日放工之後喺嗰度等咗佢大約半個鐘頭。",
    "跟住佢就同我講，個銀包唔見咗。",
    "我打電話畀佢，叫人去屋企睇下。",
    "當時你有冇見到佢行入間房？",
]


@pytest.fixture(scope="module")
def cantonese():
    return CantoneseCorrector()


@pytest.mark.parametrize("in_script", [str, to_simplified])
@pytest.mark.parametrize(
    ("change", "text"),
    [
        ("分芬", "死者的妻子叫林淑分"),
        ("佳家", "警方其後拘捕了黃佳明和另一名男子"),
        ("利力", "證人歐陽志利表示當時不在場"),
        ("練連", "我不認識練先生"),
        ("釗超", "我見到阿釗行入間房"),
        ("暉灰", "跟住暉仔就打電話畀我"),
        ("麥默", "老麥說他不知道"),
        ("芙夫", "被告約翰·史密芙否認控罪"),
        ("璉連", "佢住喺箕璉坊"),
        ("塘堂", "架車停咗喺禾塘壆村附近"),
        ("昇星", "佢住喺翠昇苑三座"),
        ("漵敘", "他出生於湖南省漵浦縣"),
    ],
)
def test_a_name_is_left_however_sure_the_model_is(change, text, in_script):
    meddler, text = Meddler(in_script(change)), in_script(text)
    [correction] = meddler.correct([text])
    assert (correction.text, correction.unapplied) == (text, [])
    meddler.least_name_odds = inf
    assert corrected(meddler, text) != text


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ("心興", "我今天很高心"),
        ("發法", "我們沒有別的方發"),
        ("和何", "他沒有任和理由"),
        ("術述", "證人的陳術前後不一"),
        ("最罪", "林淑芬否認控最"),
        ("到道", "我不知到他住在彌敦道"),
        ("巷港", "他上個月才來香巷"),
    ],
)
def test_words_that_only_look_like_names_or_stand_near_one_are_corrected(change, text):
    assert corrected(Meddler(change), text) == text.replace(*change)


def test_a_name_that_is_plain_in_one_place_is_left_in_the_others():
    meddler, unclear = Meddler("佳家"), "我們都知道國佳不會同意"
    assert corrected(meddler, unclear) != unclear
    texts = [unclear, "證人陳國佳先生出庭作供。"]
    assert [correction.text for correction in meddler.correct(texts)] == texts


def test_few_made_up_names_are_changed(cantonese):
    changed, unguarded = names_report(cantonese, named_sentences(SPEECH, 30, {}, {}))["all"]
    assert changed <= 0.01
    assert unguarded > 0.05


def test_any_text_can_be_weighed(cantonese):
    dice, meddler = random.Random(0), Meddler("分芬 𨋢車")
    meddler.names = cantonese.names
    for _ in range(200):
        text = "".join(dice.choices("林淑分分𨋢阿·「」a3。…😀\ud800这\n", k=dice.randint(1, 25)))
        assert len(corrected(meddler, text)) == len(text)


def test_the_command_measures_real_names_and_says_what_it_lacks(tmp_path):
    (speech := tmp_path / "speech.txt").write_text("\n".join(SPEECH), "utf-8")
    (places := tmp_path / "places.txt").write_text("箕璉坊\n", "utf-8")
    command = "evaluate", "names", "--lang", "yue", "--count", "3"
    assert "| places.txt " in run(*command, speech, "--places", places)
    assert "no sentence has a pronoun" in fails(*command, places)


@pytest.mark.neural
def test_training_builds_a_recogniser_that_tells_a_name_from_a_slip(tmp_path):
    from support.corpora import write_corpora

    from cantosteno.training.names import build, examples

    articles = [
        "陳志明係香港演員。",
        "李淑芬係香港歌手。",
        "約翰·史密夫係作家。",
        "荔枝莊係香港一條村。",
    ]
    slips = [("我今天很高心", "我今天很高興")]
    write_corpora(
        tmp_path,
        {f"cantonese/train/{name}": SPEECH for name in examples._SPEECH}
        | {f"chinese/clean/{name}": SPEECH for name in examples._WRITING}
        | {f"chinese/{name}": slips for name in examples._SLIPS}
        | {
            "cantonese/train/wikipedia_yue.txt.xz": [f"{article}\n" for article in articles],
            "cantonese/lexicon/hk_streets.txt": ["沙田 黃泥涌道"],
            "cantonese/lexicon/hk_buildings.txt": ["加達樓第二座"],
        },
    )
    with pytest.raises(CantostenoError, match="too few examples"):
        build.build_names(tmp_path, tmp_path, 0, lambda line: None)
    assert not (tmp_path / LISTS).exists()
    build.build_names(tmp_path, tmp_path, 0.015, lambda line: None)
    meddler = Meddler("分芬 心興")
    meddler.names = NameRecogniser(folder=tmp_path)
    assert meddler.names.lists.places >= {"黄泥涌道", "黄泥涌", "加达楼", "荔枝庄"}
    assert corrected(meddler, "證人陳志分話，我今天很高心") == "證人陳志分話，我今天很高興"

import random
import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.program import fails, run

from cantosteno.assets import asset
from cantosteno.correctors.edits import SuggestedEdit
from cantosteno.correctors.korean.corrector import KoreanCorrector
from cantosteno.correctors.korean.lexicon import CASUAL, ENDING, NOUN, Lexicon, save_lexicon
from cantosteno.correctors.korean.numbers import alters_a_number
from cantosteno.correctors.korean.spelling import familiar
from cantosteno.correctors.korean.spelling.familiar import narrowed, without_familiar_mistakes
from cantosteno.correctors.korean.spelling.keyboard import keys_of, syllables_of
from cantosteno.correctors.korean.spelling.sounds import said
from cantosteno.training.korean.measuring.synthetic import name_rows, slip_rows
from cantosteno.training.korean.measuring.typist import SLIPS, mistyped

RIGHT = [
    "저는 그날 저녁에 친구를 만나러 나갔습니다.",
    "경찰이 도착했을 때에는 아무도 없었습니다.",
    "자동차가 갑자기 골목에서 튀어나왔어요.",
    "우리는 계약서를 꼼꼼하게 읽어 보았다.",
    "내일 아침에 병원에 가야 할 것 같아요.",
]


@pytest.fixture(scope="module")
def korean():
    return KoreanCorrector()


def corrected(corrector, text):
    return corrector.correct([text])[0].text


@pytest.mark.parametrize(
    ("line", "typed", "meant"),
    [
        ("증인은 {}에 갔습니다", "학굥", "학교"),
        ("피고인이 {}에서 기다렸다", "주차쟝", "주차장"),
        ("그러면 {}", "안되요", "안 돼요"),
        ("저는 아무것도 보지 {}.", "못했습니디", "못했습니다"),  # a neighbouring key
        ("경찰이 현장에 {}.", "도차했습니다", "도착했습니다"),  # a dropped key
        ("그 사람은 {} 말을 했어요.", "이샇안", "이상한"),  # swapped keys
        ("어제는 {} 아파서 못 갔어요.", "머리ㅏㄱ", "머리가"),  # letters left alone
        ("지금은 돈이 {}.", "ㅇ벗어요", "없어요"),
        ("그 사람이 {} 소리를 질렀어요.", "갑짜기", "갑자기"),  # Shift
        ("점심을 벌써 {}.", "머거써요", "먹었어요"),  # as it is said
        ("그 사람 말을 {} 수 없었어요.", "미들", "믿을"),
        ("새 {} 샀어요.", "콤퓨터를", "컴퓨터를"),  # loanwords
        ("생일 {} 먹었다.", "케익을", "케이크를"),
        ("어제{}만났어요", "칭구를", " 친구를 "),  # with no spaces
        ("이 {} 복사합니다.", "객체을", "객체를"),  # a particle's form
        ("결과를 {} 저장합니다.", "파일으로", "파일로"),
        ("{} 전달합니다.", "`props`을", "`props`를"),
        ("여기서 {} 짝수입니다.", "6는", "6은"),
        ("마지막 장면이 {}", "압권이였다", "압권이었다"),
        ("목록이 {}.", "업데이트 됩니다", "업데이트됩니다"),
        ("값은 {}.", "props 입니다", "props입니다"),
        ("강아지가 너무 {}", "귀여워용", "귀여워요"),  # chat
        ("내용도 {} 아쉽다", "없다는게", "없다는 게"),
        ("그 사람은 오지 {} 전화만 했다", "안고", "않고"),
    ],
)
def test_each_kind_of_slip_is_undone(korean, line, typed, meant):
    assert corrected(korean, line.format(typed)) == line.format(meant)
    assert corrected(korean, line.format(meant)) == line.format(meant)


def test_random_syllables_are_not_searched(korean):
    dice = random.Random(0)
    noise = "".join(chr(dice.randint(ord("가"), ord("힣"))) for _ in range(2000))
    [correction] = korean.correct([noise], order=["words"])
    assert correction.text[10:-10] in noise


def test_repeated_text_is_not_searched(korean):
    [correction] = korean.correct(["학굥에 " * 500], order=["words"])
    assert correction.text.count("학굥에") > 490


def test_a_word_that_a_users_rule_wrote_is_not_respelt(tmp_path):
    (tmp_path / "corpus.tsv").write_text("그는 뽀룽이를 보았다\t그는 뽀롱이를 보았다\n" * 5)
    run("train", "korean", tmp_path / "corpus.tsv", "-o", tmp_path / "model")
    own = KoreanCorrector(tmp_path / "model")
    assert corrected(own, "그는 뽀룽이를 봣다") == "그는 뽀롱이를 봤다"


def test_a_misspelt_word_is_one_edit_and_is_not_cut(korean):
    [correction] = korean.correct(["피고인이 주차쟝에서 기다렸다"])
    assert [(e.start, e.original, e.replacement) for e in correction.edits] == [(7, "쟝", "장")]


@pytest.mark.parametrize(
    "line",
    [
        "피해자 이바다솔 씨가 진술했다",
        "남궁하늬는 그 자리에 없었습니다.",
        "나는 그 돈을 곽도휘에게 주었다.",
        "응우옌 씨는 베트남에서 왔습니다.",
        "우리는 가평군 설악면 묵안리에 살았어요.",
        "ㄱ씨는 혐의를 부인했다.",
        "정말 재밌다ㅋㅋㅋ 또 보고 싶어요ㅠㅠ",
        "이건 우리 집 고양이예요.",
        "그것은 고양이였다.",
        "백 씨가 천 씨에게 오 씨를 소개했다",
        "저는 렁 씨와 강하구 씨를 압니다",
        "오지은 학생을 만났다",
        "부산 사하구 하단동",
        "아이를 지우는 것보다 낳은 것을 후회합니다",
        "그 여자는 차라리 낳겠다고 했습니다",
        "편지 안을 보았다",
        "바지 안은 비어 있었다",
        "저는 잘 못했습니다",
        "자백의 임의성을 다툽니다",
        "27일께 만났다",
        "압수된 증 제1호를 몰수한다",
        "사건 번호는 2023고단1234이고 차량 번호는 34나5678입니다",
        "좋은 생각 하세요.",
        "위 각 죄는 형법 제37조 전단의 경합범 관계에 있다",
    ],
)
def test_names_and_other_right_text_stand(korean, line):
    assert corrected(korean, line) == line


def test_a_name_stays_whole_while_the_line_is_spaced(korean):
    assert corrected(korean, "이바다솔 씨는 갈수없었다") == "이바다솔 씨는 갈 수 없었다"
    spaced = "피고인 박새롬이 피해자 남궁민수를 때렸다"
    assert corrected(korean, spaced.replace(" ", "")) == spaced


@pytest.mark.parametrize(
    ("typed", "meant", "is_numeric"),
    [
        ("삼", "산", True),
        ("오심 원", "오십 원", True),
        ("새 명이", "세 명이", True),
        ("열두 시", "열도 시", True),
        ("3맘 원", "3만 원", True),
        ("3명이", "3면이", True),
        ("오십붕 동안", "오십분 동안", True),
        ("이 십 명", "이십 명", True),
        ("삼십오 명", "삼십 오 명", True),
        ("3만 원", "3 만 원", True),
        ("1가2", "12", True),
        ("세명", "세 명", False),
        ("3만5천 원", "3만 5천 원", False),
        ("3시애", "3시에", False),
        ("사껀이", "사건이", False),
        ("하지먼", "하지만", False),
    ],
)
def test_what_alters_a_number(typed, meant, is_numeric):
    edit = narrowed(SuggestedEdit(0, len(typed), typed, meant, [], 1))
    assert alters_a_number(typed, [edit]) == [is_numeric]


def test_an_edit_to_a_number_is_listed_and_not_applied(korean):
    text = unicodedata.normalize("NFD", "첫 줄\n그때아이는 여덜 살이었습니다.")
    [correction] = korean.correct([text])
    assert correction.text == "첫 줄\n그때 아이는 여덜 살이었습니다."
    [edit] = correction.unapplied
    assert unicodedata.normalize("NFC", text[edit.start : edit.end]) == "덜"
    assert edit.replacement == "덟"


@given(st.lists(st.sampled_from([*"12 .,가만명", "오십", "원을", "봣다", "ㅏ"])).map("".join))
def test_digits_are_never_joined_or_split(korean, text):
    numbers = re.compile(r"\d+(?:[.,]\d+)*")
    [correction] = korean.correct([text])
    assert numbers.findall(correction.text) == numbers.findall(text)
    assert all(text[e.start : e.end] == e.original for e in correction.unapplied)


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("사과 3 개와 배 5개를 샀다.", "사과 3개와 배 5개를 샀다."),
        ("사과 3 개와 배 5 개와 감 2개를 샀다.", "사과 3 개와 배 5 개와 감 2 개를 샀다."),
        ("사과 3 개를 샀다.", "사과 3 개를 샀다."),
        ("사과3개와배5개를샀다.", "사과 3개와 배 5개를 샀다."),
        ("3만 원을 주고 5만원을 받았다.", "3만 원을 주고 5만 원을 받았다."),
    ],
)
def test_numbers_and_units_are_spaced_one_way_in_a_line(korean, typed, right):
    assert corrected(korean, typed) == right


@given(st.text(st.characters(min_codepoint=ord("가"), max_codepoint=ord("힣")), min_size=1))
def test_a_texts_keys_write_that_text(text):
    assert syllables_of(keys_of(text)) == text


@pytest.mark.parametrize(
    ("written", "spoken"),
    [("ㄱㅇ", " ㄱ"), ("ㄱㅁ", "ㅇㅁ"), ("ㄴㄹ", "ㄹㄹ"), ("ㄶㄷ", "ㄴㅌ"), ("ㅄㅇ", "ㅂㅆ")],
)
def test_the_rules_of_pronunciation(written, spoken):
    assert said(*written, before_i=False) == tuple(spoken)


def test_every_familiar_mistake_has_usable_patterns_and_its_correction_stands():
    table = Path(familiar.__file__).with_name("familiar-mistakes.tsv")
    rows = [row.split("\t") for row in table.read_text().splitlines() if "\t" in row]
    for written, right, *contexts in rows:
        result = without_familiar_mistakes(written.split("|")[0].replace("_", " "))
        if contexts in ([], ["{start}"]):
            assert result == right.replace("_", " ") == without_familiar_mistakes(result)


def test_no_familiar_mistake_is_found_inside_a_right_word():
    line = "차렷을 방역활동 네트웍스 물밀듯 그럴듯한"
    assert without_familiar_mistakes(line) == line


def test_the_lexicon_knows_a_noun_with_an_ending(tmp_path):
    save_lexicon({"학교": NOUN | 2, "봤음": CASUAL, ENDING + "에서": NOUN}, tmp_path / "words.npz")
    facts = Lexicon(tmp_path / "words.npz").facts
    assert [facts(word) for word in ("학교", "학교에서", "봤음", "학교에사")] == [
        (2, False, 2),
        (0, False, 2),
        (0, True, 0),
        (0, False, 0),
    ]


def test_the_typist_changes_one_word_for_each_slip():
    dice = random.Random(0)
    for line in RIGHT:
        for kind in SLIPS:
            words = zip(mistyped(line, [kind], dice).split(), line.split(), strict=True)
            assert sum(typed != right for typed, right in words) <= 1
    assert {mistyped("먹어", ["spelt by ear"], dice), mistyped("Go!", [*SLIPS], dice)} == {
        "머거",
        "Go!",
    }


def test_most_made_up_slips_are_undone_and_made_up_names_stand(korean):
    assert dict(slip_rows(korean, 6 * RIGHT))["any 1"][1] > 0.6
    assert dict(name_rows(korean, 400))["all names"][0] <= 0.01


def test_evaluate_measures_slips_and_names(tmp_path):
    (tmp_path / "set.tsv").write_text("".join(f"{line}\t{line}\n" for line in RIGHT))
    table = run("evaluate", "korean", tmp_path / "set.tsv", "--slips", "--names", "20")
    assert {"dropped key", "any 3", "all names"} < set(re.findall(r"\| (\w[\w ]*\w) +\|", table))
    assert "name a file" in fails("evaluate", "korean")


def test_the_models_fit_their_budget():
    assert sum(file.stat().st_size for file in asset("korean").iterdir()) <= 18_000_000

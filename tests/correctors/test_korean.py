import json
import re
import unicodedata
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.program import fails, run

from cantosteno.correctors.edits import applied
from cantosteno.correctors.korean.corrector import KoreanCorrector
from cantosteno.correctors.korean.hangul import symbols_of
from cantosteno.correctors.korean.markov import MarkovSpacer, count_spacing
from cantosteno.correctors.korean.rules import SpellingRule, SyllableRules, WordRules
from cantosteno.correctors.korean.spelling.familiar import without_familiar_mistakes
from cantosteno.training.korean.measuring.report import accuracy, outcomes
from cantosteno.training.korean.misspelling import as_spaced
from cantosteno.training.korean.rules import learn_rules
from cantosteno.training.korean.slips import meant_by

PIECES = [
    "할수",
    "있다",
    "봣어",
    "되요",
    "것 입니다",
    "React",
    "3.5",
    "😀",
    "ㅋㅋ",
    "학굥에",
    "ㅇ벗어",
    "3 개",
    "5명",
    " ",
    "  ",
    "\t",
    "\n",
    "\r\n",
    ".",
    "é",
    "法",
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


@pytest.fixture(scope="module")
def korean():
    return KoreanCorrector()


def corrected(corrector, text, terms=()):
    return corrector.correct([text], terms)[0].text


def by(rules, line):
    return applied(line, rules.edits([line])[0])


@pytest.mark.parametrize(
    ("faulty", "right"),
    [
        ("오늘은날씨가좋아서공원에갔다", "오늘은 날씨가 좋아서 공원에 갔다"),
        ("증인은 법정에 나올수 없었던 것 입니다.", "증인은 법정에 나올 수 없었던 것입니다."),
        ("여기에 주차하면 안되요", "여기에 주차하면 안 돼요"),
        ("어제 봣는데 정말 재밋엇다", "어제 봤는데 정말 재밌었다"),
        ("회의는오후3시에시작합니다.", "회의는 오후 3시에 시작합니다."),
    ],
)
def test_spacing_and_spelling(korean, faulty, right):
    assert corrected(korean, faulty) == right
    assert corrected(korean, right) == right


def test_either_spacing_of_an_auxiliary_verb_stands(korean):
    for line in "이 서류를 한번 읽어주세요.", "이 서류를 한번 읽어 주세요.":
        assert corrected(korean, line) == line


def test_phases_are_given_in_order_and_their_edits_are_merged(korean):
    [correction] = korean.correct(["이러면 안되요"])
    assert correction.phases == {
        "spacing": "이러면 안 되요",
        "syllables": "이러면 안 돼요",
        "words": "이러면 안 돼요",
    }
    assert [(edit.original, edit.replacement) for edit in correction.edits] == [("되", " 돼")]


@pytest.mark.parametrize(
    "kept", ["https://예시.kr/할수있다봣어", "#할수있다봣어", "`할수있다 봣어`", "New York Times"]
)
def test_addresses_and_latin_text_pass(korean, kept):
    assert corrected(korean, f"볼수있다 {kept} 입니다").startswith(f"볼 수 있다 {kept}")


def test_text_between_two_code_spans_is_corrected(korean):
    assert corrected(korean, "`a`를 쓸수있고 `b`도 된다") == "`a`를 쓸 수 있고 `b`도 된다"


def test_a_corpus_with_no_korean_is_refused(tmp_path):
    (tmp_path / "corpus.tsv").write_text("a\tb\n")
    assert "no Korean" in fails("train", "korean", tmp_path / "corpus.tsv", "-o", tmp_path)


def test_the_users_terms_pass_composed_or_not(korean):
    for term in "할수있다봣어", unicodedata.normalize("NFD", "할수있다봣어"):
        assert (
            corrected(korean, "제목은 할수있다봣어 라고 쓸수있다", [term]).count("할수있다봣어")
            == 1
        )


@given(texts)
def test_only_hangul_and_spaces_ever_change(korean, text):
    text = unicodedata.normalize("NFC", text)
    [correction] = korean.correct([text])
    assert applied(text, correction.edits) == correction.text
    assert "".join(correction.phases["spacing"].split()) == "".join(text.split())
    others = re.compile(r"[^가-힣ㄱ-ㅣ\s]|[\t\r\n]")
    assert others.findall(correction.text) == others.findall(text)


@given(st.lists(st.sampled_from(PIECES[:-2]), max_size=25).map("".join))
def test_decomposed_hangul_gives_the_same_with_its_own_offsets(korean, text):
    decomposed = unicodedata.normalize("NFD", text)
    composed, other = korean.correct([text, decomposed])
    assert other.text == composed.text
    assert unicodedata.normalize("NFC", applied(decomposed, other.edits)) == composed.text
    assert all(decomposed[edit.start : edit.end] == edit.original for edit in other.edits)


@given(st.lists(texts, max_size=6))
def test_a_line_is_corrected_alike_whatever_comes_with_it(korean, lines):
    assert [c.text for c in korean.correct(lines)] == [corrected(korean, line) for line in lines]


def test_a_long_line_is_read_in_pieces_without_a_seam(korean):
    assert corrected(korean, "나는학교에간다." * 2500) == " ".join(["나는 학교에 간다."] * 2500)


def test_the_papers_model_ignores_typed_spaces_and_finds_its_likeliest_line(tmp_path):
    paper = KoreanCorrector(paper=True)
    assert (
        corrected(paper, "나 는학교에간 다")
        == corrected(paper, "나는학교에간다")
        == "나는 학교에 간다"
    )

    count_spacing(["가나 다가", "가 나다 라", "다 가나라"], tmp_path / "model.npz")
    spacer, symbols = MarkovSpacer(tmp_path / "model.npz"), symbols_of("가나다라가")[:, None]
    steps = spacer.steps(symbols)[:, 0]
    paths = [(1, *tags) for tags in product((0, 1), repeat=4)]
    best = max(paths, key=lambda tags: sum(steps[n, tags[n], tags[n + 1]] for n in range(4)))
    assert (spacer.odds(symbols, np.zeros((5, 1)))[:-1, 0] > 0).tolist() == list(
        map(bool, best[1:])
    )


def test_the_rule_with_the_most_context_decides():
    rules = SyllableRules(
        [
            SpellingRule("", "가", "", "까", 0.8),
            SpellingRule("나", "가", " ", "가", 0.9),
            SpellingRule("", "가", "다라마", "", 0.9),
        ]
    )
    assert by(rules, "가 나가. 나가나 가다라마") == "까 나가. 나까나 다라마"
    words = WordRules(
        [SpellingRule("", "넘", "", "너무", 0.8), SpellingRule("그", "넘", " ", "놈", 0.9)]
    )
    assert by(words, "그 넘 넘다 그 넘!") == "그 너무 넘다 그 놈!"


def test_rules_insert_delete_and_replace_with_as_little_context_as_is_safe():
    pairs = 4 * [
        ("낼 보자", "내일 보자"),
        ("돈을 낼 사람", "돈을 낼 사람"),
        ("좋아아아 정말", "좋아 정말"),
        ("감사다", "감사합니다"),
        ("아아 그렇다", "아아 그렇다"),
    ]
    syllables = SyllableRules(learn_rules(pairs)[0])
    assert [by(syllables, spaced) for spaced, _ in pairs] == [right for _, right in pairs]
    assert by(syllables, "그럼 낼 보고 세금을 낼 사정") == "그럼 내일 보고 세금을 낼 사정"


def test_word_rules_take_what_three_syllables_cannot_tell_apart():
    pairs = 5 * [("가나다라마 배", "가나다라마 베"), ("바나다라마 배", "바나다라마 배")]
    syllables, words = learn_rules(pairs)
    assert not syllables
    assert [by(WordRules(words), spaced) for spaced, _ in pairs] == [right for _, right in pairs]


def test_slips_of_sound_and_habit():
    assert {("먹어", True), ("너거", False)} <= set(meant_by("머거"))
    assert (
        without_familiar_mistakes("됬다 되서 왠만한 없슴 할께요 친구요")
        == "됐다 돼서 웬만한 없음 할게요 친구요"
    )


def test_a_pair_gives_its_triple():
    assert as_spaced("낼보 자친구야", "내일 보자 친구야")[0] == "낼 보자 친구야"


def test_the_papers_five_outcomes():
    pairs = [("가 나 다 라 마", "카 나 타 파 마")]
    assert outcomes(["카 나 다 하 바"], pairs) == [0.2] * 5
    assert accuracy(["카, 나 다 하 바"], pairs) == (0.4, 0)


def test_a_user_trains_on_triples_and_pairs_and_gets_table_1(tmp_path):
    corpus, model = tmp_path / "corpus.tsv", tmp_path / "model"
    rows = ["쌤내일봐요\t\t쌤\xa0내일\u3000봐요\t선생님 내일 봐요", "쌤고마워요\t선생님 고마워요"]
    corpus.write_text(unicodedata.normalize("NFD", "\ufeff" + "\r\n\r\n".join(3 * rows)))
    run("train", "korean", corpus, "-o", model)
    reply = run(
        "correct", "--lang", "ko", "--model", model, "--json", "--phases", stdin="쌤 어제 봣어요"
    )
    assert json.loads(reply)["phases"]["words"] == "선생님 어제 봤어요"

    table = run("evaluate", "korean", corpus, "--model", model, "--method", "paper")
    cells = [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.strip().splitlines()]
    assert cells[0][1:] == ["ic", "cc", "ii", "ii*", "ci", "words", "sentences"]
    sentences = {row[0]: row[-1] for row in cells[2:]}
    assert len(sentences) == 16
    assert (sentences["raw"], sentences["p"], sentences["psw"]) == ("0.00", "0.00", "100.00")

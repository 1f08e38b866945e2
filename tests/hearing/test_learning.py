"""What a hearing learns from its names and its corrections."""

import pytest
from support.desk import strokes_for

from cantosteno.decoders.lines import LineDecoder
from cantosteno.decoders.papers.study import study
from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.configuring import ChangeParticulars
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.restricting import SealPassage
from cantosteno.hearing.core import Batch, Received
from cantosteno.hearing.learning.offers import corrected_word
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.case.lists import Appearance, ListedWitness
from cantosteno.text import fold_variants
from cantosteno.training.cantonese.evaluation import line_of

NAME = "禤煒晞"  # No training text has it.
SECOND_OF_TWO, FIRST_OF_TWO, NAME_OF_3 = "{#T-D}", "{#S-D}", "{#P-Z}"


def corrected(desk, before, right):
    desk.write(before + right)
    assert not desk.text.endswith(right)
    return desk.edit(desk.last(len(right)), right)


def test_a_name_given_beforehand_comes_out_right_and_unflagged(new_desk):
    desk = new_desk(names=(NAME,)).write(f"控方傳召{NAME}上庭。")
    assert [token.flags for token in desk.tokens(NAME)] == [(), (), ()]


@pytest.mark.parametrize(
    "lists",
    [
        {"witnesses": (ListedWitness(NAME, "PW1"),)},
        {"appearances": (Appearance("控方", f"{NAME}資深大律師"),)},
    ],
    ids=["witness", "appearance"],
)
def test_a_name_on_the_cases_lists_is_taught_like_any_other(new_desk, lists):
    speech = f"禤先生，即係{NAME}"
    for desk in new_desk(**lists), new_desk().do(ChangeParticulars(lists)):
        assert desk.write(speech).text == speech


def test_a_name_gives_its_surname_to_titles(new_desk):
    assert new_desk(names=(NAME,)).write("禤先生，你姓禤？").text == "禤先生，你姓禤？"


@pytest.mark.parametrize("entry", ["禤 煒晞", "禤\u3000煒\u3000晞 HUEN", "禤煒晞（又名肥晞）"])
def test_a_name_gives_its_forms_as_a_charge_sheet_writes_it(new_desk, entry):
    assert new_desk(names=(entry,)).write(f"禤先生，即係{NAME}").text == f"禤先生，即係{NAME}"


def test_a_short_name_does_not_take_over_a_common_word_and_the_place_is_flagged(new_desk):
    desk = new_desk(names=("余果", "禤晞")).write("{KWRAOU/TKPWRO}你唔記得，可以問禤晞。")
    assert desk.text == "如果你唔記得，可以問禤晞。"
    (word,) = desk.tokens("如")
    assert ("name" in word.flags, word.alternatives[1]) == (True, "余")


def test_names_that_sound_alike_are_flagged(new_desk):
    desk = new_desk(names=("陳美玲", "陳美鈴")).write("我見到陳美玲。")
    last = desk.last(2)[0]
    assert "doubt" in last.flags
    assert set(last.alternatives[:2]) == {"玲", "鈴"}


def test_a_name_corrected_once_is_right_from_then_on(desk):
    corrected(desk, "我叫", NAME)
    for before, after in [("", "話"), ("同", "一齊去"), ("請問", "喺邊度"), ("。", "。")]:
        assert NAME in desk.write(f"答：{before}{NAME}{after}").text.splitlines()[-1]


def test_correcting_one_character_of_a_name_teaches_the_name(desk):
    desk.write("我叫陳志明。")
    desk.edit(desk.tokens("明"), "銘")
    assert desk.write("答：我唔識陳志明。").text.endswith("我唔識陳志銘。")


def test_a_correction_applies_on_the_next_stroke(desk):
    corrected(desk, "佢用咗", "鎅刀")
    assert desk.write("，嗰把鎅刀").text.endswith("嗰把鎅刀")


def test_a_correction_leaves_other_uses_of_the_sound_alone(desk):
    corrected(desk, "我叫", NAME)
    assert desk.write("答：我希望去睇戲，因為天氣好。").text.endswith("我希望去睇戲，因為天氣好。")


def test_a_case_settles_into_its_own_words(new_desk):
    def doubt_of_member(desk):
        token = desk.write("答：呢個議員").last(2)[0]
        return 1 - token.confidence if token.text == "議" else 1

    sitting = new_desk().write("問：立法會議員梁議員，各位議員。\n" * 5)
    assert doubt_of_member(new_desk()) > doubt_of_member(new_desk(sitting.events)) < 0.5


def test_one_hearing_teaches_no_other(new_desk):
    fresh = new_desk().write(f"我叫{NAME}").text
    corrected(new_desk(names=(NAME[::-1],)), "我叫", NAME)
    assert new_desk().write(f"我叫{NAME}").text == fresh


def test_a_restart_forgets_nothing(new_desk):
    past = corrected(new_desk(), "我叫", NAME).events
    assert new_desk(past).write(f"答：{NAME}").text.endswith(f"答：{NAME}")


def test_the_papers_spelling_gives_way_to_a_persons(new_desk, model):
    """The papers are learned last, both when they are given and after a restart."""
    papers = study(["證人禤偉希供稱，禤偉希在場。"], model)
    assert "禤偉希" in [each.text for each in papers.findings]
    for desk in new_desk(names=(NAME,)), new_desk(corrected(new_desk(), "我叫", NAME).events):
        desk.hearing.lessons.papers.use_at_once(papers)
        assert desk.write(f"答：{NAME}").text.endswith(f"答：{NAME}")


def test_the_latest_correction_stands_after_a_restart_too(new_desk):
    desk = new_desk(names=("陳志明",)).write("我識陳志明。我見過陳志明。")
    earlier, later = (token for token in desk.transcript if token.text == "明")
    desk.edit([later], "鳴").edit([earlier], "銘").write("問：係咪？")
    for each in new_desk(desk.stop().events, names=("陳志明",)), desk:
        assert each.write("答：陳志明").text.endswith("答：陳志銘")


def test_undoing_the_text_unteaches_it(desk):
    corrected(desk, "我叫", NAME).write("{*/*/*}")
    assert NAME not in desk.write(NAME).text


def test_the_writer_spells_a_name_by_words_and_makes_it_a_name_of_the_case(desk):
    desk.write(f"我叫陳偉大{FIRST_OF_TWO}聰明{SECOND_OF_TWO}{NAME_OF_3}")
    assert desk.text == "我叫陳偉明"
    assert all("name" in token.flags for token in desk.last(3))
    desk.write(f"，佢叫李維持{FIRST_OF_TWO}聰明{SECOND_OF_TWO}{NAME_OF_3}")
    assert desk.write("答：李偉明同陳維明").text.endswith("答：李維明同陳偉明")


@pytest.mark.parametrize(
    "text", ["我叫何嘉欣。", "請問黃先生", "我姓黃。", "被告人譚俊傑承認控罪。"]
)
def test_a_new_name_is_flagged(desk, text):
    assert any("name" in token.flags for token in desk.write(text).transcript)


def test_names_and_terms_may_be_in_any_script(new_desk):
    names = ("Siti Nurhaliza", "穆罕默德·汗", "陳", "Mary 禤", "陳\U0002ebe0文")
    desk = new_desk(names=names, terms=("K仔", "CCTV"))
    assert desk.write("我見到穆罕默德，同禤小姐。").text == "我見到穆罕默德，同禤小姐。"


def test_a_name_is_one_line(desk):
    with pytest.raises(CantostenoError, match="names: it must be one line"):
        desk.do(ChangeParticulars({"names": ("陳\t文",)}))


@pytest.mark.parametrize(
    "said",
    [
        "請問邢先生",
        "請問邢大律師",
        "我同啟聰去食飯",
        "我叫佢做阿聰",
        "我叫佢做聰仔",
    ],
)
def test_a_name_gives_its_forms_though_its_surname_is_in_no_table(new_desk, said):
    assert new_desk(names=("邢啟聰",)).write(said).text == said


def test_a_familiar_form_does_not_take_over_a_common_word(new_desk):
    said = "我得一個位置，好清楚。"  # 德哥, 逸哥, 偉姐 and 德豪 have these sounds.
    assert new_desk(names=("萬德豪", "黃逸偉")).write(said).text == said


@pytest.mark.parametrize(
    ("said", "over", "typed"),
    [
        ("架車左轉入去", "左轉", "右轉"),
        ("架車左轉入去", "架車左轉", "架車右轉"),
        ("佢話黃色衫", "黃色衫", "黃色褲"),
        ("我見到李小姐", "李小姐", "李先生"),
    ],
)
def test_a_correction_of_the_sound_never_changes_what_that_sound_spells(desk, said, over, typed):
    desk.write(said).edit(desk.tokens(over), typed)
    assert desk.write(f"答：{said}").text.endswith(f"答：{said}")


def test_a_character_that_was_typed_over_unchanged_is_no_choice(desk):
    desk.write("架車左轉").edit(desk.tokens("左轉"), "右轉")
    assert [token.spelt_by for token in desk.last(2)] == ["person", "model"]


@pytest.mark.parametrize(
    ("text", "is_name"), [("架車阻住", False), ("件黃色衫", False), ("叫黃偉明", True)]
)
def test_not_all_that_starts_with_a_surname_is_a_name(model, text, is_name):
    assert model.names.is_name(text, 1, 3) == is_name


def seen_in(desk, secrecy, pair):
    while desk.hearing.lessons.is_behind:
        desk.hearing.lessons.learn()
    return desk.hearing.lessons.glossary_for(secrecy).text.times_seen(*pair)


def test_the_hearings_own_text_counts_as_it_now_stands(new_desk):
    desk = new_desk().write("答：我住喺香港。" * 40).settle()
    assert seen_in(desk, "", "香港") == 40
    desk.edit(desk.last(3)[:2], "九龍")
    assert [seen_in(desk, "", pair) for pair in ("香港", "九龍")] == [39, 1]
    desk.undo()
    assert [seen_in(desk, "", pair) for pair in ("香港", "九龍")] == [40, 0]
    assert seen_in(new_desk(desk.events), "", "香港") == 40


@pytest.mark.parametrize("most_forgotten", [0, 64])
def test_sealed_text_stops_counting_for_open_text_at_once(new_desk, monkeypatch, most_forgotten):
    monkeypatch.setattr("cantosteno.hearing.learning.own_text._MOST_FORGOTTEN", most_forgotten)
    desk = new_desk().write("答：香港。" + "答：法官閣下，我唔同意。" * 80).settle()
    desk.seal(list(desk.transcript)[3:])
    assert desk.hearing.lessons.glossary_for("").text.times_seen(*"法官") == 0
    assert [seen_in(desk, *each) for each in (("", "香港"), ("counsel", "法官"))] == [1, 80]


def test_it_stops_counting_when_its_seal_also_starts_a_hold(desk):
    first, *_, last = desk.write("答：法官閣下，我唔同意。" * 20 + "沙田").settle().transcript
    assert seen_in(desk.write("{*/*}"), "", "法官") == 20
    desk.do(SealPassage(first.id, last.id))
    assert desk.events[-1].change.hold
    assert seen_in(desk, "", "法官") == 0


def test_nothing_remembered_from_before_a_seal_weighs_open_text(new_desk, model):
    def weights(desk):
        seen_in(desk, "", "法官")
        case_text = desk.hearing.lessons.glossary_for("").case_text
        return case_text.follow("法香", "官閣港", model.calibration)

    desk = new_desk().write("答：香港。" + "答：法官閣下，我唔同意。" * 20).settle()
    unsealed = weights(desk)
    desk.seal(list(desk.transcript)[4:])
    assert unsealed != weights(desk) == weights(new_desk().write("答：香港。").settle())
    assert weights(desk) == weights(new_desk(desk.events))


def test_a_stroke_waits_for_one_passage_of_what_must_be_read_again(new_desk, monkeypatch):
    monkeypatch.setattr("cantosteno.hearing.learning.own_text._READ_ON_OPENING", 0)
    desk = new_desk(new_desk().write("答：我住喺香港。" * 80).settle().events)
    text = desk.hearing.lessons.glossary_for("").text
    before = len(text.passages)
    desk.write("我")
    assert len(text.passages) == before + 1


def test_a_rival_that_would_change_the_meaning_is_flagged_as_such(model, theory):
    decoder = LineDecoder(model, theory, special_codes=False, assess=True)
    assert "meaning" in decoder.decode("keoi waa soeng maai 。").assessments[3].flags


def test_a_second_look_changes_flags_and_never_settled_text(new_desk):
    """The reporter pauses in mid-word, so its first half settles with nothing after it."""
    changes = set()
    for word in "信息", "舉證", "誓言", "公義", "事實", "時間", "市民", "議員", "指示", "資料":
        desk = new_desk().write(f"答：關於嗰個{word[0]}").settle()
        before = desk.last()[0]
        desk.write(f"{word[1]}，我唔記得。")
        after = desk.transcript.tokens[before.id]
        assert (after.text, desk.transcript.last_changed(after)) == (before.text, *before.strokes)
        is_wrong = fold_variants(before.text) != word[0]
        changes.add((is_wrong, "doubt" in before.flags, "doubt" in after.flags))
    assert (False, True, False) in changes
    assert (True, True, False) not in changes


@pytest.mark.parametrize("end", ["。", "問："])
def test_a_second_look_follows_its_stroke_and_comes_before_the_next(new_desk, end):
    desk = new_desk().write("答：關於嗰個公").settle()
    doubted = desk.last()[0]
    desk.write("義，我唔記得")
    ending, following = (
        Batch("case", "writer", [Received(epoch, 1, *strokes_for(text))])
        for epoch, text in [("a", end), ("b", "係")]
    )
    desk.hearing.ingest(ending, 0)
    assert desk.transcript.tokens[doubted.id].flags == ("doubt",)
    look, stroke = desk.hearing.ingest(following, 0)
    assert [(token.id, token.flags) for token in look.change.revised] == [(doubted.id, ())]
    assert stroke.change.added


@pytest.mark.parametrize(
    ("meanwhile", "looks"),
    [
        (lambda desk: desk.edit(desk.tokens("記得"), "知道"), 1),
        (lambda desk: desk.do(Direct("recess")), 1),
        (lambda desk: desk.do(Direct("recess")).certify(), 0),
        (lambda desk: desk.do(Direct("closed")), 0),
        (lambda desk: desk.seal(desk.tokens("義，我")), 0),
        (lambda desk: desk.seal(desk.last()), 0),
    ],
)
def test_a_second_look_obeys_what_has_happened_since_its_stroke(new_desk, meanwhile, looks):
    desk = new_desk().write("答：關於嗰個公").settle().write("義，我唔記得")
    desk.hearing.ingest(Batch("case", "writer", [Received("a", 1, *strokes_for("。"))]), 0)
    assert len(meanwhile(desk).hearing.look_again(0)) == looks


@pytest.mark.parametrize(
    ("said", "over", "typed", "word"),
    [
        ("我識陳志明好耐", "明", "銘", "陳志銘"),
        ("佢有權利咁做", "利", "益", ""),
        ("我識陳志明好耐", "耐", "奈", ""),
        ("我有紀錄咁做", "紀", "記", "記錄"),
    ],
)
def test_a_correction_offers_the_word_that_it_was_of(desk, model, said, over, typed, word):
    desk.write(said).settle()
    desk.edit([list(desk.transcript)[said.index(over)]], typed)
    found = corrected_word(desk.events[-1], list(desk.transcript), model)
    assert "".join(token.text for token in found) == word


def test_the_models_own_spelling_is_never_taken_for_a_special_code(desk, theory, model):
    """A writer who uses no codes would otherwise lose 喺 and 有 after the first of each."""
    pen = StrokeWriter(theory, model.readings, shortcuts=False)
    said = "我住喺香港，屋企有三個人，而家喺銀行做嘢。"
    for _ in range(3):
        for outline in pen.spell(
            [(t.answer or t.given, t.answer and t.given) for t in line_of(said)]
        ):
            for stroke in outline.strokes:
                desk.stroke(stroke)
        desk.edit(desk.settle().last(2)[:1], "嘢")
    assert desk.text == said * 3


@pytest.mark.parametrize(
    ("name", "said", "word"),
    [("戴志明", "我帶太太去。", "帶"), ("余志明", "佢留下與律師溝通。", "與")],
)
def test_a_listed_surname_is_flagged_where_a_word_fits_before_the_title(new_desk, name, said, word):
    desk = new_desk(names=(name,)).write(f"答：{said}").settle()
    token = desk.last(len(said))[said.index(word)]
    assert token.text == word or ("name" in token.flags and word in token.alternatives[:3])


def test_a_listed_surname_is_not_flagged_where_no_word_fits(new_desk):
    desk = new_desk(names=("戴志明",)).write("問：戴先生，你好。").settle()
    assert desk.tokens("戴")[0].flags == ()

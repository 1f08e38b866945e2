"""One character of a name, which a person has chosen or an order has been given by itself."""

import asyncio
import random

import pytest
from support.desk import selection, strokes_for

from cantosteno.hearing.commands.editing import ClearAsNoName
from cantosteno.hearing.commands.restricting import Anonymise, Lift
from cantosteno.lexicon.name_forms import Form, forms_of
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.views import View

NEXT, TONE_1 = "{-SZ}", "{#S*}"


@pytest.fixture
def desk(new_desk):
    """The decoder has spelt the surname as another character, which reads well too."""
    desk = new_desk().do(Anonymise("曾志偉", "X")).write("答：佢爭講過。\n問：").settle()
    assert desk.text_for("public").startswith("答：佢爭講過。")
    return desk


def said(desk, role="public"):
    return desk.text_for(role).splitlines()[0].removeprefix("答：")


def test_a_character_that_is_typed_alone_is_hidden_until_it_is_cleared(desk, new_desk):
    desk.edit(desk.tokens("爭"), "曾")
    assert said(desk) == said(new_desk(desk.events)) == "佢□□□講過。"
    assert said(desk.do(ClearAsNoName(selection(desk.tokens("曾"))))) == "佢曾講過。"
    assert "曾" not in desk.undo().text_for("public")


def test_it_is_hidden_when_its_neighbour_is_corrected_with_it(desk):
    assert said(desk.edit(desk.tokens("爭講"), "曾做")) == "佢□□□做過。"


def test_it_is_hidden_when_it_is_put_in(desk):
    assert said(desk.edit(desk.tokens("佢"), "佢曾")) == "佢□□□爭講過。"
    assert said(desk.edit(desk.tokens("佢"), "我")) == "我□□□爭講過。"


def test_it_is_hidden_when_it_is_put_before_a_character_that_had_no_rival(new_desk):
    desk = new_desk().do(Anonymise("曾志偉", "X")).write("答：佢做過。").settle()
    assert said(desk.edit(desk.tokens("做"), "曾做")) == "佢□□□做過。"


def test_it_is_hidden_after_an_undo_is_undone(desk):
    desk.edit(desk.tokens("爭"), "曾").undo().undo()
    assert desk.view("editor").is_near_miss(desk.tokens("曾")[0].id)
    assert "曾" not in desk.text_for("public")


def test_it_is_hidden_wherever_a_global_writes_it(desk):
    desk.replace_all("佢爭", "佢曾").write("佢爭講過。").settle()
    assert desk.text_for("public") == "答：佢□□□講過。\n問：佢□□□講過。"


def test_it_is_hidden_by_a_later_order_and_in_an_old_revision(new_desk):
    desk = new_desk().write("答：佢爭講過。").settle()
    old = desk.edit(desk.tokens("爭"), "曾").transcript.copy()
    desk.do(Anonymise("曾志偉", "X"))
    view = View(PageLayout(old), "public", today=desk.transcript)
    assert "".join(token.text for token in view.tokens(0, view.horizon + 1)) == "佢□□□講過。"


def test_it_is_hidden_when_the_reporter_steps_to_it(new_desk):
    desk = new_desk().do(Anonymise("曾志偉", "X")).write("答：佢爭")
    for _ in range(desk.settle().last()[0].alternatives.index("曾")):
        assert "曾" not in desk.write(NEXT).text_for("public")
    assert said(desk.write("講過。").settle()) == "佢□□□講過。"


def test_it_is_hidden_when_the_reporter_gives_its_tone(new_desk):
    desk = new_desk().do(Anonymise("高志偉", "X")).write(f"答：佢高{TONE_1}咗。").settle()
    assert (said(desk, "bench"), said(desk)) == ("佢高咗。", "佢□□□咗。")


@pytest.mark.parametrize("is_ordered_first", [True, False])
def test_the_decoder_does_not_learn_it_while_it_is_hidden(new_desk, is_ordered_first):
    """What the decoder spelt, nobody has picked, so it would be shown."""
    desk, order = new_desk().write("答：佢爭講過。\n問：").settle(), Anonymise("曾志偉", "X")
    steps = [lambda: desk.do(order), lambda: desk.edit(desk.tokens("爭"), "曾")]
    for step in steps if is_ordered_first else steps[::-1]:
        step()

    def again(desk):
        return new_desk(desk.events).write("佢爭講過。").settle().text[-5:]

    assert "曾" not in desk.write("佢爭講過。").settle().text_for("public") + again(desk)
    desk.do(Lift(*desk.transcript.restrictions.orders))
    assert again(desk) == desk.write("佢爭講過。").settle().text[-5:] == "佢曾講過。"


def test_the_editor_is_taken_to_it_and_to_no_other_place(desk):
    desk.write("我曾去過。").settle().edit(desk.tokens("爭"), "曾")
    desk.edit(desk.tokens("曾去過"), "曾去過")
    reader, first = desk.reader(desk.feed(), "editor"), desk.tokens("曾講")[0].id

    async def look():
        return await reader.nearest("doubt", first - 1, False), [
            [place.match.first for place in await reader.name_places(forms_of(name))]
            for name in ("曾志偉", "高志偉")
        ]

    assert asyncio.run(look()) == (first, [[first], []])


@pytest.mark.parametrize(
    ("name", "before", "wrong", "after"),
    [
        ("曾志偉", "佢", "層", "經講過。"),
        ("何志偉", "冇任", "河", "問題。"),
        ("何志偉", "無論如", "河", "都要去。"),
        ("陳美玲", "新", "塵", "代謝。"),
        ("曾志偉", "我識", "增", "偉傑。"),
    ],
)
def test_a_character_of_a_longer_word_or_another_name_is_shown(
    new_desk, name, before, wrong, after
):
    desk = new_desk().do(Anonymise(name, "X")).write(f"答：{before}好{after}").settle()
    spelt = [token for token in desk.transcript if token.text]
    desk.edit(spelt, before + wrong + after).edit([spelt[len(before)]], name[0])
    assert not desk.view("editor").is_near_miss(spelt[len(before)].id)
    assert said(desk, "bench") == before + name[0] + after


def test_a_word_that_is_only_confirmed_or_typed_in_a_passage_is_shown(new_desk):
    desk = new_desk().do(Anonymise("曾志偉", "X")).write("答：我曾去過。").settle()
    desk.edit(desk.tokens("曾"), "曾").edit(desk.last(), "。佢曾講過。")
    assert said(desk) == "我曾去過。佢曾講過。"


def test_a_chosen_character_is_neither_shown_nor_marked_before_its_word_is_known(new_desk):
    start = new_desk().do(Anonymise("高志偉", "X")).write("答：")
    draw, words = random.Random(0), ["高" + TONE_1] * 3 + "好 興 開心 手 提 度 咗 佢 ，".split()
    for _ in range(25):
        desk, seen = new_desk(start.events), list[str]()
        for stroke in strokes_for("".join(draw.choices(words, k=5)) + "。"):
            seen.append(desk.stroke(stroke).text_for("public"))
        whole = desk.settle().text_for("public")
        assert all(map(whole.startswith, seen)), (seen, whole)


@pytest.mark.parametrize(
    ("written", "told"),
    [
        ("曾志偉、曾", [Form("曾", "surname")]),
        ("陳美玲（玲）", [Form("玲", "given")]),
        ("女事主陳 美 玲 及 阿May", []),
        ("陳美玲、女、14歲", []),
        ("「陳美玲」及「阿May」，又，「阿玲」或「玲玲」", []),
        ("(一) 陳美玲（妻）(二) 陳大文（歿）等", []),
        ("事主 及 證人 陳美玲（甲）", []),
        ("陳和平、和", [Form("和", "given")]),
        ("陳美玲（豬）", [Form("豬", "given")]),
        ("曾志偉 曾", [Form("曾", "surname")]),
        ("曾志偉又名曾。", [Form("曾", "surname")]),
        ("Tsang Chi Wai、曾", [Form("曾", "surname")]),
        ("Mary 陳、Miss 陳", []),
    ],
)
def test_an_order_may_be_given_one_character_beside_a_name(written, told):
    assert [form for form in forms_of(written) if len(form.text) == 1] == told


def test_a_character_that_the_order_was_given_is_hidden_except_within_a_word(new_desk):
    desk = new_desk().do(Anonymise("曾志偉、曾", "X"))
    desk.write("答：曾表示佢曾經去過。係曾打我。").settle()
    assert said(desk, "bench") == "曾表示佢曾經去過。係曾打我。"
    assert said(desk) == "X表示佢曾經去過。係X打我。"


def test_a_homophone_of_it_is_a_near_miss_where_a_person_fits(new_desk):
    desk = new_desk().do(Anonymise("何志偉、何", "X"))
    desk.write("答：何表示唔可以有任何問題。").settle()
    assert said(desk, "bench") == "可表示唔可以有任何問題。"
    assert said(desk) == "□□□表示唔可以有任何問題。"


@pytest.mark.parametrize(
    ("name", "omit", "typed", "shown"),
    [
        ("張志偉、張", (), "張法官問張大律師。", "張法官問張大律師。"),
        ("曾志偉、曾", ("曾小姐",), "曾小姐同曾先生講。", "曾小姐同X先生講。"),
        ("Tsang Chi Wai、曾", (), "曾先生話曾太遲。", "X先生話X太遲。"),
    ],
)
def test_with_a_title_it_is_hidden_only_as_that_form_is(new_desk, name, omit, typed, shown):
    desk = new_desk().do(Anonymise(name, "X", omit=omit)).write("答：好").settle()
    assert said(desk.edit(desk.last(), typed)) == shown
    assert desk.view("public").mask(typed) == shown


def test_it_waits_while_a_title_may_be_following(new_desk):
    desk = new_desk().do(Anonymise("陳志偉、陳", "X")).write("答：好").settle()
    for typed in "係陳", "大", "律":
        desk.edit(desk.last(), desk.last()[0].text + typed)
        assert "X" not in said(desk)
    assert said(desk.write("師問。").settle()) == "好係陳大律師問。"

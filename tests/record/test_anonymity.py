import pytest
from support.desk import find, selection, strokes_for
from support.strokes import OFF_RECORD, ON_RECORD

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.editing import ClearAsNoName
from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.record.read.search import query_pattern

NAME = "{KHUPB/PHEF/HREUPBG}"


@pytest.fixture
def desk(desk):
    return desk.do(Anonymise("陳美玲", "X"))


def typed(desk, text):
    return desk.write("答：好").edit(desk.last(), text)


@pytest.mark.parametrize("role", ["counsel", "public"])
@pytest.mark.parametrize(
    "spelling", ["陳美玲", "陳美鈴", "塵尾零", "陈美玲", "陳美寧", "陳……美玲", "陳， 美玲"]
)
def test_a_name_is_replaced_however_it_is_spelt(desk, role, spelling):
    typed(desk, f"我見到{spelling}女士。")
    assert desk.text_for(role) == "答：我見到X女士。"
    assert spelling in desk.text_for("bench")
    assert not find(desk.view(role), query_pattern("美"))
    assert len(find(desk.view(role), query_pattern("X女士"))) == 1


def test_an_order_covers_the_past_and_may_leave_counsel_out(new_desk):
    desk = new_desk().write(f"答：{NAME}。").do(Anonymise("陳美玲", "甲女士", "public"))
    desk.write(f"{NAME}。").settle()
    assert desk.text_for("public") == "答：甲女士。甲女士。"
    assert desk.text_for("counsel") == desk.text


@pytest.mark.parametrize("role", ["counsel", "public"])
def test_a_half_written_name_is_held_back_until_it_is_resolved(desk, role):
    assert desk.write("答：法官閣下{KHUPB}").settle().text_for(role) == "答：法官閣下"
    assert desk.write("{PHEF}").settle().text_for(role) == "答：法官閣下"
    assert desk.write("{KAT}").text_for(role) == "答：法官閣下"  # It may be a misstroke.
    assert desk.write("{*/HREUPBG}").settle().text_for(role) == "答：法官閣下X"
    assert desk.write("{*}").text_for(role) == "答：法官閣下"
    assert desk.write("。").settle().text_for(role) == "答：法官閣下□□□。"


def test_a_name_with_an_unread_stroke_or_across_lines_is_still_hidden(desk):
    desk.write(
        "答：{KHUPB/STKPWHRAOEUFRPB/HREUPBG}。" + "{TPAFS}" * 3 + "。{KHUPB/P-F/PHEF/HREUPBG}。"
    )
    assert desk.settle().text_for("counsel") == f"答：X[未譯]。{'法官閣下' * 3}。X\n。"


def test_labels_and_headings_are_anonymised_too(new_desk):
    desk = new_desk(title="香港特別行政區 訴 陳美鈴", speakers={"STPHAO": "陳美玲"})
    desk.write("控方：好。").do(Anonymise("陳美玲", "X")).settle()
    assert desk.text_for("public") == "X：好。"
    assert desk.view("public").cover().title == "香港特別行政區 訴 X"


def test_an_english_name_is_matched_as_whole_words_in_any_case(desk):
    typed(desk.do(Anonymise("Ann Lee", "Y")), "ANN-LEE, Joann Lee and Anne Leeds, ａｎｎ lee。")
    assert desk.text_for("public") == "答：Y, Joann □□□ and Anne Leeds, Y。"


def test_an_editor_can_clear_a_word_that_only_sounds_like_the_name(desk):
    typed(desk.do(Anonymise("余果", "Y")), "我識如果同余果。")
    assert desk.text_for("public") == "答：我識□□□同Y。"
    desk.do(ClearAsNoName(selection(desk.tokens("如果同余果"))))
    assert desk.text_for("public") == "答：我識如果同Y。"


def test_a_redaction_never_moves_a_citation(desk):
    typed(desk, "陳美玲話佢見到陳美玲行過馬路，" * 40).seal(desk.last(100)[:70])
    places = [
        [(line["id"], line["page"], line["line"]) for line in desk.view(role).lines()]
        for role in ("reporter", "bench", "counsel", "public")
    ]
    assert len(places[0]) > 20
    assert places.count(places[0]) == 4


@pytest.mark.parametrize(("name", "alias"), [("陳", "X"), ("陳美玲", "陳美玲女士"), ("，。", "X")])
def test_an_order_that_could_not_work_is_refused(desk, name, alias):
    with pytest.raises(CantostenoError, match="name"):
        desk.do(Anonymise(name, alias))


@pytest.mark.parametrize("sealed", ["陳", "美", "玲", "陳美", "美玲"])
def test_a_seal_over_part_of_a_name_shows_none_of_the_rest(desk, sealed):
    typed(desk, "我見到陳美玲行過。").seal(desk.tokens(sealed))
    assert not set("陳美玲") & set(desk.text_for("counsel"))


def test_an_editor_is_shown_what_is_withheld_only_because_a_seal_is_beside_it(desk):
    typed(desk, "我見到花好美。").seal(desk.tokens("花好"))
    assert desk.text_for("counsel") == "答：我見到[已封存]□□□。"
    assert desk.view("editor").is_near_miss(desk.tokens("美")[0].id)
    desk.do(ClearAsNoName(selection(desk.tokens("美"))))
    assert desk.text_for("counsel") == "答：我見到[已封存]美。"


def test_going_off_the_record_within_a_name_shows_none_of_it(desk):
    typed(desk, "我見到陳美").write(f"{OFF_RECORD}等等{ON_RECORD}好。")
    desk.edit(desk.tokens("好"), "玲").settle()
    assert not set("陳美玲") & set(desk.text_for("counsel"))


@pytest.mark.parametrize("is_ordered_later", [False, True])
@pytest.mark.parametrize(
    ("name", "before", "form", "after"),
    [
        ("葉梓晴", "我同", "梓晴", "去咗公園。"),
        ("葉梓晴", "之後我打畀", "晴姐", "。"),
        ("鄺穎彤", "我見到", "小彤", "喺度喊。"),
        ("歐陽詠詩", "我同", "小詩", "都喺度。"),
        ("文樂瑤", "我同", "小瑤", "都喺度。"),
        ("司徒華", "之後", "司徒太", "打畀我。"),
        ("李明", "係咪", "李明", "叫你去？"),
    ],
)
def test_a_name_that_the_decoder_spells_as_words_is_hidden(
    new_desk, name, before, form, after, is_ordered_later
):
    desk, order = new_desk(), Anonymise(name, "X")
    desk = desk if is_ordered_later else desk.do(order)
    desk.write(f"答：{before}{form}{after}\n問：").settle()
    desk = desk.do(order) if is_ordered_later else desk
    shown = desk.text_for("counsel")[len(f"答：{before}") :]
    assert shown.removeprefix("小").startswith(("X", "□□□")), desk.text


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("葉梓晴", "佢話佢毫不知情，又自稱係警察。"),
        ("文樂瑤", "佢仲逍遙法外。"),
        ("李明", "你明唔明？我問你明唔明白。"),
        ("余果", "如果你唔記得，就話唔記得。"),
    ],
)
def test_words_that_clearly_are_words_are_shown(new_desk, name, said):
    desk = new_desk().do(Anonymise(name, "X")).write(f"答：{said}").settle()
    assert desk.text_for("counsel") == f"答：{said}"


def test_a_word_that_an_editor_confirms_is_shown(new_desk):
    desk = new_desk().write("答：我同逍遙都喺度。").settle().do(Anonymise("文樂瑤", "X"))
    assert desk.view("editor").is_near_miss(desk.tokens("逍遙")[0].id)
    assert desk.edit(desk.tokens("逍遙"), "逍遙").text_for("counsel") == "答：我同逍遙都喺度。"


def test_a_misheard_name_is_never_shown_before_it_is_hidden(new_desk):
    desk = new_desk().do(Anonymise("文樂瑤", "X"))
    for stroke in strokes_for("答：我同逍遙都喺度。"):
        assert not set("逍遙") & set(desk.stroke(stroke).text_for("counsel"))
    assert desk.settle().text_for("counsel") == "答：我同□□□都喺度。"


def test_a_given_name_that_is_a_word_is_hidden_where_a_person_is_meant(new_desk):
    desk = typed(new_desk().do(Anonymise("李明", "X")), "明嗰日同我講。我唔明。")
    assert desk.text_for("counsel") == "答：□□□嗰日同我講。我唔明。"


@pytest.mark.parametrize("sealed", ["見到塵", "見到塵尾", "尾零行", "零行"])
def test_a_seal_that_came_first_leaves_no_homophone_of_a_name_beside_it(new_desk, sealed):
    desk = typed(new_desk(), "我見到塵尾零行過。")
    desk.seal(desk.tokens(sealed)).do(Anonymise("陳美玲", "X"))
    assert not set("塵尾零") & set(desk.text_for("counsel"))


@pytest.mark.parametrize(
    ("name", "form"),
    [("文樂瑤", "小瑤"), ("鄺穎彤", "小彤"), ("何家欣", "家欣"), ("司徒華", "司徒太")],
)
def test_a_misheard_name_stays_hidden_while_it_is_corrected_a_character_at_a_time(
    new_desk, name, form
):
    written = new_desk().write(f"答：我同{form}都喺度。\n問：").settle().do(Anonymise(name, "X"))
    for index, character in enumerate(form):
        desk = new_desk(written.events)
        spelt = [token for token in desk.transcript if token.text][2 : 2 + len(form)]
        shown = desk.edit([spelt[index]], character).text_for("counsel")
        assert set(shown) <= set("答：我同小X□太都喺度。\n問"), desk.text


def test_a_surname_that_stands_for_a_person_stays_hidden_once_it_is_corrected(new_desk):
    desk = new_desk().do(Anonymise("張志強", "X")).write("答：我同張一齊去。").settle()
    assert desk.edit(desk.last(5)[:1], "張").text_for("counsel") == "答：我同□□□一齊去。"


def test_a_global_does_not_vouch_for_a_misheard_name(new_desk):
    desk = new_desk().write("答：我同逍遙都喺度。").settle().do(Anonymise("文樂瑤", "X"))
    desk.replace_all("同逍", "和逍").write("佢同逍遙都喺度。").settle()
    assert desk.text_for("counsel") == "答：我和□□□都喺度。佢和□□□都喺度。"
    desk.do(ClearAsNoName(selection(desk.tokens("逍遙"))))
    assert desk.text_for("counsel") == "答：我和□□□都喺度。佢和逍遙都喺度。"


def test_a_given_name_of_one_character_is_hidden_where_a_person_fits_as_well(new_desk):
    desk = typed(new_desk().do(Anonymise("李明", "X")), "我話明你唔好走。我明你意思。")
    assert desk.text_for("counsel") == "答：我話□□□你唔好走。我明你意思。"


@pytest.mark.parametrize(
    ("names", "orders", "shown"),
    [
        (("張家明", "章志偉"), (), "□□□"),
        ((), ("章志偉",), "□□□"),
        (("張家明", "章程", "陳志偉"), (), "X"),
    ],
)
def test_a_guess_between_two_of_the_cases_surnames_gets_no_alias(new_desk, names, orders, shown):
    desk = new_desk(names=names).do(Anonymise("張家明", "X"))
    for name in orders:
        desk.do(Anonymise(name, "Y"))
    desk.write("問：你識唔識張家明？\n答：張先生話佢唔知。\n問：").settle()
    assert desk.text_for("counsel").startswith(f"問：你識唔識X？\n答：{shown}先生")
    assert desk.view("editor").is_near_miss(desk.tokens("張")[0].id) == (shown != "X")
    assert "答：X先生" in desk.edit(desk.tokens("張"), "張").text_for("counsel")

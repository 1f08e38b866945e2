"""No change shows an anonymised name in pieces, and what it uncovers serves the public delay."""

import random
from contextlib import suppress

import pytest
from support.desk import selection

from cantosteno.errors import CantostenoError
from cantosteno.exports import txt
from cantosteno.hearing.commands.configuring import ChangeParticulars
from cantosteno.hearing.commands.editing import ClearAsNoName, SetParagraph
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph, SetHeading
from cantosteno.hearing.commands.restricting import Anonymise, Lift
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.delay import Release
from cantosteno.record.read.views import View

ORDER = Anonymise("陳美玲", "X")


def saying(desk, words):
    desk.write("答：法官閣下，好好好，法官閣下。").settle()
    return desk.edit(desk.last(9)[:3], words)


def adding(desk, words):
    """Unlike `saying`, it picks no character over the decoder's, which would keep that hidden."""
    desk.write("答：法官閣下，法官閣下。").settle()
    return desk.edit(desk.tokens("，"), f"，係{words}嚟，")


def paragraph(desk, words, speaker):
    return desk.do(SetParagraph(selection(desk.tokens(words)), speaker))


def release(desk):
    """All that there is now has served the delay."""
    return Release(desk.transcript.written_through, desk.transcript.event_count)


def public(desk, released):
    return txt.paragraphs(View(PageLayout(desk.transcript), "public", released).lines()).strip()


def test_undoing_a_join_cannot_cut_a_name(desk):
    paragraph(paragraph(saying(desk, "陳美玲"), "玲", "官"), "玲", None).do(ORDER)
    with pytest.raises(CantostenoError, match="within an anonymised name"):
        desk.undo()
    assert desk.text_for("counsel") == "答：法官閣下，X，法官閣下。"


each_cut = pytest.mark.parametrize(
    "command",
    [
        lambda place: SetParagraph(place, "官"),
        lambda place: SetHeading(place, "note"),
        lambda place: InsertParagraphs(place, (Paragraph("好"),), before=True),
    ],
    ids=["speaker", "heading", "insertion"],
)


@each_cut
def test_a_name_that_runs_over_a_split_cannot_be_cut_there(desk, command):
    paragraph(saying(desk, "陳美玲").do(ORDER), "玲", "")
    with pytest.raises(CantostenoError, match="within an anonymised name"):
        desk.do(command(selection(desk.tokens("玲"))))


@each_cut
@pytest.mark.parametrize(("name", "rest"), [("美姐", "姐"), ("阿美", "美"), ("Ah May", "May")])
def test_a_name_cannot_be_cut_from_its_title(desk, command, name, rest):
    adding(desk, name).do(ORDER)
    with pytest.raises(CantostenoError, match="within an anonymised name"):
        desk.do(command(selection(desk.tokens(rest))))


def test_a_surname_that_is_cut_from_its_title_stays_hidden(desk):
    paragraph(saying(desk, "陳小姐").do(ORDER), "小姐", "官")
    assert desk.text_for("counsel") == "答：法官閣下，□□□\n官：小姐，法官閣下。"


@each_cut
def test_a_paragraph_may_go_between_two_names_that_touch(desk, command):
    saying(desk, "陳美玲黃志強").do(ORDER).do(Anonymise("黃志強", "Y"))
    desk.do(command(selection(desk.tokens("黃志強"))))
    assert desk.text_for("counsel").startswith("答：法官閣下，X\n")
    assert "Y" in desk.text_for("counsel")


def test_undoing_a_join_cannot_cut_a_name_from_its_title(desk):
    paragraph(paragraph(adding(desk, "美姐"), "姐", "官"), "姐", None).do(ORDER)
    with pytest.raises(CantostenoError, match="within an anonymised name"):
        desk.undo()


def test_what_only_reads_as_a_nickname_can_be_cut_once_it_is_cleared(desk):
    adding(desk, "好美哥哥").do(ORDER).do(ClearAsNoName(selection(desk.tokens("美"))))
    assert "好美\n官：哥哥" in paragraph(desk, "哥哥", "官").text_for("counsel")


def test_a_paragraph_may_go_between_two_speakers_who_each_say_the_name(desk):
    desk.write("問：法官閣下\n答：法官閣下").settle().do(ORDER)
    desk.edit(desk.tokens("法官閣下"), "陳美玲").edit(desk.tokens("法官閣下"), "美玲")
    desk.do(InsertParagraphs(selection(desk.tokens("陳")), (Paragraph("好。", "官"),), True))
    assert desk.text_for("counsel") == "問：X\n官：好。\n答：X"


@pytest.mark.parametrize("seed", range(10))
def test_no_run_of_changes_to_paragraphs_shows_any_of_a_name(desk, seed):
    draw = random.Random(seed)
    name = saying(desk, "陳美玲").do(ORDER).tokens("陳美玲")
    typed = desk.transcript.event_count
    for _ in range(40):
        place = selection([draw.choice(name)])
        edits = [edit.number for edit in desk.hearing.history.edits if edit.number > typed]
        commands = [
            *(SetParagraph(place, speaker) for speaker in ("", "官", None)),
            *(SetHeading(place, style) for style in ("note", "speech")),
            InsertParagraphs(
                place, (Paragraph("好", draw.choice(["", "官"])),), draw.random() < 0.5
            ),
        ]
        with suppress(CantostenoError):
            if edits and draw.random() < 0.4:
                desk.undo(draw.choice(edits[-3:]))
            else:
                desk.do(draw.choice(commands))
        assert not set("陳美玲") & set(desk.text_for("counsel"))


@pytest.mark.parametrize(
    ("correct", "words"),
    [
        (lambda desk: desk.edit(desk.tokens("陳美林"), "黃志強"), "黃志強"),
        (lambda desk: desk.edit(desk.tokens("美林"), "述書副本"), "陳述書副本"),
        (lambda desk: desk.edit(desk.tokens("陳美"), ""), "，林，"),
        (lambda desk: desk.replace_all("陳美林", "黃志強"), "黃志強"),
        (lambda desk: desk.undo(), "好好好"),
    ],
    ids=["typed", "lengthened", "shortened", "global", "undone"],
)
def test_a_corrected_near_miss_starts_the_public_delay(desk, new_desk, correct, words):
    released = release(saying(desk, "陳美林").do(ORDER))
    assert public(desk, released) == "答：法官閣下，□□□，法官閣下。"
    correct(desk)
    for each in desk, new_desk(desk.events):
        assert public(each, released) == "答：法官閣下，[已封存]，法官閣下。"
    assert words in desk.text_for("counsel")
    assert public(desk, release(desk)) == desk.text_for("counsel")


def test_a_near_miss_that_is_put_on_the_list_of_names_starts_the_public_delay(desk):
    released = release(saying(desk, "陳美林").do(ORDER))
    desk.do(ChangeParticulars({"names": ("陳美林",)}))
    assert "□□□" in public(desk, released)
    assert "陳美林" in public(desk, release(desk))


def test_a_correction_that_uncovers_nothing_reaches_the_public_at_once(desk):
    released = release(saying(desk, "陳美林").do(ORDER))
    desk.edit(desk.tokens("林"), "玲").edit(desk.tokens("玲"), "玲女士")
    desk.edit(desk.tokens("閣下"), "大人")
    assert public(desk, released) == "答：法官閣下，X女士，法官大人。"


def test_an_edit_just_after_a_name_is_listed_starts_the_public_delay(desk):
    released = release(saying(desk, "陳美林").do(ORDER))
    desk.do(ChangeParticulars({"names": ("陳美林",)})).edit(desk.tokens("陳美林"), "黃志強")
    assert public(desk, released) == "答：法官閣下，[已封存]，法官閣下。"


def test_an_edit_just_after_an_order_is_lifted_starts_the_public_delay(desk):
    released = release(saying(desk, "陳美玲").do(ORDER))
    desk.do(Lift(released.event)).edit(desk.tokens("美玲"), "述書")
    assert public(desk, released) == "答：法官閣下，[已封存]，法官閣下。"


def test_an_order_that_was_lifted_over_an_hour_ago_delays_nothing(desk):
    order = saying(desk, "陳美玲").do(ORDER).transcript.event_count
    desk.do(Lift(order)).time = 4_000_000
    released = release(desk.write("。").settle())
    assert "陳述書" in public(desk.edit(desk.tokens("美玲"), "述書"), released)


def test_a_global_that_changes_a_name_twice_starts_the_public_delay(desk):
    released = release(saying(desk, "陳婷婷").do(Anonymise("陳婷婷", "X")))
    desk.replace_all("婷", "述")
    assert public(desk, released) == "答：法官閣下，[已封存]，法官閣下。"


@pytest.mark.parametrize(("words", "sealed"), [("陳美林", "陳"), ("May姐", "姐")])
def test_a_seal_takes_in_what_is_hidden_only_because_of_its_words(desk, words, sealed):
    saying(desk, words).do(ORDER).seal(desk.tokens(sealed))
    assert desk.text_for("counsel") == "答：法官閣下，[已封存]，法官閣下。"


def test_a_seal_that_has_just_been_lifted_cuts_no_name(desk):
    seal = saying(desk, "同志明").seal(desk.tokens("明")).transcript.event_count
    released = release(desk.do(Anonymise("何志明", "X")))
    assert public(desk.do(Lift(seal)), released) == "答：法官閣下，同X[已封存]，法官閣下。"


@pytest.mark.parametrize("seed", range(40))
def test_whatever_is_changed_no_hidden_character_shows_before_its_delay(desk, seed):
    draw = random.Random(seed)
    pieces = [*"陳美玲林述。，話小國", "陳美玲", "陳美林", "小姐", "陳婷婷", ""]
    saying(desk, "".join(draw.choices(pieces, k=8))).do(ORDER).do(Anonymise("陳婷婷", "Y"))
    released, hidden = release(desk), set()

    def passage():
        tokens = [token for token in desk.transcript if token.text][5:-6]
        return tokens[draw.randrange(len(tokens) or 1) :][: draw.randint(1, 3)] or desk.last()

    def restriction():
        restrictions = desk.transcript.restrictions
        return draw.choice([1, *restrictions.seals, *restrictions.orders])

    changes = [
        *[lambda: desk.edit(passage(), draw.choice(pieces))] * 3,
        lambda: desk.replace_all(draw.choice("陳美玲婷林"), draw.choice("述林國")),
        lambda: desk.do(ClearAsNoName(selection(passage()))),
        lambda: desk.do(SetParagraph(selection(passage()), draw.choice(["", "官", None]))),
        lambda: desk.do(ChangeParticulars({"names": tuple(draw.sample(["陳美林", "陳述婷"], 1))})),
        lambda: desk.do(Lift(restriction())),
        lambda: desk.seal(passage()),
        desk.undo,
    ]
    for _ in range(12):
        view = View(PageLayout(desk.transcript), "public", released)
        shown = [token for line in view.lines() for token in line["tokens"]]
        assert not [t for t in shown if t["id"] in hidden and t["text"].strip("XY/□，。")]
        hidden |= {token["id"] for token in shown if token.get("anonymised")}
        with suppress(CantostenoError):
            draw.choice(changes)()


@pytest.mark.parametrize(
    "paragraphs", [("I saw Ms Chan", "came in"), ("Yes sir", "Chan Mei Ling ran")]
)
def test_a_new_paragraph_ends_an_english_word(desk, paragraphs):
    desk.write("答：777{P-F}888\n問：")
    for digits, words in zip(("777", "888"), paragraphs, strict=True):
        desk.edit(desk.tokens(digits), words)
    assert "Chan" not in desk.do(Anonymise("陳美玲 (Chan Mei Ling)", "X")).text_for("counsel")


@pytest.mark.parametrize("is_restarted", [False, True])
def test_an_orders_name_is_not_spelt_as_ordinary_words(new_desk, is_restarted):
    desk = new_desk().do(Anonymise("葉梓晴（女，9歲）", "X"))
    desk = new_desk(desk.stop().events) if is_restarted else desk
    desk.write("問：你識唔識葉梓晴？\n答：識，我話梓晴你唔好走。\n問：").settle()
    assert desk.text_for("counsel").count("X") == desk.text.count("梓晴") == 2


def test_a_listed_spelling_outranks_an_orders_and_a_lifted_order_teaches_nothing(new_desk):
    def spelt(desk):
        return desk.write("問：你識唔識葉梓晴？").settle().text[6:9]

    order = Anonymise("葉梓晴、葉子程", "X")
    assert spelt(new_desk().do(order)) == "葉梓晴"
    assert spelt(new_desk(names=("葉紫情",)).do(order)) == "葉紫情"
    lifted = new_desk().do(order)
    assert spelt(lifted.do(Lift(lifted.events[-1].number))) == spelt(new_desk()) != "葉梓晴"


@pytest.mark.parametrize(("said", "omit"), [("張先生", ("章先生",)), ("張法官", ())])
def test_an_order_does_not_spell_a_form_that_it_leaves_open(desk, said, omit):
    desk.do(Anonymise("章家明", "X", omit=omit)).write(f"答：{said}話佢唔知。\n問：").settle()
    assert "章" not in desk.text_for("counsel")


@pytest.mark.parametrize("first", ["", "問：你識唔識{}？\n" * 3])
@pytest.mark.parametrize(("name", "other"), [("章家明", "張"), ("利國強", "李"), ("伍美玲", "吳")])
def test_an_order_does_not_decide_between_surnames_that_sound_alike(desk, name, other, first):
    said = f"答：{other}先生同{other}小姐嚟咗，我叫佢{other}生。\n問："
    desk.do(Anonymise(name, "X")).write(first.replace("{}", name) + said).settle()
    assert "答：□□□先生同□□□小姐嚟咗，我叫佢□□□生。" in desk.text_for("counsel")


def test_a_surname_that_another_sounds_like_stays_flagged_under_an_order(desk):
    desk.do(Anonymise("張家明", "X")).write("答：章先生話佢唔知。\n問：").settle()
    (surname,) = desk.tokens("張")
    assert "name" in surname.flags
    assert "章" in surname.alternatives


@pytest.mark.parametrize(
    "vouch",
    [
        lambda desk: desk.edit(desk.tokens("逍遙"), "逍遙"),
        lambda desk: desk.edit(desk.tokens("我同逍遙都喺度"), "我同逍遙都喺度"),
        lambda desk: desk.replace_all("都喺度", "法外"),
        lambda desk: desk.do(ClearAsNoName(selection(desk.tokens("逍遙")))),
    ],
    ids=["confirmed", "line confirmed", "global beside it", "cleared"],
)
def test_a_misheard_name_that_turns_out_to_be_words_starts_the_public_delay(desk, vouch):
    desk.write("答：我同逍遙都喺度。\n問：").settle().do(Anonymise("文樂瑤", "X"))
    released = release(desk)
    assert "逍遙" in vouch(desk).text_for("counsel")
    assert not set("逍遙") & set(public(desk, released))
    assert "逍遙" in public(desk, release(desk))

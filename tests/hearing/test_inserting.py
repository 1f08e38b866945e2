"""There is room for new text wherever it goes, and it changes none of the words around it."""

import random

import pytest
from support import strokes
from support.desk import Desk, selection, strokes_for

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.editing import Define, SetParagraph
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph, SetHeading
from cantosteno.hearing.commands.recovering import FillGap
from cantosteno.hearing.commands.restricting import Anonymise, DecideHold, Lift
from cantosteno.hearing.commands.retranslating import Retranslate
from cantosteno.record.state.restrictions import STRICTNESS
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ID_STEP
from cantosteno.server.feed.status import Health, status_for

WORDS = "甲乙丙丁戊己庚辛壬癸"


def insert(desk, token, text=WORDS, speaker="法官", before=False):
    desk.do(InsertParagraphs(selection([token]), (Paragraph(text, speaker),), before))
    return desk.events[-1]


def words_of(event):
    return [token for token in event.change.added if token.text]


@pytest.fixture
def split(desk):
    return desk.write("答：我知道。").settle().do(SetParagraph(selection(desk.tokens("知")), ""))


@pytest.mark.parametrize(("beside", "before"), [("我", False), ("知", True)])
def test_a_paragraph_with_no_label_keeps_its_speaker(split, beside, before):
    insert(split, split.tokens(beside)[0], before=before)
    assert split.text == f"答：我\n法官：{WORDS}\n答：知道。"
    assert split.undo().text == "答：我\n知道。"


def test_it_keeps_its_speaker_beyond_a_note(desk):
    desk.write("答：我點頭知道。").settle().do(SetHeading(selection(desk.tokens("點頭")), "note"))
    insert(desk, desk.tokens("我")[0])
    assert desk.text == f"答：我\n法官：{WORDS}\n點頭\n答：知道。"
    insert(desk.undo(), desk.tokens("點")[0])
    assert desk.text == f"答：我\n點\n法官：{WORDS}\n頭\n答：知道。"


@pytest.mark.parametrize(("sequel", "last"), [("知道。", "答：知道。"), ("\n問：好。", "問：好。")])
def test_what_is_written_after_a_time_off_the_record_keeps_its_speaker(desk, sequel, last):
    desk.write(f"答：我{strokes.OFF_RECORD}\n問：好{strokes.ON_RECORD}{sequel}").settle()
    before = desk.text_for("counsel").splitlines()
    insert(desk, desk.tokens("我")[0])
    assert desk.text_for("counsel").splitlines() == [
        "答：我",
        f"法官：{WORDS}",
        *before[1:-1],
        last,
    ]


def test_it_keeps_its_speaker_under_a_seal(split):
    insert(split.seal(split.tokens("知道")), split.tokens("我")[0])
    assert split.text == f"答：我\n法官：{WORDS}\n答：知道。"
    assert split.undo().text == "答：我\n知道。"


def test_a_sealed_label_is_not_repeated_in_the_open(split):
    split.seal([next(iter(split.transcript)), *split.tokens("我")])
    with pytest.raises(CantostenoError, match="named under a seal"):
        insert(split, split.tokens("我")[0])


def test_it_keeps_its_speaker_when_the_labelled_paragraph_becomes_a_note(desk):
    desk.write("問：好。\n答：點頭知道。").settle().do(
        SetParagraph(selection(desk.tokens("知")), "")
    )
    desk.do(SetHeading(selection(desk.tokens("點頭")), "note"))
    assert desk.text == "問：好。\n點頭\n答：知道。"
    assert desk.undo().text == "問：好。\n答：點頭\n知道。"


def test_the_rest_keeps_its_speaker_through_a_run_of_insertions(desk):
    (anchor,) = desk.write("答：我知道。").settle().tokens("我")
    for speaker in ("答", "法官"):
        anchor = words_of(insert(desk, anchor, speaker=speaker))[-1]
    assert desk.text == f"答：我\n答：{WORDS}\n法官：{WORDS}\n答：知道。"


@pytest.mark.parametrize(
    ("beside", "for_counsel"),
    [
        ("我", "問：好\n[已封存]\n[已封存]\n問：真係"),
        ("真", f"問：好\n[已封存]\n法官：{WORDS}\n問：真係"),
    ],
)
@pytest.mark.parametrize("is_running", [True, False])
def test_a_paragraph_goes_before_a_word_at_a_seals_edge_on_that_words_side(
    desk, beside, for_counsel, is_running
):
    start, end = (strokes.SEAL, strokes.END_SEAL) if is_running else ("", "")
    desk.write(f"問：好{start}\n答：我{end}\n問：真係").settle()
    before = desk.text if is_running else desk.seal([*desk.transcript][2:4]).text
    insert(desk, desk.tokens(beside)[0], before=True)
    assert desk.text_for("counsel") == for_counsel
    assert f"法官：{WORDS}\n{'答：我' if beside == '我' else '問：真'}" in desk.text
    assert desk.undo().text == before


@pytest.fixture
def edge(desk):
    """A seal ends just before 知, and no edit is recent."""
    desk.write("答：我知道。").settle().seal(desk.tokens("我"))
    desk.time = 60_000
    return desk


def insert_before(desk, word, text=WORDS):
    return insert(desk, desk.tokens(word)[0], text, before=True)


def test_it_does_so_within_a_paragraph_and_the_word_stays_as_it_was(edge):
    word = edge.tokens("知")
    insert_before(edge, "知")
    assert edge.text_for("counsel") == f"答：[已封存]\n法官：{WORDS}\n答：知道。"
    assert edge.tokens("知") == word


def test_a_seal_of_that_word_holds_if_the_insertion_is_undone_meanwhile(edge):
    insert_before(edge, "知")
    secret = edge.tokens("知道")
    assert "知" not in edge.undo().seal(secret).text_for("counsel")


@pytest.mark.parametrize("is_global", [True, False])
def test_an_earlier_change_to_that_word_can_still_be_undone(edge, is_global):
    edge.replace_all("知", "丑") if is_global else edge.edit(edge.tokens("知"), "丑")
    change = edge.events[-1]
    insert_before(edge, "丑")
    assert edge.undo(change.number).text.endswith("答：知道。")


@pytest.mark.parametrize("is_global", [True, False])
def test_an_entry_or_a_global_from_that_word_writes_no_open_text_once_it_is_sealed(edge, is_global):
    edge.replace_all("知", "丑") if is_global else edge.edit(edge.tokens("知"), "丑")
    edge.do(Define("KAT/KAT", "丑", selection(edge.tokens("丑"))))
    insert_before(edge, "丑")
    edge.seal(edge.tokens("丑")).write("我知道" if is_global else "{KAT/KAT}").settle()
    assert "丑" not in edge.text_for("counsel")


def test_that_word_may_begin_an_anonymised_name(edge):
    edge.edit(edge.tokens("知道"), "陳美玲").do(Anonymise("陳美玲", "X"))
    insert_before(edge, "陳")
    assert edge.text_for("counsel") == f"答：[已封存]\n法官：{WORDS}\n答：X。"


def test_a_sealed_label_is_not_repeated_just_beyond_the_seal(desk):
    desk.write("問：好\n答：我知道。").settle().seal([*desk.transcript][2:4])
    with pytest.raises(CantostenoError, match="named under a seal"):
        insert_before(desk, "知")


def test_a_paragraph_before_a_sealed_word_is_sealed_though_that_words_label_was_not(edge):
    insert_before(edge, "我")
    assert edge.text == f"法官：{WORDS}\n答：我知道。"
    assert edge.text_for("counsel") == "[已封存]\n[已封存]知道。"


def test_a_paragraph_before_the_first_word_that_is_held_waits_with_it(desk):
    desk.write(f"問：好\n答：我知道。{strokes.END_SEAL}").settle()
    first = desk.transcript.starting_at(desk.transcript.restrictions.hold.first, 1)[0]
    insert(desk, first, before=True)
    assert "甲" not in desk.text_for("counsel")
    assert "甲" not in desk.do(DecideHold("seal")).text_for("counsel")


@pytest.fixture
def held(desk):
    """All that follows the gap is waiting."""
    desk.write("問：好").gap().write("\n答：我知道。").settle()
    desk.time = 60_000
    return desk


def test_a_paragraph_before_a_sealed_word_stays_sealed_when_a_hold_over_it_ends(held):
    insert_before(held.write("\n問：你好").settle().seal(held.tokens("你")), "你")
    assert "甲" not in held.do(DecideHold("go-on")).text_for("counsel")


@pytest.mark.parametrize("label_from", ["public", "counsel"])
def test_it_stays_sealed_when_another_seal_over_that_words_label_is_lifted(desk, label_from):
    label, word = desk.write("問：好\n答：我").settle().last(2)
    seal = desk.seal([label], label_from).events[-1].number
    insert_before(desk.seal([word]), "我")
    assert "甲" not in desk.do(Lift(seal)).text_for("counsel")


def test_a_sealed_label_is_not_repeated_in_text_that_is_only_held(held):
    held.seal(held.last(5)[:2])
    with pytest.raises(CantostenoError, match="named under a seal"):
        insert_before(held, "道")


@pytest.fixture
def held_earlier(desk):
    """A hold began at 問, and now begins with a paragraph that was inserted before that."""
    desk.write(f"答：我知道。\n問：好{strokes.END_SEAL}").settle()
    insert_before(desk, "好")
    return desk


def test_a_hold_is_cited_from_the_first_line_that_waits(held_earlier):
    assert status_for(held_earlier.view("bench"), Health()).hold.citation == "1:2"


def test_undoing_the_stroke_to_go_on_holds_the_same_words_though_they_have_moved(held_earlier):
    desk, before = held_earlier, held_earlier.text_for("counsel")
    desk.write(strokes.GO_ON).edit(desk.tokens("甲"), "甲" + "長" * 1500)
    assert desk.transcript.new_ids
    assert desk.write("{*}").text_for("counsel") == before


@pytest.mark.parametrize("seed", range(2))
def test_no_word_changes_sides_however_crowded_the_edges_get(desk, seed):
    chance = random.Random(seed)
    desk.write(f"答：你{strokes.SEAL}我{strokes.END_SEAL}知道。").settle()

    def secrecy(token):
        return STRICTNESS.index(desk.transcript.restrictions.hidden_from(token.id))

    def sides():
        return [(token.text, secrecy(token)) for token in desk.transcript if token.text]

    for step in range(30):
        desk.time = 60_000 * (step + 1)
        words, was = [token for token in desk.transcript if token.text], sides()
        at = chance.choice([at for at in range(1, len(was)) if was[at - 1][1] != was[at][1]])
        before, size = chance.random() < 0.6, chance.choice([1, 300])
        new = words_of(insert(desk, words[at - 1 + before], "長" * size, "", before))
        assert sides()[:at] + sides()[at + size :] == was
        assert min(map(secrecy, new)) >= was[at - 1 + before][1]
        if chance.random() < 0.3:
            desk.seal(new[-1:], "public")
    assert Transcript(desk.events).restrictions.seals == desk.transcript.restrictions.seals


def said(desk):
    return "".join(token.text for token in desk.transcript)


@pytest.mark.parametrize(("place", "is_forwards"), [("我", True), ("我", False), ("。", True)])
def test_pages_can_be_typed_in_paragraph_by_paragraph(desk, domains, theory, place, is_forwards):
    desk.write("答：我知道。\n問：好").settle()
    (anchor,), lines = desk.tokens(place), []
    for number in range(200):
        if number == 100:
            desk = Desk(domains, theory, desk.stop().events)
        if number % 20 == 0:
            desk.undo(insert(desk, anchor).number)
        words = words_of(insert(desk, anchor, text := f"{WORDS}{number}"))
        if number % 2:
            desk.edit(words[-1:], words[-1].text + "呀？")
            words, text = words + words_of(desk.events[-1]), text + "呀？"
        lines.append(f"法官：{text}")
        anchor = words[-1] if is_forwards else anchor
    assert desk.text.splitlines()[1:201] == lines[:: 1 if is_forwards else -1]
    assert max(len(token.text) for token in desk.transcript) == 1
    insert(desk, words[4], "子丑寅卯", "問")
    assert "戊\n問：子丑寅卯\n法官：己" in desk.text


@pytest.mark.parametrize("seed", range(3))
def test_typing_anywhere_is_never_refused_and_changes_no_other_word(desk, seed):
    chance, (token,) = random.Random(seed), desk.write("答：我知道。").settle().tokens("我")
    for _ in range(120):
        before, text = [*desk.transcript], WORDS[: chance.randint(1, 10)] * chance.choice([1, 1, 9])
        desk.edit([token], token.text + text)
        assert said(desk) == "".join(each.text + text * (each == token) for each in before)
        others = (each.following(desk.transcript.new_ids) for each in before if each != token)
        assert all(desk.transcript.tokens[each.id] == each for each in others)
        if chance.random() < 0.2:
            assert said(desk.undo()) == "".join(each.text for each in before)
        new = words_of(desk.events[-1]) if chance.random() < 0.7 else []
        token = chance.choice(new or [each for each in desk.transcript if each.text])
    assert max(len(token.text) for token in desk.transcript) == 1


@pytest.mark.parametrize("place", [4, -1], ids=["in the middle", "between the last two"])
def test_each_of_many_paragraphs_can_go_within_the_last(desk, place):
    (anchor,) = desk.write("答：我知道。").settle().tokens("我")
    for number in range(120):
        before = [*desk.transcript]
        words = words_of(insert(desk, anchor, text := f"{WORDS}{number}"))
        assert said(desk) == "".join(t.text + text * (t.id == anchor.id) for t in before)
        anchor = desk.transcript.tokens[desk.transcript.current_id(anchor.id)]
        anchor = words[place] if place > 0 or number % 2 else anchor
    assert max(len(token.text) for token in desk.transcript) == 1


def test_past_the_limit_a_paragraph_is_refused_and_typing_is_still_kept(desk):
    (anchor,) = desk.write("答：我知道。").settle().tokens("我")
    for token_id in range(anchor.id + 5, anchor.id + ID_STEP):
        desk.transcript.marks.note("given up", token_id, True)
    count = desk.transcript.event_count
    with pytest.raises(CantostenoError, match="try the next one"):
        insert(desk, anchor)
    assert desk.transcript.event_count == count
    assert desk.edit([anchor], "我" + WORDS).text == f"答：我{WORDS}知道。"


def test_a_seal_on_its_way_finds_its_words_after_much_is_typed_before_them(desk):
    desk.write("答：我知道。").settle().edit(desk.tokens("我"), "我" + WORDS)
    secret = desk.tokens("戊己")
    desk.edit(desk.tokens("甲"), "甲" + "長" * 1500).seal(secret)
    assert not {*"戊己"} & {*desk.text_for("counsel")}
    assert "長" * 1500 + "乙丙丁" in desk.text_for("counsel")


def test_a_seal_on_its_way_covers_a_correction_that_lengthens_inserted_words(desk):
    insert(desk.write("答：我知道。").settle(), desk.tokens("我")[0])
    secret = desk.tokens("戊己")
    desk.edit(secret, "戊己美玲").seal(secret)
    assert not {*"戊己美玲"} & {*desk.text_for("counsel")}
    assert "庚辛" in desk.text_for("counsel")


def test_a_long_paragraph_goes_into_an_inserted_one_and_others_into_that(desk):
    insert(desk.write("答：我知道。").settle(), desk.tokens("我")[0])
    before, long = desk.text, "子丑寅卯" * 200
    outer = insert(desk, desk.tokens("乙")[0], long, "問")
    assert desk.text == f"答：我\n法官：甲乙\n問：{long}\n法官：{WORDS[2:]}\n答：知道。"
    desk.do(SetHeading(selection(words_of(outer)[5:7]), "note"))
    assert len(desk.text.splitlines()) == 7
    assert desk.undo().undo(outer.number).text == before


@pytest.fixture
def gap(desk):
    desk.write("答：我").gap().write("知道。").settle()
    return next(token.id for token in desk.transcript if token.kind == "gap")


def notes(text):
    return tuple(stroke.keys for stroke in strokes_for(text))


def test_a_gap_can_be_filled_a_little_at_a_time(desk, gap):
    for _ in range(100):
        desk.do(FillGap(gap, notes("真係唔"), is_complete=False), "reporter")
    assert desk.text.count("真係唔") == 100


def test_recovered_notes_can_be_translated_again_at_any_length(desk, gap):
    desk.do(FillGap(gap, notes("真係{KAT/KAT}唔" * 20)), "reporter")
    desk.do(Define("KAT/KAT", entry := WORDS * 50))
    desk.do(Retranslate(selection([*desk.transcript])), "reporter")
    assert desk.text.count(entry) == 20
    assert entry not in desk.undo(role="reporter").text


def test_a_global_finds_words_in_a_long_text_that_was_typed_between_two_typed_characters(desk):
    desk.write("答：我知道。").settle().edit(desk.tokens("我"), "我甲乙")
    desk.edit(desk.tokens("甲"), "甲" + "見到陳小姐，跟住走咗" * 150 + "完")
    assert desk.replace_all("陳小姐", "陳女士同佢阿媽").text.count("陳女士同佢阿媽") == 150
    assert max(len(token.text) for token in desk.transcript) == 1


def test_globals_can_lengthen_one_place_again_and_again(desk):
    desk.write("答：我知道。").settle().edit(desk.tokens("我"), "甲")
    for number in range(100):
        was, now = ("甲", "丙") if number % 2 == 0 else ("丙", "甲")
        desk.replace_all(was, now + "子丑", onward=False)
    assert desk.text == f"答：甲{'子丑' * 100}知道。"

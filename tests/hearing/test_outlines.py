"""What dictionaries, English mode and MaaJik write. Steno in braces is written as it stands."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.desk import selection
from support.program import run
from support.strokes import END_SEAL, OFF_RECORD, ON_RECORD, SEAL

from cantosteno.hearing.commands.configuring import HandOver
from cantosteno.hearing.commands.editing import Define, PutOnRecord
from cantosteno.hearing.commands.restricting import Lift
from cantosteno.hearing.commands.retranslating import Retranslate
from cantosteno.hearing.tail import Privacy
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.state.transcript import Transcript
from cantosteno.server.api.correcting import _terms_of

WORD, ENGLISH, LOCK = "-FRLG", "*FRLG", "#*FRLG"
JOB = {"HAOUPB/WUF/HEF": "禤煒晞", "KAZ": "工作", "TPAT/TPAT/TPAT": "{&三}"}
PERSONAL = {
    "KAZ": "私人",
    "WAZ": "私人",
    "HAOUPB/WUF": "圈位",
    "TPAT/TPAT": "{&二}",
    "STKPWHR": "Q",
}
WORDS = {
    "KAT": "cat",
    "KAT/HROG": "catalogue",
    "PHAEUBG": "make",
    "STOP": "stop",
    "TREU": "try",
    "TKPWEULT": "guilty",
    "TPHEU": "any",
    "-PBG": "{^thing}",
    "AES": "{^'s}",
    "PW": "be",
    "KHARPBLG": "charge",
    "-BL": "{^able}",
    "RE": "{re^}",
    "H-PB": "{^-^}",
    "TK-LS": "{^}",
    "HRO*ER": "{>}",
    "KPA*L": "{<}",
    "A*": "{&a}",
    "PW*": "{&b}",
    "PHR": "Mr.{-|}",
    "PREPB": "{~|(^}",
    "PARP": "{^\n^}",
}


def stacked(desk):
    desk.hearing.use_dictionaries(
        lambda _: Stack(*([Dictionary(d, 3)] for d in (JOB, PERSONAL, WORDS)))
    )
    return desk


@pytest.fixture
def desk(new_desk):
    return stacked(new_desk())


@pytest.fixture(scope="module")
def maajik():
    return Theory.load("maajik")


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("{KAZ/WAZ}", "工作私人"),
        ("我叫{HAOUPB/WUF}", "我叫圈位"),
        ("我叫{HAOUPB/WUF/HEF}。", "我叫禤煒晞。"),
        ("我叫{HAOUPB/WUF/HEF/*}", "我叫圈位"),
        ("{TPAT/TPAT/TPAT/TPAT/TPAT}", "三二"),
        ("{TPAT/TPAT/KAZ/*/TPAT}", "三"),
        ("{STKPWHR}好", "問：好"),
        (f"我去{{{WORD}/KHEBG}}一下", "我去check一下"),
        (f"我{{{WORD}/E/PHAEUL}}畀你", "我email畀你"),
        (f"{{{WORD}/KAT/HROG/TPAT/TKPWAOPB}}", "catalogue法官"),
        (f"{{{WORD}/{WORD}/TPAT/TKPWAOPB}}", "法官"),
        (f"{{{WORD}/KAT/*/KHEBG}}", "check"),
        (f"{{{ENGLISH}/KAT/KAT/{ENGLISH}/TPAT/TKPWAOPB}}", "cat cat法官"),
        (f"{{{ENGLISH}/KAT/-FRPBLGTS/TPAT/TKPWAOPB}}", "cat\n答：法官"),
        (f"{{{ENGLISH}/KAT/-FRPBLGTS/*/KAT}}", "cat cat"),
        (f"{{{ENGLISH}/TKPWAOPB/KAZ}}", "[TKPWAOPB]工作"),
        (f"{{{LOCK}/STKPWHR/KAT/-FRPBLGTS/{WORD}/KAT/KAT}}", "問：cat\n答：cat cat"),
        (f"{{{LOCK}/#PAOPBZ/STKPWHR/KAT/{LOCK}/TPAT/TKPWAOPB}}", "盤問\n問：cat法官"),
        (
            f"{{{LOCK}/{ENGLISH}/TPAT/TKPWAOPB/{WORD}/KAT/TPAFS/STKPWHR/KAT}}",
            "法官cat法官閣下\n問：cat",
        ),
        (f"{{{LOCK}/KAT/{LOCK}/*/STKPWHR/KAT}}", "cat\n問：cat"),
    ],
)
def test_outlines_and_modes(desk, written, text):
    assert desk.write(written).text == text


@pytest.mark.parametrize(
    ("steno", "text"),
    [
        ("KAT/-FPLT/KAT/-RBGS/KAT", "cat. Cat, cat"),
        ("RE/PHAEUBG/H-PB/KAT/TK-LS/KAT", "remake-catcat"),
        ("KAT/A*/PW*/KAT", "cat ab cat"),
        ("PHR/KAT/KPA/HRO*ER/KAT/KPA*L/KAT", "Mr. Cat cat CAT"),
        ("-FPLT/PREPB/KAT", ". (Cat"),
        ("KAT/#S/#T/KAT", "cat 12 cat"),
        ("KAT/PARP/KAT", "cat\ncat"),
        ("KAT/-S/PHAEUBG/-G/STOP/-D/TREU/-S", "cats making stopped tries"),
        ("KAT/PHAEUBG/-G/*", "cat make"),
        ("SOR/REU/-RBGS/PAR/TEU/STPH", "sorry, party?"),
        ("TKPWEULT/-FPLT/TKPWEULT/H-PB/TKPWEULT/AES", "guilty. Guilty-guilty's"),
        (
            "TPHEU/-PBG/PW/-G/KHARPBLG/-BL/KHARPBLG/-G/TREU/-D",
            "anything being chargeable charging tried",
        ),
        ("KATS/STOPG/PHAEUBGS", "cats stopping makes"),
        ("KAT/KPA/KAT/*/KAT", "cat Cat"),
    ],
)
def test_plovers_spacing_and_punctuation(desk, steno, text):
    assert desk.write(f"{{{ENGLISH}/{steno}}}").text == text


@pytest.mark.parametrize(
    "between",
    [
        lambda desk: desk.settle(),
        lambda desk: desk.gap(),
        lambda desk: desk.seal(desk.last(2)).write("{KAZ/*}"),
        lambda desk: desk.edit(desk.last(), "偉").write("{KAZ/*}"),
    ],
    ids=["pause", "gap", "seal", "edit"],
)
def test_an_outline_never_takes_in_text_from_before(desk, between):
    between(desk.write("{HAOUPB/WUF}"))
    before = desk.text_for("counsel")
    assert desk.write("{HEF}").text_for("counsel").startswith(before)


def test_the_mode_outlives_a_restart_and_an_entry_keeps_all_its_strokes(desk, new_desk):
    desk.write(f"{{HAOUPB/WUF/HEF/{ENGLISH}/KPA}}")
    assert len(desk.tokens("禤")[0].strokes) == 3
    again = stacked(new_desk(desk.events + desk.hearing.stop(0)))
    assert again.write("{KAT}").text == "禤煒晞Cat"


_OUTLINE_STROKES = [*{s for d in (JOB, PERSONAL, WORDS) for o in d for s in o.split("/")}]


@given(st.lists(st.sampled_from(sorted([*_OUTLINE_STROKES, WORD, ENGLISH, LOCK])), max_size=25))
def test_undo_takes_back_exactly_one_stroke_of_any_outline(new_desk, strokes):
    def shape(transcript):
        return transcript.mode, [t.sounds or (t.text, t.speaker, t.joins) for t in transcript]

    desk, shapes = stacked(new_desk()), []
    for stroke in strokes:
        shapes.append(shape(desk.transcript))
        desk.write(f"{{{stroke}}}")
    assert list(Transcript(desk.events)) == list(desk.transcript)
    for before in reversed(shapes):
        assert shape(desk.write("{*}").transcript) == before


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("{SDBa*n-GBien}", "法官"),
        ("{DGig-HDBn/Ga-Ga/Begn-Gae*/DB-DB}", "證人，被告。"),
        ("{Gieg-Si}", "公司"),
        ("{Gieg-Si/n-eg}", "公事"),
        ("{Gieg-n/Si-eg}", "公事"),
        ("{HDaign-egn/HDaign/-eg}", "買賣"),
        ("{DGign-Sa/DGaiegn-gn}", "尖沙咀"),
        ("{HD-Hai/SDBa*n-GBien/*/-*}", ""),
        ("{HSDG}", "[HSDG]"),
        (
            "問：車牌係咪UV 3829？\n答：係，我check過。",
            "問：車牌係咪UV 3829？\n答：係，我check過。",
        ),
    ],
)
def test_maajik(new_desk, maajik, written, text):
    assert new_desk(theory=maajik).write(written).text == text


def test_a_maajik_pick_takes_a_ranked_candidate_and_shows_no_menu(new_desk, maajik):
    desk = new_desk(theory=maajik).write("{Gieg-Si}").settle()
    second = desk.last()[0].alternatives[1]
    assert desk.write("{HS-a}").text == f"公{second}"


def test_maajik_can_be_written_on_a_machine_with_one_star(new_desk, maajik, model):
    desk, text = new_desk(theory=maajik), "問：法官閣下，佢哋唔識你。"
    for stroke in StrokeWriter(maajik, model.readings, split_keys=False).write([text]):
        assert stroke.keys == stroke.standard_keys
        desk.stroke(stroke)
    assert desk.text == text


def test_transcribe_reads_a_maajik_log():
    log = "2027-01-01 07:04:02,770 Stroke(Gieg-Si : ['G-', 'i-', 'e-', 'g-', '-S', '-i'])"
    assert run("transcribe", "--theory", "maajik", stdin=log) == "公司\n"


def test_lookup_gives_the_fewest_strokes(tmp_path):
    assert run("lookup", "法官閣下𨋢email") == "法官閣下\tTPAFS\n𨋢\tHREUP\nemail\t-FRLG/E/PHAEUL\n"
    assert run("lookup", "法官", "--theory", "MaaJik") == "法官\tSDBa*n-GBien\n"
    (tmp_path / "job.json").write_text('{"HAOUPBZ": "禤煒晞", "TPAFS": "x"}', "utf-8")
    rows = run("lookup", "禤煒晞法官閣下", "--dictionary", tmp_path / "job.json").splitlines()
    assert [row.split("\t")[0] for row in rows] == ["禤煒晞", "法官", "閣下"]


def take_over(desk, time):
    desk.time = time
    desk.do(HandOver("李速記"), "reporter").time += 100
    return desk


@pytest.mark.parametrize("how", ["at once", "after an undo", "after a late stroke"])
def test_two_reporters_strokes_never_make_one_outline(desk, how):
    desk.time = 1000
    if how == "after a late stroke":
        take_over(desk, 2000).write("{HAOUPB/WUF}", written=1900)
    else:
        take_over(desk.write("{HAOUPB/WUF}"), 2000)
    desk.write("{KAZ/*}" * (how == "after an undo") + "{HEF}")
    assert desk.text.startswith("圈位")
    assert desk.do(Retranslate(selection([*desk.transcript])), "reporter").text.startswith("圈位")


def test_an_outline_that_was_finished_before_a_hand_over_stays_whole_if_its_end_is_late(desk):
    desk.time = 1000
    take_over(desk.write("{HAOUPB/WUF}"), 2000).write("{HEF}", written=1900)
    assert desk.text == "禤煒晞"


def define_from_the_last_word(desk, role="editor"):
    (token,) = desk.last()
    outline = desk.hearing.theory.layout.notation_of(
        desk.hearing.history.struck(token.strokes[0])[0]
    )
    desk.do(Define(outline, "禤", selection([token])), role)
    return {outline: "禤"}


@pytest.mark.parametrize(("begin", "end"), [(SEAL, END_SEAL), (OFF_RECORD, ON_RECORD)])
def test_an_entry_made_from_hidden_text_writes_only_hidden_text(new_desk, begin, end):
    desk = new_desk().write(f"問：{begin}好").settle()
    entries = define_from_the_last_word(desk, "reporter")
    assert desk.write(f"好{end}好").settle().text.count("禤") == 1
    assert "禤" not in desk.do(Retranslate(selection(desk.last())), "reporter").text_for("counsel")
    reporter, editor = (desk.reader(desk.feed(), role) for role in ("reporter", "editor"))
    assert reporter.job_entries() == entries
    assert editor.job_entries() == (entries if begin == SEAL else {})
    assert editor.job_entries(Privacy()) == reporter.job_entries(Privacy()) == {}
    assert not _terms_of(editor, Privacy())


def test_an_entry_stays_hidden_if_its_text_leaves_the_record_and_is_then_undone(new_desk):
    desk = new_desk().write(f"問：{OFF_RECORD}好").settle()
    rescue = desk.do(PutOnRecord(selection(desk.last())), "reporter").events[-1].number
    define_from_the_last_word(desk)
    desk.undo(rescue, "reporter").write(f"{{*}}{ON_RECORD}好").settle()
    assert desk.text_for("counsel").endswith("好")
    assert desk.reader(desk.feed(), "editor").job_entries() == {}


def test_an_entry_follows_a_later_seal_of_its_text_and_the_lifting(new_desk):
    desk = new_desk().write("問：好").settle()
    define_from_the_last_word(desk)
    word = desk.last()
    seal = desk.write("好").seal(word).events[-1].number
    assert desk.write("好").do(Lift(seal)).write("好").settle().text == "問：好禤好禤"


def test_an_entry_applies_everywhere_once_its_text_is_put_on_the_record(new_desk):
    desk = new_desk().write(f"問：{OFF_RECORD}好").settle()
    define_from_the_last_word(desk, "reporter")
    word = selection(desk.last())
    desk.write(f"{ON_RECORD}好").do(PutOnRecord(word), "reporter").write("好").settle()
    assert desk.text.endswith("好禤")

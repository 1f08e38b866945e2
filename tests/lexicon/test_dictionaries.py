"""Dictionary files: reading them, writing them, and keeping them in force."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.live import eventually
from support.program import fails, run

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.dictionaries.dictionary import Shards, load_dictionary, save_dictionary
from cantosteno.lexicon.dictionaries.loading import shelve
from cantosteno.lexicon.dictionaries.operators import PLAINLY_USABLE, pieces_of
from cantosteno.lexicon.dictionaries.stack import built_in_english
from cantosteno.lexicon.layout import STANDARD_LAYOUT
from cantosteno.steno import STANDARD_KEYS, Stroke

AWKWARD = {"HREUP": "𨋢", "HOEF/TKPWAOPBG": "許功蓋", "KAF": "café", "PWRAEUS": r"\{a\b\}"}


def rtf(entries, header=""):
    return rf"{{\rtf1\ansi{header}{{\*\cxrev100}}\cxdict{{\stylesheet{{\s0 Normal;}}}}{entries}}}"


def escaped(text, codec):
    return "".join(rf"\'{byte:02x}" for byte in text.encode(codec))


@pytest.mark.parametrize("suffix", [".json", ".rtf"])
def test_hong_kong_characters_and_every_operator_survive_a_round_trip(tmp_path, suffix):
    operators = (
        "{&法官} {^s} {re^} {^-^} {^} {.} {,} {-|} {>} {<} {} {^~|)} {^\n^} a{^}b Mr.{-|} 42"
        " :{^} {*-|} {*?} {*($c)} {:stitch:A} {:stitch_last_word:2} {:stop:...} {:attach:x^} {$}"
    )
    entries = AWKWARD | {f"S/{'T/' * n}K": text for n, text in enumerate(operators.split(" "))}
    save_dictionary(entries, tmp_path / f"out{suffix}")
    back = load_dictionary(tmp_path / f"out{suffix}", STANDARD_LAYOUT)
    assert (back.problems, back.entries.keys()) == ([], entries.keys())
    assert {outline: back.entries[outline] for outline in AWKWARD} == AWKWARD
    for outline, translation in entries.items():
        assert pieces_of(back.entries[outline]) == pieces_of(translation)
    assert suffix == ".json" or (tmp_path / "out.rtf").read_bytes().isascii()


@pytest.mark.parametrize(
    ("translation", "read_back"),
    [
        ("{^ing} the", "{^ing} the"),
        ("of the {re^}", "of the {re^}"),
        ("{^s}{non^}", "{^s} {non^}"),
        ("café{&1}", "café{&1}"),
        ("{^ing} {&a}", "{^ing}{&a}"),
        (".", "{$}."),
        ("{,} and", "{,}and"),
        ("{^法} 官", "{^法官}"),
        ("{^ a^}", "{^ a^}"),
    ],
)
def test_words_stay_apart_in_rtf(tmp_path, translation, read_back):
    save_dictionary({"KAT": translation}, tmp_path / "d.rtf")
    assert load_dictionary(tmp_path / "d.rtf", STANDARD_LAYOUT).entries == {"KAT": read_back}


@given(
    st.text(st.characters(exclude_categories=["C", "Z"], exclude_characters="{}=[\\"), min_size=1)
)
def test_any_text_survives_rtf(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.rtf"
    save_dictionary({"KAT": text}, path)
    assert load_dictionary(path, STANDARD_LAYOUT).entries == {"KAT": text}


@pytest.mark.parametrize(
    "content",
    [
        rtf(r"{\*\cxs KAT}\u-30159?\u21151?\u-10144?\u-8478?"),
        rtf(r"{\*\cxs KAT}{\uc0\u35377 }{\uc0\u21151 }{\uc0\u55392 \u57058 }"),
        rtf(r"\uc2{\*\cxs KAT}\u35377\'b3\'5c\u21151\'a5\\\u55392??\u57058??"),
        rtf(r"{\*\cxs KAT}" + escaped("許功𨋢", "big5hkscs"), r"\ansicpg950"),
        rtf(r"{\*\cxs KAT}\'b3\\\'a5\\" + escaped("𨋢", "big5hkscs"), r"\ansicpg950"),
        rtf(
            r"{\*\cxs KAT}{\f1 " + escaped("許功𨋢", "big5hkscs") + "}",
            r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset136 MingLiU;}}",
        ),
        rtf(r"{\*\cxs KAT}許功𨋢", r"\ansicpg950").encode("big5hkscs"),
        rtf(r"{\*\cxs KAT}許功𨋢").encode("utf-8"),
        rtf("\r\n{\\*\\cxs KAT}許\r\n功{\\*\\cxcomment no{\\b pe}}𨋢\r\n").encode("utf-8-sig"),
    ],
)
def test_rtf_as_programs_write_it(load, content):
    assert load("d.RTF", content)[:3:2] == ({"KAT": "許功𨋢"}, [])


@pytest.mark.parametrize(
    ("markup", "translation"),
    [
        (r"\cxds ing", "{^ing}"),
        (r"re\cxds ", "{re^}"),
        (r"{\cxp. }", "{.}"),
        (r"{\cxp/}", "{^/^}"),
        (r"{\cxfing a}", "{&a}"),
        (r"Mr.\cxfc", "Mr.{-|}"),
        (r"\par\pard\s1 {\cxa Q.}", "{^\n^}Q."),
        (r"a\~b\_c", "a\xa0b-c"),
        (r"caf\'e9", "café"),
        (r"\cxfing Z.", "{&Z.}"),
        (r"\cxfc\cxfing a\cxfing b\cxds ", "{-|}{&a}{&b}{^}"),
        (r"{\cxstit a}", "{:stitch:a}"),
        (r"{\*\cxplovermacro retro_insert_space}", "=retro_insert_space"),
        (r":\cxds ", ":{^}"),
        (r"{\cxds -wise}", "{^-wise}"),
        (r"{non-\cxds}", "{non-^}"),
        (r"I see{\cxp, }", "I see{,}"),
        (".", "{.}"),
        (r",{\*\cxsvatdictentrydate\yr2006\mo5\da10}", "{,}"),
        (r"\u27861?\u-10144?\u-8478?{\*\cxcomment a}", "法𨋢"),
        (r"cat\*\cxflags 4", "cat"),
    ],
)
def test_rtf_markup_becomes_plovers_operators(load, markup, translation):
    """The last entry is read in another way from the rest, and no entry may alter the next."""
    entries = rf"{{\*\cxs KAT}}{markup}" + "\r\n" + rf"{{\*\cxs A}}a{{\*\cxs O}}{markup}"
    expected = {"KAT": translation, "A": "a", "O": translation}
    assert load("d.rtf", rtf(entries))[:4] == (expected, 1, [], True)


@pytest.mark.parametrize(
    ("damaged", "kept", "reason"),
    [
        ("dog}", {"TKOG": "dog"}, "stray }"),
        ("do}g", {}, "stray }"),
        (r"{\cxfing dog", {}, "never closed"),
        (r"dog{\*\cxcomment oops", {}, "never closed"),
        ("do{g", {}, "never closed"),
    ],
)
def test_a_stray_brace_is_listed_and_spoils_no_other_entry(load, damaged, kept, reason):
    entries = rf"{{\*\cxs A}}a{{\*\cxs TKOG}}{damaged}" + "\r\n" + r"{\*\cxs O}{\b o}{\*\cxs E}e"
    dictionary = load("d.rtf", rtf(entries))
    assert (dictionary.entries, dictionary.is_whole) == (
        {"A": "a", "O": "o", "E": "e"} | kept,
        True,
    )
    assert [(outline, reason in why) for outline, why in dictionary.problems] == [("TKOG", True)]


def test_entries_may_lie_in_groups_and_have_the_number_sign_last(load):
    dictionary = load("d.rtf", rtf(r"{{\*\cxs 18#}18}{\f0 {\*\cxs KAT/-D#}a}{{\*\cxs O}o}"))
    assert dictionary[:4] == ({"#S-L": "18", "KAT/#-D": "a", "O": "o"}, 2, [], True)


def test_western_bytes_load_and_undeclared_big5_is_listed_until_it_is_named(load):
    content = rtf(r"{\*\cxs KAF}café{\*\cxs TPAT}").encode("cp1252")[:-1] + "法官}".encode("big5")
    guessed = load("d.rtf", content)
    assert guessed.entries == {"KAF": "café"}
    assert "looks like Big5" in str(guessed.problems[0])
    named = load("d.rtf", rtf(r"{\*\cxs TPAT}法官").encode("big5"), "big5hkscs")
    assert named.entries == {"TPAT": "法官"}


def test_a_file_cut_short_gives_its_whole_entries_and_lists_the_last(load):
    dictionary = load("d.rtf", rtf(r"{\*\cxs KAT}cat{\*\cxs TKOG}dog")[:-2])
    assert (dictionary.entries, dictionary.is_whole) == ({"KAT": "cat"}, False)
    assert [*map(str, dictionary.problems)] == ["TKOG\tthe file is cut short here"]


def test_json_as_people_save_it(load):
    text = json.dumps(AWKWARD, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    assert load("d.json", text.encode("utf-8-sig")).entries == AWKWARD
    assert load("d.json", text.encode("big5hkscs"), "big5hkscs").entries == AWKWARD
    assert load("d.json", '{"kat/15/-E": "x"}').entries == {"KAT/#SA/E": "x"}


def test_each_entry_that_cannot_be_used_is_listed(load):
    bad = {
        "XYZ": ("text", "is not a stroke"),
        "KAT//S": ("text", "is not a stroke"),
        "A": ("{#Control_L(a)}", "never run"),
        "O": ("{PLOVER:QUIT}", "never run"),
        "E": ("=undo", "never run"),
        "U": ("{MODE:CAPS}", "not supported"),
        "-F": ("{:unknown:x^}", "not supported"),
        "-R": ("{=[aeiou]/an^/a^}", "not supported"),
        "-P": ("{MODE:SET_SPACE:^}", "not supported"),
        "-B": ("a{*!}", "not supported"),
        "S": ("{oops", "braces"),
        "T": ("", "empty"),
        "K": (7, "not text"),
        "P": ("\ud800", "control character"),
        "W": ("{&[1公事|2工事]}", "menu"),
        "H": ("x" * 1001, "longer than"),
    }
    pairs = json.dumps({outline: text for outline, (text, _) in bad.items()})[1:]
    dictionary = load("d.json", '{"KAT": "first", "KAT": "last", ' + pairs)
    reasons = dict(dictionary.problems)
    assert dictionary.entries == {"KAT": "last"}
    assert "more than once" in reasons.pop("KAT")
    assert reasons.keys() == bad.keys()
    assert all(bad[outline][1] in reason for outline, reason in reasons.items())

    damaged = load("d.rtf", rtf(r"{\*\cxs\f0 A}a{\*\cxs {O}}o{\cxs E}e"))
    assert (damaged.entries, [p.outline for p in damaged.problems]) == ({"E": "e"}, ["A"])
    conflict = r"{\*\cxs A}{\cxconf [{\cxc to}|{\cxc too}]}{\*\cxs O}\cxdstroke"
    assert [problem.outline for problem in load("d.rtf", rtf(conflict)).problems] == ["A", "O"]


@given(st.text("{}^&=|\\[1a2 #:-\n", max_size=8))
def test_the_quick_check_passes_only_usable_translations(translation):
    if PLAINLY_USABLE.fullmatch(translation):
        assert pieces_of(translation)


@given(
    st.frozensets(st.sampled_from(STANDARD_KEYS), min_size=1), st.text("#STAO*-EFTS", max_size=5)
)
def test_the_quick_check_passes_exactly_the_usual_notation(keys, notation):
    assert STANDARD_LAYOUT.usual_notation.fullmatch(str(Stroke(keys)))
    if STANDARD_LAYOUT.usual_notation.fullmatch(notation):
        assert str(Stroke.parse(notation)) == notation


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("d.json", '{"TPAT": "法"}'.encode("big5"), "not utf-8 text.*--encoding"),
        ("d.json", '{"KAT": "ca', "cut short.*line 1"),
        ("d.json", "[]", "not a JSON object"),
        ("d.json", "[" * 100_000, "not valid JSON"),
        ("d.rtf", "KAT cat", "not RTF"),
        ("d.rtf", rtf("{" * 100), "nested more than 100 deep"),
        ("d.rtf", b" " * (64 * 2**20 + 1), "limit of 64 MB"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(load, name, content, complaint):
    with pytest.raises(CantostenoError, match=complaint):
        load(name, content)


def test_clashes_with_the_theory_are_listed(tmp_path, theory):
    entries = {"TPAT": "fat", "STKPWHR": "Q", "KAT/*": "x", "TPAT/TPAT": "y", "TPAFRPBLGTS": "z"}
    save_dictionary(entries, tmp_path / "d.json")
    as_job = dict(shelve(tmp_path / "d.json", "job", theory).problems)
    assert list(as_job) == ["STKPWHR", "KAT/*", "TPAT"]
    assert "hides the theory's own meaning: the syllable faat" in as_job["TPAT"]
    assert list(dict(shelve(tmp_path / "d.json", "english", theory).problems)) == [*as_job][:2]


def test_the_built_in_english_is_all_usable():
    assert built_in_english().problems == []
    assert dict(Shards(built_in_english().entries)) == built_in_english().entries


def test_convert_lists_what_it_leaves_out_and_never_writes_over_a_file(tmp_path):
    source, copy = tmp_path / "mine.json", tmp_path / "mine.rtf"
    source.write_text('{"HREUP": "𨋢", "A": "{#Left}"}', "utf-8")
    before = source.read_bytes()
    assert run("dictionary", "convert", source, copy).startswith("A\tit is a command")
    assert "never written over" in fails("dictionary", "convert", copy, source)
    assert "left alone" in fails("transcribe", "--dictionary", source, "-o", source, stdin="A")
    assert source.read_bytes() == before
    assert "the syllable lip" in run("dictionary", "check", copy)
    assert run("transcribe", "--dictionary", copy, stdin="HREUP") == "𨋢\n"


def test_a_save_that_fails_leaves_no_file(tmp_path):
    with pytest.raises(UnicodeError):
        save_dictionary({"A": "\ud800"}, tmp_path / "d.json")
    assert list(tmp_path.iterdir()) == []


def test_a_server_follows_its_files_and_a_bad_reload_leaves_the_last_good_one(new_court, tmp_path):
    job = tmp_path / "job.rtf"
    save_dictionary({"KAZ": "舊"}, job)
    court = new_court(extra='[dictionaries]\njob = ["job.rtf"]').start()
    viewer = court.viewer()
    job.write_text(rtf(r"{\*\cxs KAZ}half{\*\cxs KAT}cut")[:-2])
    viewer.until(lambda viewer: viewer.status["stale_dictionary"])
    court.write("{KAZ}")
    viewer.until_it_reads("舊")

    save_dictionary({"KAZ": "新"}, job)
    viewer.until(lambda viewer: not viewer.status["stale_dictionary"])
    court.write("{KAZ}")
    viewer.until_it_reads("舊新")
    assert eventually(lambda: "last good dictionary stays" in court.log)

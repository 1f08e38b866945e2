import tracemalloc
from operator import sub

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cantosteno.decoders.bigrams import Bigrams
from cantosteno.decoders.context_scorers import ContextWindow
from cantosteno.decoders.decoder import CONTEXT, Decoder
from cantosteno.decoders.lines import LineDecoder
from cantosteno.decoders.model import BIGRAMS, Model
from cantosteno.lexicon.meanings import Unit
from cantosteno.text import is_han

SYLLABLES = "faat gun zing jan hai m nei ngo dei maai si gaan hyun coek".split()


@pytest.fixture(scope="module", params=["neural", "fast"])
def decode(request, model, theory):
    chosen = Model(fast=True) if request.param == "fast" else model
    return lambda line, **options: LineDecoder(chosen, theory, assess=True, **options).decode(line)


def flags_of(decoded):
    pairs = zip(decoded.pieces, decoded.assessments, strict=True)
    return {piece: seen.flags for piece, seen in pairs if seen.flags}


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("faat gun gok haa", "法官閣下"),
        ("ngo dei mou heoi gwo go dou 。", "我哋冇去過嗰度。"),
        ("keoi hai ngan hong zou je", "佢喺銀行做嘢"),
        ("nei dei soeng maai6 lau", "你哋想賣樓"),
        ("nei dei soeng maai5 lau", "你哋想買樓"),
        ("zyu hai nei deon dou", "住喺彌敦道"),
        ("keoi 喺 Hong Kong 3 nin", "佢喺Hong Kong 3年"),
        ("saa gei seoi", "卅幾歲"),
        ("sei aa ng seoi", "四十五歲"),
        ("keoi bei zo cat aa baat man ngo", "佢畀咗七十八蚊我"),
        ("saa ng seoi", "卅五歲"),
        ("ji aa saam seoi", "二十三歲"),
        ("gei aa man", "幾十蚊"),
        ("gei aa maan", "幾十萬"),
        ("gei aa nin", "幾十年"),
        ("gei aa ci", "幾十次"),
        ("一百四 aa ng man", "一百四十五蚊"),
        ("coi ding bei gou mou zeoi", "裁定被告無罪"),
        ("ngo liu gaai cing fong", "我了解情況"),
        ("saam jyut jaa sei hou", "三月廿四號"),
        ("haa zau loeng dim bun", "下晝兩點半"),
        ("FAAT GUN", "法官"),
        ("ｆａａｔ　ｇｕｎ", "法官"),
    ],
)
def test_context_chooses_the_characters(decode, line, text):
    assert decode(line).text == text


def test_a_courts_words_are_written_and_halves_of_two_words_are_not_joined(model, theory):
    def decoded(line, *names):
        return LineDecoder(model, theory, names=names).decode(line).text

    assert decoded("ging fong sau dou di duk ban") == "警方搜到啲毒品"
    assert decoded("nei jat di dou m gok dak ho ji") == "你一啲都唔覺得可疑"
    assert decoded("cing man jing daai leot si").startswith("請問")
    assert decoded("cing man jing daai leot si", "邢啟聰") == "請問邢大律師"
    assert decoded("wai hei waa ngo zi", "禤煒晞") == "煒晞話我知"


def test_the_neural_scorer_objects_to_the_second_half_of_another_word(model):
    decoder = Decoder(model)
    decoder.update([Unit(("ci",)), Unit(("sin",)), Unit(text="。")])
    slot = decoder.slots[1]
    after = dict(zip(slot.symbols, map(sub, slot.joins["黐"], slot.weights), strict=True))
    assert after["善"] < -0.5
    assert after["線"] == 0


def test_aa_is_ten_only_after_a_digit(decode):
    assert "十" not in decode("se aa ng seoi").text


@pytest.mark.parametrize(
    "line",
    [
        "gau aa 唔 goi",
        "死 aa ng gei dak zo",
        "四點 aa ng gei dak",
        "ho ji aa gei si dou dak",
        "ho ji aa jat ding ho ji",
        "m gau aa 嗰 si ngo mou cin",
        "ngo zi gei aa jat go jan",
        "heoi saa ling baai saan",
    ],
)
def test_words_that_sound_like_digits_make_no_number(model, theory, line):
    assert set("十卅").isdisjoint(LineDecoder(model, theory).decode(line).text)


def test_a_ten_needs_a_digit_though_the_text_before_has_settled(model):
    def ten_after(settled):
        decoder = Decoder(model)
        decoder.update([Unit(text=settled)])
        decoder.settle(1)
        return decoder.update([Unit((sound,)) for sound in ("aa", "gei", "man")])[0]

    assert ten_after("一百二") == "十" != ten_after("可以")


@pytest.mark.parametrize(
    "line", ["jau di saa jat lou dit 。", "gau aa go 。", "di saa ng gin zo 。"]
)
def test_a_ten_that_may_be_other_words_is_flagged(model, theory, line):
    decoded = LineDecoder(model, theory, assess=True).decode(line)
    assert {*decoded.pieces} & {*"十卅"} <= flags_of(decoded).keys()


def test_a_lazy_sound_is_read_as_meant_and_flagged(decode):
    assert "lazy" in flags_of(decode("zung gok ngan hong"))["國"]
    assert "lazy" in flags_of(decode("ngo dei hou loi mou gin"))["耐"]
    assert "耐" not in decode("ngo dei hou loi mou gin", lazy_sounds=False).text


def test_a_misstroke_is_flagged_with_its_repair(decode):
    seen = decode("keoi dei heoi zo ging caat zung bou zaap hap").assessments  # A clean line.
    assert not any("misstroke" in each.flags for each in seen)
    slip = decode("hoeng gong dak bit hang zing koi zing fu").assessments[6]  # keoi, less a key
    assert "misstroke" in slip.flags
    assert slip.alternatives[1] == "區"


def test_what_context_cannot_decide_is_flagged_and_plain_speech_is_not(decode):
    assert flags_of(decode("faat gun gok haa ， ngo mou kei taa man tai 。")) == {}
    seen = decode("keoi waa soeng maai 。", special_codes=False).assessments[3]
    assert set(seen.alternatives[:3]) >= {"買", "賣"}
    assert seen.confidence < 0.95


def test_the_bigram_measure_tells_a_word_from_a_chance_meeting(model):
    assert model.bigrams.measure("警", "察") > 2
    assert model.bigrams.measure("警", "擦") < model.bigrams.measure("警", "察") - 2
    assert model.bigrams.measure("嘅", "咗") < 0


def test_measuring_after_every_character_takes_a_few_megabytes(model):
    bigrams = Bigrams(model.folder / BIGRAMS)
    tracemalloc.start()
    try:
        for character in bigrams.characters:
            bigrams.measure(character, "人")
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 5 * 2**20


def test_a_domain_favours_its_own_words(decode, domains):
    line = "keoi cit sin"
    scorer = domains["traffic"].scorer
    general = domains["court"].scorer
    assert scorer.score([scorer.start()], ["切線"]) > general.score([general.start()], ["切線"])
    assert decode(line, domain=domains["traffic"]).text == "佢切線"


def test_a_line_longer_than_a_block_reads_as_its_sentences_do(decode):
    assert decode("faat gun gok haa ， ngo tung ji 。 " * 60).text == "法官閣下，我同意。" * 60


@given(st.lists(st.sampled_from([*SYLLABLES, "。", "P12", "𨋢", "😀", "maai9"]), max_size=30))
def test_every_token_gives_one_piece(decode, tokens):
    decoded = decode(" ".join(tokens))
    for token, piece, seen in zip(tokens, decoded.pieces, decoded.assessments, strict=True):
        assert is_han(piece) if token in SYLLABLES else piece == token
        assert 0 <= seen.confidence <= 1


def test_nothing_grows_as_the_day_goes_on(model):
    decoder, tail = Decoder(model), []
    for syllable in SYLLABLES * 20:
        tail.append(Unit((syllable,)))
        decoder.update(tail)
        if len(tail) > 8:
            decoder.settle(1)
            del tail[0]
    assert (len(decoder.search), len(decoder.places), len(decoder.context)) == (8, 8, CONTEXT)


def written_one_at_a_time(decoder, units):
    for count in range(1, len(units) + 1):
        texts = decoder.update(units[:count])
    return texts


@pytest.mark.parametrize("fast", [False, True])
def test_a_window_that_grows_scores_much_as_the_whole_text_does(model, fast):
    scorer = (Model(fast=True) if fast else model).context_scorer
    inputs = "。 ngo dei mou heoi gwo go dou ， keoi hai ngan hong zou je 。".split()
    window, rows = ContextWindow(scorer, []), []
    for count, name in enumerate(inputs, 1):
        window.add([name])
        assert window.unfinished <= scorer.look_ahead + 1
        scores = window.score().alone
        rows[count - len(scores) :] = scores
    for name, row, whole in zip(inputs, rows, scorer.score(inputs).alone, strict=True):
        if name.isascii():
            assert 10**row == pytest.approx(10**whole, abs=1e-5 if fast else 0.1)


def test_sounds_that_are_taken_back_leave_no_trace(model):
    kept = [Unit((syllable,)) for syllable in SYLLABLES[:4]]
    undone, fresh = Decoder(model), Decoder(model)
    written_one_at_a_time(undone, kept + [Unit((syllable,)) for syllable in SYLLABLES[4:]])
    assert undone.update(kept) == fresh.update(kept)
    assert undone.slots == fresh.slots


def test_a_stroke_has_only_a_few_inputs_scored_and_fixed_text_seldom_any(model, monkeypatch):
    scorer, read = model.context_scorer, []
    resume = scorer.resume

    def counted(padded, *rest):
        read.append(len(padded) - 2)
        return resume(padded, *rest)

    monkeypatch.setattr(scorer, "resume", counted)
    written_one_at_a_time(Decoder(model), [Unit((syllable,)) for syllable in SYLLABLES])
    assert max(read) == scorer.look_ahead + 1
    read.clear()
    written_one_at_a_time(Decoder(model), [Unit(text="法")] * 100)
    assert len(read) < 10
    assert max(read) <= 2 * CONTEXT + 1

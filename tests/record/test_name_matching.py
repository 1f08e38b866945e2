import random
from typing import NamedTuple

import pytest

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.name_forms import Form, forms_of
from cantosteno.record.read.anonymity import Mask, Names, gives_away
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import Token


class Order(NamedTuple):
    number: int
    name: str
    alias: str
    forms: tuple[Form, ...]


def names_of(*written, listed=(), unticked=()):
    orders = [
        Order(number, name, alias, tuple(f for f in forms_of(name) if f.text not in unticked))
        for number, (name, alias) in enumerate(zip(written, "XYZ", strict=False), 1)
    ]
    return Names(orders, listed)


def transcript_of(pieces, **fields):
    """A token for each piece, all settled. A ? is an untranslated stroke."""
    transcript = Transcript()
    for number, piece in enumerate(pieces, 1):
        transcript.tokens.put(Token(number, 0, piece, "raw" if piece == "?" else "text", **fields))
        if fields:  # An editor has set them, after every order.
            transcript.edits[number] = (99,)
    transcript.settled_through = len(pieces)
    return transcript


def shown(names, transcript, through=10**6):
    tokens = [token for token in transcript if token.id <= through]
    masks = names.masks(transcript, tokens)
    return "".join(masks.get(token.id, token).text for token in tokens)


@pytest.mark.parametrize(
    "spelling",
    "陳美玲|陳美鈴|塵尾零|陈美玲|陳美寧|陳美\uf9ad|陳……美玲|陳， 美玲|陳，呃，美玲"
    "|陳陳美玲|陳美……美玲"
    "|陳，即係，美玲|陳美，陳美玲|陳美玲玲|陳\u200b美玲|美玲|美鈴|美，呃，玲"
    "|Chan Mei Ling|CHAN Mei-ling"
    "|Meiling Chan|Mei Ling|chanmeiling|Ｃｈａｎ Mei Ling|Chan, er, Mei Ling|陳Mei Ling|Chan美玲"
    "|C-H-A-N Mei Ling|May Ling Chan|Chan May-ling|May Ling"
    "|M.L. Chan|M. L. Chan|Chan ML|CHAN M-l".split("|"),
)
def test_a_name_is_replaced_however_it_is_written(spelling):
    names = names_of("陳美玲")
    assert names.mask(f"我見到{spelling}行過。") == "我見到X行過。"
    assert shown(names, transcript_of(f"我見到{spelling}行過。")) == "我見到X行過。"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("陳小姐同陳太", "X小姐同X太"),
        ("陳生意見", "X生意見"),
        ("Ms. Chan, Miss CHAN, 陳Sir, Chan小姐", "Ms. X, Miss X, XSir, X小姐"),
        ("阿玲，阿陳，Ah Ling，阿美玲", "阿X，阿X，Ah X，阿X"),
        ("玲姐話小玲同玲玲，美姨，陳仔，老陳", "X姐話小X同X，X姨，X仔，老X"),
        ("Ling姐同阿May，美玲姐", "X姐同阿X，X姐"),
        ("係鈴姐。", "係□□□姐。"),
        ("我姓陳。", "我姓X。"),
        ("我嘅美玲", "我嘅X"),
        ("對方美玲", "對方X"),
        ("母親陳美玲", "母親X"),
        ("陳美玲，陳美玲", "X，X"),
        ("Chan Mei Ling, Chan Mei Ling", "X, X"),
        ("係陳美林。", "係□□□。"),
        ("係陳尾林。", "係□□□。"),
        ("係陳秀玲。", "係□□□。"),
        ("係黃美玲。", "係□□□。"),
        ("阿陳美林", "阿□□□"),
        ("陳美話佢唔知", "□□□話佢唔知"),
        ("塵小姐", "□□□小姐"),
    ],
)
def test_only_the_name_is_hidden(text, expected):
    assert names_of("陳美玲").mask(text) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("陳美玲", "佢仲未領到錢，陳述書好完美。陳大律師。美國。Channel, Meilings"),
        ("陳美玲", "陳大文、陳志強、陳奕迅同陳方安生。劉嘉玲，玲瓏。新陳代謝。Chan Tai Man"),
        ("鍾麗雲", "你鍾唔鍾意？"),
        ("江志明", "去過長江。Hong Kong"),
        ("吳志明", "後天唔去"),
        ("戴志明", "佢戴咗口罩"),
        ("曾志明", "佢曾表示，我曾去過"),
        ("李明", "經理明日返，道理明顯"),
        ("蘇志明", "So what?"),
        ("Mark White", "mark the white car"),
        ("Maria Santos", "More marine life"),
        ("陳美玲（第一證人，女，14歲）", "第一證人係女仔，2014年嗰陣14歲"),
        ("事主：陳美玲 (PW1)", "事主即係PW1"),
        ("培正中學", "我讀中學"),
        ("大發貿易有限公司", "阿公間有限公司做貿易"),
        ("Chan Mei Ling and Lee Tai Man", "you and me"),
        ("St. Paul's Convent School", "the School"),
        ("何志明", "任何生意"),
        ("方心怡", "辯方律師"),
        ("李嘉欣", "你先生"),
        ("盧少芬", "嗰位老先生"),
        ("陳美玲", "美女好細小，玲瓏。I may sing in May"),
        ("方心怡", "小心啲，擔心仔女"),
        ("李家明", "我家姐明明證明仔女，明唔明？明。"),
        ("高志明", "好高，最高就係佢"),
        ("何志明", "如何？為何唔去？"),
        ("蘇怡", "So I did, so y"),
        ("陳慧婷", "I was waiting"),
        ("José", "Josephine, Jose\u0301phine"),
        ("何安", "He said so。Is he an officer。Yes, Sir, he did。I saw the doctor. He left"),
        ("何麗萍", "help。HELP。He"),
        ("何燦", "He can go"),
        ("何儀詩", "he is。He is"),
        ("宋嫦娥", "a change。Song。I miss song"),
        ("龍友安", "Long ago。You and I。An hour"),
    ],
)
def test_ordinary_words_are_left(name, text):
    assert names_of(name).mask(text) == text


def test_case_accents_and_width_make_no_difference():
    assert names_of("José").mask("JOSÉ、Jose、Jose\u0301、ｊｏｓｅ") == "X、X、X、X"
    assert names_of("Ann Lee").mask("ANN-LEE。Joann Lee。Lee Ann") == "X。Joann □□□。X"


def test_a_name_in_letters_is_hidden_in_its_english_spelling():
    assert names_of("Chan Mei Ling").mask("May Ling Chan, in May") == "X, in May"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("李家明", "小明知道", "小X知道"),
        ("李家明", "我聽講明哥唔喺度", "我聽講X哥唔喺度"),
        ("李家明", "小明白色嗰架車", "小X白色嗰架車"),
        ("何志明", "我同志明知道", "我同X知道"),
        ("陳美玲", "細玲同小Ling，小，呃，玲", "細X同小X，小，呃，X"),
        ("陳美雪", "小雪話", "小□□□話"),
        ("梅志明", "佢話梅醫生嚟咗", "佢話□□□醫生嚟咗"),
    ],
)
def test_a_name_is_hidden_though_it_makes_a_word_with_a_neighbour(name, text, expected):
    assert names_of(name).mask(text) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("陳美玲", "係陳打我，陳當時摑我，陳摑我", "係□□□打我，□□□當時摑我，□□□摑我"),
        ("陳美玲", "陳可能喺陳宅", "□□□可能喺□□□宅"),
        ("張美玲", "張表示，張媽媽同張主任", "□□□表示，X媽媽同X主任"),
        ("陳美玲", "陳小朋友，陳老太，陳Miss", "X小朋友，X老太，XMiss"),
        ("陳美玲", "有個玲字，有個美字", "有個□□□字，有個□□□字"),
        ("陳美玲", "玲小姐，玲B，陳玲話", "□□□小姐，XB，□□□話"),
        ("陳美玲", "陳X玲，陳咩嘢玲", "□□□X□□□，□□□咩嘢□□□"),
        ("陳美玲", "Chan話。The Chan family。C-H-A-N", "□□□話。The □□□ family。□□□"),
        ("陳美玲", "The Chans came。the Chans。Chans", "The □□□ came。the □□□。Chans"),
        ("陳美玲", "Chan Mei Lin。Chan Sau Ling", "□□□。□□□"),
        ("陳美玲", "而凍親，美麗個味，玲瓏個零。", "□□□，□□□，□□□。"),
        ("文樂瑤", "我話樂要你唔好走", "我話□□□你唔好走"),
        ("曾志明", "曾表示。係曾打我", "□□□表示。係□□□打我"),
        ("鄭志明", "鄭永遠都唔肯", "□□□永遠都唔肯"),
        ("葉梓晴", "葉就推開我", "□□□就推開我"),
        ("陳李美玲", "陳李女士", "X女士"),
        ("阿玲", "玲姐", "X姐"),
        ("Chan Mei Ling", "阿Ling同Ling姐，姓Chan", "阿X同X姐，姓X"),
        ("Chan Mei Ling", "Ling話。Ling Tak Wah。May I?", "□□□話。Ling Tak Wah。May I?"),
        ("CHOI Ka-yan", "Tsoi Kar Yan。Ms Choy", "X。Ms X"),
        ("CHAN, Mei Ling Mary", "Mei Ling。Mary Chan", "X。X"),
        ("Muhammad Khan", "Mohamed。Mohammad", "□□□。□□□"),
        ("Maria Cristina dela Cruz", "Christina。Ms Delacruz", "□□□。Ms X"),
        ("Mary-Jane Smith-Jones", "Jane。Ms Smith", "X。Ms X"),
        ("香港培正中學", "我讀培正", "我讀X"),
        ("彩虹邨紅萼樓1203室", "彩虹邨嘅紅萼樓，1203室", "X嘅X，X"),
        ("九龍塘窩打老道123號5樓", "窩打老道123號", "XX"),
        ("ABC Trading Co. Ltd.", "ABC", "X"),
        ("陳美玲", "見到陳。美玲", "見到□□□。X"),
        ("陳美玲", "陳美\n玲。", "□□□\n□□□。"),
        ("陳美玲", "陳。美。玲。", "□□□。□□□。□□□。"),
        ("陳美玲", "你姓咩？\n陳。", "你姓咩？\n□□□。"),
        ("陳美玲", "跟住陳就走咗", "跟住□□□就走咗"),
        ("高志明", "佢係高。志明", "佢係□□□。X"),
        ("陳美玲", "耳東陳，美麗個美，王字邊個玲。", "□□□，□□□，□□□。"),
        ("黃志強", "草頭黃，意志嘅志，堅強嘅強", "□□□，□□□，□□□"),
    ],
)
def test_a_part_of_a_name_is_hidden(name, text, expected):
    assert names_of(name).mask(text) == expected


def test_an_unticked_title_is_left_in_letters_too():
    names = names_of("陳美玲", unticked=("陳先生",))
    assert names.mask("Mr Chan，Chan先生，Ms Chan") == "Mr Chan，Chan先生，Ms X"


def test_initials_are_derived_from_a_name_in_letters():
    assert names_of("Chan Mei Ling").mask("M.L. Chan and Chan M L") == "X and X"
    assert names_of("Ann Lee").mask("A. Lee, a Lee") == "X, a □□□"


def test_a_nickname_that_is_also_a_rare_word_waits_for_an_editor():
    assert names_of("黃志強").mask("強哥同小強") == "X哥同小□□□"


def test_a_given_name_is_hidden_when_spelt_with_a_common_character():
    assert names_of("李嘉欣").mask("我同家欣去，大家欣賞") == "我同X去，大家欣賞"


def test_an_unticked_form_is_left():
    names = names_of("陳美玲", unticked=("陳先生", "美玲"))
    assert names.mask("陳先生同美玲，陳小姐同陳美玲") == "陳先生同美玲，X小姐同X"


def test_a_listed_name_is_no_near_miss_but_never_uncovers_the_name():
    names = names_of("陳美玲", listed=["陳美林", "黃美玲", "陳美鈴", "美玲", "陳小姐"])
    assert names.mask("陳美林、黃美玲、陳美鈴、美玲、陳小姐") == "陳美林、黃美玲、X、X、X小姐"


def test_a_form_that_two_people_share_gets_both_aliases():
    names = names_of("陳美玲", "陳美芳")
    assert names.mask("陳美芳同陳美玲，陳小姐，阿美，阿芳") == "Y同X，X/Y小姐，阿X/Y，阿Y"
    assert names_of("陳美", "陳美玲").mask("陳美鈴同陳美") == "Y同X"


def test_places_are_found_with_their_orders_and_forms():
    assert list(names_of("陳美玲", "陳大文").find("陳女士\n陳美林\n大文")) == [
        (1, Form("陳小姐", "title"), 0, 1, False),
        (2, Form("陳小姐", "title"), 0, 1, False),
        (1, None, 4, 7, False),
        (2, Form("大文", "given"), 8, 10, False),
    ]


def test_masks_go_by_token_and_look_beyond_the_run():
    names, transcript = names_of("陳美玲"), transcript_of(["見陳", "?", "玲。", "陳", "美林呀"])
    assert shown(names, transcript) == "見X?。□□□呀"
    assert names.masks(transcript, [transcript.tokens[5]])[5] == Mask("呀", 4, is_near_miss=True)
    assert names.masks(transcript, [transcript.tokens[1]])[1] == Mask("見X", 1)
    assert sorted(names.affected_by(transcript, [4])) == [1, 2, 3, 5]


def test_an_editor_can_clear_anything_but_the_name_itself():
    transcript = transcript_of("陳美林。陳小姐。陳美鈴。陳美玲。陈美玲。", not_a_name=True)
    assert shown(names_of("陳美玲"), transcript) == "陳美林。陳小姐。陳美鈴。X。X。"
    assert shown(names_of("陳小姐"), transcript_of("陳小姐", not_a_name=True)) == "X小姐"


@pytest.mark.parametrize(
    ("text", "released"),
    [
        ("見到陳", "見到"),
        ("見到陳，即", "見到"),
        ("見到陳美", "見到"),
        ("見到陳秀", "見到"),
        ("見到美", "見到"),
        ("見到Ms Ch", "見到Ms "),
        ("見到阿", "見到阿"),
        ("見到陳美玲", "見到X"),
        ("係耳東", "係"),
        ("係美麗個", "係"),
        ("見到陳述書", "見到陳述書"),
        ("見到陳。", "見到□□□。"),
    ],
)
def test_an_ending_that_could_become_a_name_waits(text, released):
    names, transcript = names_of("陳美玲"), transcript_of(text)
    assert shown(names, transcript, names.resolved_through(transcript)) == released


def test_an_ending_that_reads_as_words_only_for_now_waits():
    names, transcript = names_of("李家明"), transcript_of("證明仔女")
    assert shown(names, transcript) == "證明仔女"
    assert shown(names, transcript, names.resolved_through(transcript)) == "證"
    assert "明" not in names.mask("證明仔女朋友")


def test_no_character_is_released_and_then_hidden():
    names, draw = names_of("陳美玲", "李家豪"), random.Random(0)
    pieces = [
        *"陳美玲鈴塵家豪阿我話呃，。?小姐仔",
        "小姐",
        "即係",
        "陳美",
        " Chan ",
        " Mei ",
        " Ling ",
    ]
    for _ in range(300):
        text = "".join(draw.choices(pieces, k=7))
        whole = transcript_of(text)
        hidden = names.masks(whole, list(whole))
        for length in range(1, len(text)):
            part = transcript_of(text[:length])
            masks, through = names.masks(part, list(part)), names.resolved_through(part)
            leaked = [text[at - 1] for at in hidden if at <= through and at not in masks]
            assert not leaked, text


def test_whatever_order_is_accepted_can_be_matched():
    pieces, draw = (
        [*"陳美玲歐陽阿姓生 、（,·-é1김ß", "小姐", "Ms ", "Chan", "Sir"],
        random.Random(1),
    )
    for _ in range(1500):
        try:
            forms = forms_of(written := "".join(draw.choices(pieces, k=draw.randint(1, 6))))
        except CantostenoError:
            continue
        names = names_of(written)
        assert [form for form in forms if names.mask(form.text) == form.text] == [], written


@pytest.mark.parametrize(
    ("name", "alias", "expected"),
    [
        *(("陳美玲", alias, True) for alias in ("陳美鈴", "美玲", "陳女士", "陳某", "陳美林")),
        *(("陳美玲", alias, False) for alias in ("X", "甲女士", "Ms X")),
        ("José", "JOSE", True),
        ("José", "MrJose", True),
    ],
)
def test_an_alias_must_not_give_the_name_away(name, alias, expected):
    assert gives_away(alias, forms_of(name)) is expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("陳美玲", "Chen Meiling。Meiling Chen。Ms Chen。M.L. Chen", "X。X。Ms X。X"),
        ("黄晓东", "Huang Xiaodong。HUANG Hsiao-tung。Xiaodong。Huang話", "X。X。X。□□□話"),
        ("曾志強", "Zeng Zhiqiang。Tseng Chih-chiang", "X。X"),
        ("呂嘉欣", "Lü Jiaxin。LYU Jiaxin。Lv小姐", "X。X。X小姐"),
        ("何安", "He An。Mr He。Mr. He。He先生", "X。Mr X。Mr. X。X先生"),
    ],
)
def test_a_name_is_hidden_in_its_mandarin_spellings(name, text, expected):
    assert names_of(name).mask(text) == expected


def test_no_word_of_the_decoders_is_released_and_then_hidden():
    names, draw = names_of("葉梓晴", "李明"), random.Random(0)
    pieces = [*"你明名情阿小同，。", *"自稱 知情 我同 唔明 話佢 去咗 喺度 啫 不 勝利".split()]
    for _ in range(200):
        text = "".join(draw.choices(pieces, k=6))
        whole = transcript_of(text, spelt_by="model")
        hidden = names.masks(whole, list(whole))
        for length in range(1, len(text)):
            part = transcript_of(text[:length], spelt_by="model")
            masks, through = names.masks(part, list(part)), names.resolved_through(part)
            assert not [at for at in hidden if at <= through and at not in masks], (text, length)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("陳美玲", "mlchan@mail.hk。MLChan。ChanML。m l chan。chan ml", "X@mail.hk。X。X。X。X"),
        ("蘇美玲", "Ms, er, So。Miss... So。Ah, May", "Ms, er, X。Miss... X。Ah, X"),
        ("蘇美玲", "Miss. So。I did not miss. So I left", "Miss. X。I did not miss. So I left"),
        ("李秀安", "Lisa。Li, so I did", "Lisa。□□□, so I did"),
    ],
)
def test_initials_and_titles_count_unless_they_read_as_english(name, text, expected):
    assert names_of(name).mask(text) == expected


def test_a_surname_that_clearly_ends_a_word_is_left():
    mask = names_of("何福強").mask
    assert mask("法庭冇使出任何禁令。我認為何打我") == "法庭冇使出任何禁令。我認為□□□打我"


@pytest.mark.parametrize("surname", "張葉高")
def test_a_surname_that_is_also_a_word_is_hidden_where_a_person_is_meant(surname):
    mask = names_of(f"{surname}志強").mask
    assert mask(f"係{surname}打我。") == "係□□□打我。"
    ordinary = f"我見到{surname}偉傑。我見過張相，塊葉好高㗎。"
    assert mask(ordinary) == ordinary

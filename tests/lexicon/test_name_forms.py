import random

import msgspec
import pytest

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.name_forms import Form, forms_of, next_alias
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.romanisation import romanisations_of
from cantosteno.training.cantonese.mandarin_spellings import mandarin_rows
from cantosteno.training.cantonese.romanisations import romanisation_rows


def texts(written, *kinds):
    return [form.text for form in forms_of(written) if form.kind in kinds]


@pytest.mark.parametrize(
    "written",
    "陳美玲|陳美玲小姐|陳 美 玲|陳美玲、美玲|陳美玲（女）|Ms 陳美玲|陳美玲 美玲|陳美玲 小姐"
    "|陳美玲姐|陳美玲小朋友|陳美玲 (女, 14歲)|陳美玲（第一證人）|ＰＷ１　陳美玲|事主：陳美玲"
    "|控方第一證人陳美玲|陳美玲 (F/14)|陳美玲（2010年3月4日出生）".split("|"),
)
def test_the_forms_of_a_name_however_it_is_typed(written):
    assert forms_of(written) == (
        Form("陳美玲", "name"),
        Form("美玲", "given"),
        *(Form(text, "title") for text in ("陳小姐", "陳先生", "陳醫生", "姓陳")),
        *(Form(text, "familiar") for text in ("阿陳", "阿美", "阿玲")),
        Form("Chan Mei Ling", "romanised", "陳美玲"),
        Form("Mei Ling", "romanised", "美玲"),
    )


@pytest.mark.parametrize(
    ("written", "names", "given", "titled"),
    [
        ("陳美玲 (Chan Mei Ling)", ["陳美玲", "Chan Mei Ling"], ["美玲"], "陳小姐"),
        ("陳美玲（又名陳小玲）", ["陳美玲", "陳小玲"], ["美玲", "小玲"], "陳小姐"),
        ("歐陽美玲", ["歐陽美玲"], ["美玲"], "歐陽小姐"),
        ("陳李雅雯", ["陳李雅雯", "陳雅雯", "李雅雯"], ["雅雯"], "李小姐"),
        ("庹煒晞", ["庹煒晞"], ["煒晞"], "庹先生"),
        ("李國生", ["李國生"], ["國生"], "李先生"),
        ("李娜", ["李娜"], [], "李小姐"),
        ("陳太", [], [], "陳小姐"),
        ("Mary 陳", ["陳Mary"], ["Mary"], "陳小姐"),
        ("Ms Chan Mei-ling", ["Chan Mei-ling"], ["Mei-ling"], "Ms Chan"),
        ("Chan, Mei Ling", ["CHAN Mei Ling"], ["Mei Ling"], "Ms CHAN"),
        ("Mei Ling Chan", ["Mei Ling Chan"], ["Mei Ling"], "Ms Chan"),
        ("Au Yeung Mei Ling", ["Au Yeung Mei Ling"], ["Mei Ling"], "Ms Au Yeung"),
        ("司徒李美玲", ["司徒李美玲", "司徒美玲", "李美玲"], ["美玲"], "李小姐"),
        ("陳李 雅雯", ["陳李雅雯", "陳雅雯", "李雅雯"], ["雅雯"], "李小姐"),
        ("學生陳美玲", ["學生陳美玲", "陳美玲"], ["美玲"], "陳小姐"),
        ("陳美玲（綽號「大眼妹」）", ["陳美玲", "大眼妹"], ["美玲"], "陳小姐"),
        ("陳美玲 花名肥妹", ["陳美玲", "肥妹"], ["美玲"], "陳小姐"),
        ("Or Mei Ling", ["Or Mei Ling"], ["Mei Ling"], "Ms Or"),
        ("Baldev Singh Jr.", ["Baldev Singh Jr"], ["Baldev"], "Mr Singh"),
        ("Siti d/o Ali Khan", ["Siti", "Ali Khan"], ["Ali"], "Mr Khan"),
        ("Jose\u0301 Smith", ["José Smith"], ["José"], "Mr Smith"),
    ],
)
def test_a_name_is_divided_into_its_parts(written, names, given, titled):
    assert texts(written, "name") == names
    assert texts(written, "given") == given
    assert titled in texts(written, "title")


@pytest.mark.parametrize(
    "between", [" ", "", "及", "和", "。", " & ", " @ ", "小姐同", "前名", " 或 "]
)
def test_two_names_are_told_apart(between):
    assert texts(f"陳美玲{between}李大文", "name") == ["陳美玲", "李大文"]


def test_the_longest_list_of_names_is_read():
    assert texts("陳美玲及李大文同" * 24 + "黃志強", "name") == ["陳美玲", "李大文", "黃志強"]


@pytest.mark.parametrize("name", "王或然 李亦名 陳和平 陳永和 李文道 陳小妹 歐陽和平 PW1".split())
def test_a_name_may_look_like_other_words_of_an_order(name):
    assert texts(name, "name") == [name]


@pytest.mark.parametrize("written", ["", "陳", "A", "，。", "小姐", "Ms", "Mr.", "陳、李"])
def test_what_cannot_work_is_refused(written):
    with pytest.raises(CantostenoError, match="a name needs two characters"):
        forms_of(written)


def test_anything_typed_is_refused_or_gives_distinct_forms_that_can_be_stored():
    pieces, draw = (
        [*"陳美玲歐陽阿姓生 、（）,·-é1김", "小姐", "Ms ", "Chan", "又名"],
        random.Random(0),
    )
    for _ in range(2000):
        try:
            forms = forms_of("".join(draw.choices(pieces, k=draw.randint(1, 7))))
        except CantostenoError:
            continue
        assert len({form.text for form in forms}) == len(forms)
        assert msgspec.json.decode(msgspec.json.encode(forms), type=tuple[Form, ...]) == forms


def test_aliases_all_differ():
    taken = []
    for _ in range(200):
        taken.append(next_alias(taken))
    assert taken[:5] == ["X", "Y", "Z", "XA", "XB"]
    assert len(set(taken)) == 200
    assert next_alias(["ｘ", "Z"]) == "Y"


def test_a_character_takes_the_spellings_that_its_homophones_share():
    readings = Readings(f"ling\t4\t{character}\t1\t1" for character in "玲鈴零")
    rows = romanisation_rows(["玲\tling,leng", "鈴\tling", "陳\tchan"], readings)
    assert list(rows) == ["ling\t鈴零\n", "ling,leng\t玲\n"]
    assert {"choi", "choy", "tsoi"} <= set(romanisations_of("蔡"))
    assert romanisations_of("陈")[0] == "chan"


def test_a_character_is_spelt_in_pinyin_and_in_wade_giles():
    rows = mandarin_rows(["char\tkMandarin", "曾\tcéng", "呂\tlǚ", "旅\tlǚ", "志\tzhì", "㐂\t"])
    assert list(rows) == ["lu,lyu,lv\t呂旅\n", "zeng,tseng,ceng\t曾\n", "zhi,chih\t志\n"]

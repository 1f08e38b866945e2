"""Made-up names for measuring. They owe nothing to the recogniser's lists or to its training."""

import random
from collections.abc import Callable

from cantosteno.lexicon.readings import Readings

_SURNAMES = (
    4 * "陳李張黃何林王吳劉梁楊周鄭謝郭蔡許曾"
    + "羅葉鄧馮黎朱胡盧蘇譚余鍾麥潘徐趙高馬廖袁彭蕭伍莫江杜關方呂洪陸姚孫賴唐范區溫莊施沈石文戴"
    + "雷任孔宋丁顏簡凌古龍金田錢夏易卓白毛康連容游熊顧史屈招禤單藍梅武常向成安時路尚牛米賽閔卞"
    + "甘湯程嚴戎祁郁岳"
)
_COMPOUND = "歐陽 司徒 司馬 上官 諸葛 夏侯 皇甫 東方 慕容 端木 令狐 尉遲 張簡 范姜".split()
_GIVEN = (
    "偉志明家嘉文國華俊傑強建永德榮耀輝光成龍健康安平東海山林峰濤波浩宇軒豪賢仁義禮智信忠孝良善勇剛毅"
    "美麗淑慧敏玲珍芳芬蘭梅菊蓮萍霞雲月雪冰玉珠寶金銀秀英婷欣怡詩詠雅靜儀儷穎琪琳瑤瑩潔碧翠紅彩麗君"
    "子小少大天心思念可以若如之亦元正中立世代長久日新春秋冬曉晨旭昇星景朗晴雨露泉清源江河洋松柏楓樹"
    "進達通啟發興旺富貴福祥瑞吉慶喜樂和順泰寧定宏弘廣遠博學書彥哲聰承繼宗祖紹展鵬飛翔鴻燕鳳駿錦炳燊"
)
_SOUNDS = (
    "阿巴貝比博布達戴德迪杜多恩法菲費夫福蓋格戈哈赫霍基吉加傑卡凱科克庫拉萊蘭勞雷里利林盧魯倫羅洛"
    "馬曼梅蒙米莫姆穆納奈尼紐諾帕佩皮普奇喬薩塞桑森沙什斯蘇索塔泰坦特提托瓦威韋維溫沃西希謝辛遜亞耶伊尤約澤茲"
)
_LANDSCAPE = (
    "大小上下東西南北新老長深橫石沙泥田水山坑塘湖涌溪井橋門頭尾背心坪洞嶺崗峒輋壆滘埔磡氹窩坳朗"
    "黃白赤青烏金竹松梅荔蕉蓮茅禾蘆楓榕牛馬羊鹿龍鳳鶴雞魚蠔安寧福昌盛富貴華麗景翠海天和平順泰興"
)
_STREETS, _VILLAGES = "街 街 道 路 里 徑 巷 大道".split(), "村 村 圍 灣 洲 鎮 鄉 縣 山 新村".split()
_BUILDINGS = "邨 苑 樓 閣 大廈 花園 中心 廣場 臺 商場".split()
_TITLES = "先生 小姐 女士 太太 醫生 律師 警長 老師 經理 生 太 伯".split()
_INTRODUCTIONS = "證人 被告人 死者 警員 事主 司機 鄰居 會計 房東 一名叫".split()
# The 5,401 characters of Big5's first level, in everyday use but mostly never in a name.
_EVERYDAY = [
    bytes([first, second]).decode("big5", "ignore")
    for first in range(0xA4, 0xC6)
    for second in (*range(0x40, 0x7F), *range(0xA1, 0xFF))
]

# What comes before the name, the name, and what comes after it.
Mention = tuple[str, str, str]
Inventor = Callable[[], Mention]


class Inventions:
    def __init__(self, dice: random.Random) -> None:
        self._dice, self._readings = dice, Readings.shipped()

    def people(self) -> dict[str, Inventor]:
        pick = self._dice.choice
        return {
            "full name": lambda: ("", pick(_SURNAMES) + self._given(), ""),
            "full name after a role": lambda: (pick(_INTRODUCTIONS), self._respelt(), ""),
            "with a homophone": lambda: ("", self._respelt(), ""),
            "with any character": lambda: ("", pick(_SURNAMES) + self._odd_given(), ""),
            "compound surname": lambda: ("", pick(_COMPOUND) + self._given(), ""),
            "surname and title": lambda: ("", pick(_SURNAMES), pick(_TITLES)),
            "familiar name": lambda: (
                "",
                pick("阿X 阿X X仔 小X 老S".split()).translate(self._one()),
                "",
            ),
            "foreign name": lambda: ("", self._foreign(), ""),
        }

    def places(self) -> dict[str, Inventor]:
        def ending_in(endings: list[str]) -> Inventor:
            pick = self._dice.choice
            return lambda: ("", pick(_LANDSCAPE) + pick(_LANDSCAPE) + pick(endings), "")

        return {
            "made-up street": ending_in(_STREETS),
            "made-up village or town": ending_in(_VILLAGES),
            "made-up estate or building": ending_in(_BUILDINGS),
        }

    def _given(self) -> str:
        return "".join(self._dice.choices(_GIVEN, k=self._dice.choice([1, *5 * [2]])))

    def _odd_given(self) -> str:
        return "".join(
            self._dice.sample([self._dice.choice(_GIVEN), self._dice.choice(_EVERYDAY)], 2)
        )

    def _respelt(self) -> str:
        """As 林淑分 is to 林淑芬."""
        given, at = self._dice.choices(_GIVEN, k=2), self._dice.randrange(2)
        sound = self._readings.syllables_of(given[at])[0]
        alike = [
            r for r in self._readings.of(sound) if r.character in _EVERYDAY and r.likelihood > 0.5
        ]
        given[at] = self._dice.choice(alike).character if alike else given[at]
        return self._dice.choice(_SURNAMES) + "".join(given)

    def _one(self) -> dict[int, str]:
        return {ord("X"): self._dice.choice(_GIVEN), ord("S"): self._dice.choice(_SURNAMES)}

    def _foreign(self) -> str:
        words = self._dice.choice([1, 1, 2])
        return "·".join(
            "".join(self._dice.choices(_SOUNDS, k=self._dice.randint(3, 4))) for _ in range(words)
        )

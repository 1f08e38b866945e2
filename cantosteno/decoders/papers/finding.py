"""Lists the names, places, companies and terms in a case's papers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log10

from msgspec import Struct

from cantosteno.decoders.model import Model
from cantosteno.decoders.papers.english import FindingKind, find_in_letters
from cantosteno.decoders.papers.people import find_people
from cantosteno.lexicon.words import Segmenter, is_common_word
from cantosteno.text import HAN

_MOST: dict[FindingKind, int] = {"name": 300, "place": 150, "company": 100, "term": 200}

_COMPANY = (
    "(?:有限)?公司|集團|銀行|企業|實業|商行|洋行|事務所|律師行|酒樓|酒家|茶?餐廳|藥房|珠寶|金行|找換店|協會|"
    "商會|工會|法團|基金會|證券|地產"
)
_PLACE = (
    "大廈|中心|廣場|花園|商場|酒店|醫院|學校|中學|小學|書院|警署|公園|碼頭|隧道|大橋|停車場|街市|新村|"
    "大道|[道街路徑里邨苑村樓閣灣角站坊]"
)
_ENDINGS: dict[FindingKind, re.Pattern[str]] = {
    "company": re.compile(f"(?:{_COMPANY})$"),
    "place": re.compile(f"(?:{_PLACE})$"),
}
# No name of a place or a company runs back over one of these.
_LITTLE_WORDS = frozenset(
    [
        *"的了是在於及和與或被把將向對從由到至往而就也都不沒並但曾已稱指說問答其該這那他她我你們",
        *"有為以去來近即等之個間家名號時後前內外上下中又再會要亦則沿經駛住任年月日惟令除訴予回",
        *"項各每份非",
        *"一間 一家 一個 一名 這個 這間 該間 位於 前往 到達 進入 離開 返回 途經 駛至 經營".split(),
        *"開設 成立 受僱 任職 擔任 透過 通過 代表 屬於 名為 以及 其後 當時 本人 被告".split(),
        *"證人 同意 表示 認為 是否 沒有 可以 他們 我們 有關 上述 涉案 包括 根據 居住 住在".split(),
        *"存入 轉入 匯入 詐騙 檢取 承租 租用 自稱 任何 當晚 案發 居於 致電 收購 創辦".split(),
        *"被告人 附近 香港 九龍 新界 作為 即使 今日 昨日 當日 整個 嘅 喺 係 咗 同".split(),
    ]
)
_NUMBER = re.compile("[第零一二三四五六七八九十百千]{2}")
_LONGEST, _MOST_WORDS = 12, 5  # characters; words
_SURPRISE = 3.0  # how many tens of times commoner in the papers than usual a term must be

_NICKNAME = re.compile(f"(?<=[「“])(?:阿[{HAN}]|[{HAN}]{{1,2}}[哥姐叔])(?=[」”])")
_BRACKETED = re.compile(rf"\([{HAN}]{{2,4}}\)(?=有限公司)")  # as in 中國銀行(香港)有限公司
_DOTTED = re.compile(f"[{HAN}]{{1,6}}(?:·[{HAN}]{{1,6}})+")


class Finding(Struct, frozen=True):
    text: str
    kind: FindingKind
    count: int


def find_all(text: str, model: Model) -> list[Finding]:
    """By kind, and then the commonest first."""
    segmenter, found = Segmenter(), defaultdict[FindingKind, Counter[str]](Counter)
    found["name"].update(_foreign_names(text, segmenter))
    found["name"] += find_people(_without(text, found["name"]), model)
    for kind, phrase in find_in_letters(text):
        found[kind][phrase] += 1
    found["name"].update(_NICKNAME.findall(text))

    runs = re.findall(f"[{HAN}]+", _without(_BRACKETED.sub("", text), found["name"]))
    clauses = [[word for _, word in segmenter.words(run)] for run in runs]
    recurring = _recurring(clauses, model)
    for phrase, count in (_by_their_endings(clauses, recurring) | recurring).items():
        if not _NUMBER.search(phrase):
            found[_kind_of(phrase)][phrase] = count
    return [
        Finding(_in_full(phrase, text), kind, count)
        for kind, most in _MOST.items()
        for phrase, count in found[kind].most_common(most)
    ]


def any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, phrases), key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")


def _without(text: str, names: Counter[str]) -> str:
    return any_of(names).sub("他。", text)


def _in_full(phrase: str, text: str) -> str:
    """A company's name is found without what it has in brackets."""
    stem = phrase.removesuffix("有限公司")
    found = stem != phrase and re.search(f"{re.escape(stem)}{_BRACKETED.pattern}有限公司", text)
    return found[0] if found else phrase


def _kind_of(phrase: str) -> FindingKind:
    return next((kind for kind, end in _ENDINGS.items() if end.search(phrase, 2)), "term")


def _foreign_names(text: str, segmenter: Segmenter) -> Iterator[str]:
    """In 被告穆罕默德·汗承認, the name ends where common words begin."""
    for dotted in _DOTTED.findall(text):
        first, *middle, last = dotted.split("·")
        before, after = ([word for _, word in segmenter.words(part)] for part in (first, last))
        start = max((at + 1 for at, w in enumerate(before[:-1]) if _is_ordinary(w)), default=0)
        end = next((at for at, w in enumerate(after) if at and _is_ordinary(w)), len(after))
        yield "·".join(["".join(before[start:]), *middle, "".join(after[:end])])


def _is_ordinary(word: str) -> bool:
    return word in _LITTLE_WORDS or (len(word) > 1 and is_common_word(word))


def _recurring(clauses: list[list[str]], model: Model) -> Counter[str]:
    """Phrases that are far commoner here than is usual, and that stand among different words."""
    total = sum(len(word) for clause in clauses for word in clause)
    fewest, found = 2 + total // 100_000, Counter[str]()
    places = [
        (clause, at) for clause in clauses for at, w in enumerate(clause) if w not in _LITTLE_WORDS
    ]
    for size in range(1, _MOST_WORDS + 1):
        by_phrase = defaultdict[str, list[tuple[list[str], int]]](list)
        for clause, at in places:
            if at + size <= len(clause):
                by_phrase["".join(clause[at : at + size])].append((clause, at))
        by_phrase_often = {p: where for p, where in by_phrase.items() if len(where) >= fewest}
        places = [place for where in by_phrase_often.values() for place in where]
        for phrase, where in by_phrase_often.items():
            words = where[0][0][where[0][1] :][:size]
            is_whole = (
                _varies(where, -1) and _varies(where, size) and words[-1] not in _LITTLE_WORDS
            )
            if is_whole and 2 <= len(phrase) <= _LONGEST and not is_common_word(phrase):
                usual = model.ngrams.score_alone(phrase)
                is_plain = all(map(_is_ordinary, words)) and _kind_of(phrase) == "term"
                if log10((len(where) - 1) / (total + 10_000)) - usual > _SURPRISE and not is_plain:
                    found[phrase] = len(where)
    return found


def _varies(places: list[tuple[list[str], int]], offset: int) -> bool:
    """Whether no one word usually stands there. The edge of a clause counts as a new word."""
    beside = Counter(c[at + offset] for c, at in places if 0 <= at + offset < len(c))
    return all(n < 0.8 * len(places) or word in _LITTLE_WORDS for word, n in beside.items())


def _by_their_endings(clauses: list[list[str]], known: Counter[str]) -> Counter[str]:
    """Places and companies, even those that are named only once."""
    found = Counter[str]()
    for clause in clauses:
        phrase = ""
        for word, after in zip(clause, [*clause[1:], ""], strict=True):
            phrase = "" if word[-2:] in _LITTLE_WORDS or word in _LITTLE_WORDS else phrase + word
            is_ending = _kind_of(f"··{word}") != "term" and (len(word) == 1 or _ends_properly(word))
            if is_ending and not _ENDINGS["company"].fullmatch(after):
                name = next((phrase[i:] for i in range(len(phrase)) if phrase[i:] in known), phrase)
                if _kind_of(name) != "term" and len(name) <= _LONGEST and not is_common_word(name):
                    found[name] += 1
                phrase = ""
    return found


def _ends_properly(word: str) -> bool:
    """知道 and 主角 end as places do."""
    return not is_common_word(word) or any(end.fullmatch(word) for end in _ENDINGS.values())

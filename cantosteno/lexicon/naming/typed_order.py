"""Picks the names out of an order as a clerk types it: 事主 陳美玲（女，14歲）又名阿May."""

import re
import unicodedata
from collections.abc import Iterator

from cantosteno.lexicon.name_characters import MARK, fold, is_surname, surnames_starting
from cantosteno.lexicon.naming.premises import is_premises
from cantosteno.lexicon.naming.titles import titles_ending
from cantosteno.lexicon.words import is_word
from cantosteno.text import HAN, is_han

DOTS = "·•‧・."  # between the parts of a foreign name
NICKNAME_STARTS = "阿亞小細老肥大"
_ALSO_GIVEN_NAMES = ("小妹", "小弟")
_BETWEEN_NAMES = re.compile(
    r"(?<![a-z])(?:alias|a\.?k\.?a|(?:also |formerly |otherwise )?known as|formerly|n[eé]e|and"
    r"|(?-i:or)|[dsw]/o|(?:daughter|son|wife) of)(?![a-z])"
    r"|[、,;/|()\[\]{}<>【】「」『』《》〈〉“”\":\n@&+。]",
    re.IGNORECASE,
)
_SURNAME_AND_COMMA = re.compile(
    r"(^|[(@])\s*((?:[A-Z'-]+ )?[A-Z'-]+|[^\W\d_][^\s,()]*)\s*,(?=\s*[A-Za-z])(?!\s*aged?\b)"
)
_NUMBER = "[0-9一二三四五六七八九十]+"
# These say who the person is. They are no part of a name, and hiding them would spoil the text.
_DESCRIPTION = re.compile(
    rf"(?:[控辯辩]方|第{_NUMBER}[名號号]?)*"
    r"(?:[證证]人|[被原]告人?|(?:受害|被害|申[請请]|答[辯辩]|[上投][訴诉]|呈[請请])人|事主|死者|疑犯)"
    rf"|(?<![{HAN}])(?:[男女][童子性]?|少[女年]|[兒儿]童|未成年|已婚|未婚|已故|姓名|全名)(?![{HAN}])"
    rf"|(?:[現现]?年|案[發发][時时])?{_NUMBER} ?[歲岁]"
    r"|(?:出生日期|生[於于])?\W?\d+ ?[年./-] ?\d+ ?[月./-] ?\d+ ?日?(?:出生|生(?!\w))?"
    r"|身[份分][證证](?:[號号][碼码]?)?|[電电][話话](?:[號号][碼码])?|[住地]址"
    r"|(?<![a-z0-9])(?:[pd]w ?\d+|d\d\d?|[fm] ?/ ?\d\d?|aged? \d+|\d+ years? old|(?:fe)?male"
    r"|(?:the )?(?:witness|victim|defendant|complainant|applicant|respondent|deceased)|hkid)"
    r"(?![a-z0-9])",
    re.IGNORECASE,
)
# Any of these could be part of a name, as in 陳和平 or 李亦名.
_ANOTHER_NAME = re.compile(
    "[又亦別别化原洋乳花前舊旧本藝艺暱昵人][名稱称叫]|[綽绰外][號号]|[中英]文名|曾用名|或者|即係|以及"
)
_JOINER = re.compile(f"{_ANOTHER_NAME.pattern}|[及與与和同或即]")
_HAN_PIECE = re.compile(rf"[{HAN}]+(?:[{DOTS}][{HAN}]+)*")
_LONE_CHARACTER = re.compile(rf"(?<!\w)[{HAN}](?!\w)")
# Brackets and commas leave these standing alone, where they join, number or describe the names.
_NO_NAME = re.compile(
    f"{_JOINER.pattern}|{_NUMBER}|[又亦暨跟等的之是為为係稱称叫姓名氏]|[甲乙丙第歲岁號号座室樓楼]"
    "|[父母子妻夫兄弟姊姐妹太童歿殁亡故]"
)


def parts_of(written: str) -> list[str]:
    """Each has the names of one person, in characters, in letters or in both."""
    text = unicodedata.normalize("NFKC", written)
    text = "".join(character for character in text if fold(character) != MARK)
    bare = _DESCRIPTION.sub("、", text).strip("、 ")
    if sum(map(str.isalnum, bare)) < 2:
        bare = text  # An order for PW1 alone is for those very words.
    return _BETWEEN_NAMES.split(_SURNAME_AND_COMMA.sub(_in_capitals, bare))


def han_names(part: str) -> list[str]:
    """Each with its title. A space may come between two names, or within one."""
    pieces = [name for piece in _HAN_PIECE.findall(part) for name in _names_in(piece)]
    names: list[str] = []
    for piece in pieces:
        if names and names[-1] and piece and _goes_on(names[-1], piece):
            names[-1] += piece
        else:
            names.append(piece)
    return [name for name in names if name]


def single_characters(written: str, names: str) -> Iterator[str]:
    """Those that are given as names. `names` has the characters of the order's longer names."""
    for part in parts_of(written):
        pieces = han_names(part)
        is_alone = sum(map(str.isalnum, part)) == 1
        for piece in (piece for piece in pieces if len(piece) == 1):
            is_of_a_name = fold(piece) in fold(names) and (is_alone or len(pieces) > 1)
            # The part 女 in 女事主 is only what is left of a description.
            is_apart = is_alone and piece in _LONE_CHARACTER.findall(written)
            if is_of_a_name or (is_apart and not _NO_NAME.fullmatch(piece)):
                yield piece


def without_title(name: str) -> tuple[str, str]:
    """A title of one character needs a surname or a whole name, since 李國生 is itself a name."""
    whole = "".join(filter(is_han, name))
    for title in titles_ending(whole):
        rest = whole[: -len(title)]
        if is_surname(rest) and title in _ALSO_GIVEN_NAMES:
            break
        if len(title) > 1 or not rest or is_surname(rest) or _is_full_name(rest, whole):
            return rest, title
    return whole, ""


def _in_capitals(found: re.Match[str]) -> str:
    """In Chan, Mei Ling the comma marks the surname, and parts no names."""
    return found[0] if any(map(is_han, found[2])) else f"{found[1]}{found[2].upper()} "


def _is_full_name(rest: str, whole: str) -> bool:
    """Whether 陳美玲 in 陳美玲姐 is a name already, which 陳李國 in 陳李國生 is not."""
    return _is_person(rest) and len(rest) > 2 and not _is_person(whole)


def _is_person(name: str) -> bool:
    family = surnames_starting(name)
    return bool(family) and 0 < len(name) - len("".join(family)) <= 2


def _is_name(text: str) -> bool:
    name, title = without_title(text)
    is_nickname = len(name) in (2, 3) and name[0] in NICKNAME_STARTS
    return _is_person(name) or (bool(title) and is_surname(name)) or is_nickname


def _names_in(piece: str) -> Iterator[str]:
    """An empty one stands for a word that joins two."""
    found = _ANOTHER_NAME.match(piece) or _JOINER.fullmatch(piece)
    if found and len(piece) != 3 and piece not in ("和", "同"):
        yield ""
        yield from _names_in(piece[found.end() :])
        return
    name = without_title(piece)[0]
    if len(name) < 4 or _is_person(name) or is_premises(piece) or not set(DOTS).isdisjoint(piece):
        yield piece
        return
    for found in _JOINER.finditer(piece, 2):
        left, right = piece[: found.start()], piece[found.end() :]
        if len(found[0]) > 1 or (_is_name(left) and (_is_name(right) or len(right) > 3)):
            yield from (*_names_in(left), "", *_names_in(right))
            return
    for cut in (3, 2, 4):
        left, right = piece[:cut], piece[cut:]
        if _is_person(left) and _is_person(without_title(right)[0]):
            yield from (left, "", right)
            return
    yield from _with_name_inside(piece, name)


def _with_name_inside(piece: str, name: str) -> Iterator[str]:
    """The whole is kept too, since it may be one long name and not 學生陳美玲 or 陳美玲母親."""
    yield piece
    for size in (size for size in (4, 3, 2) if len(name) - size > 1):
        if _is_person(name[-size:]) and is_word(name[:-size][-2:]):
            yield from ("", piece[len(name) - size :])
            return
        if _is_person(name[:size]) and (size == 3 or is_word(name[size:][-2:])):
            yield from ("", name[:size])
            return


def _goes_on(name: str, piece: str) -> bool:
    """Whether a space falls within one name: 陳 美 玲, 陳李 美玲 or 陳美玲 小姐."""
    untitled, title = without_title(name)
    if len(title) > 1 or is_premises(name):
        return False
    if len(name) == 1 or (len(piece) > 1 and not without_title(piece)[0]):
        return True
    if len(piece) == 1:
        return len(name) == 2 or _is_person(name + piece)
    return "".join(surnames_starting(untitled + piece)) == name and not _is_person(piece)

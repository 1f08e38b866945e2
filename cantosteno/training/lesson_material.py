"""Picks the words and sentences of the practice course from the shipped court dialogue."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.words import Segmenter
from cantosteno.practice.material import SWEAR_WORDS
from cantosteno.text import HAN, han_only

_TURN = re.compile(rf"([{HAN}]{{1,3}})：(.+)")
_SENTENCE = re.compile("[^。？！]+[。？！]")
_SHORT_AND_PLAIN = re.compile(rf"[{HAN}，]{{2,15}}[。？！]")
# The first lessons have only two vowels and no ending, and the dialogue has few such words.
_FIRST_WORDS = (
    "可怕 婆婆 哈哈 下坡 爬坡 阿婆 可可 爸爸 媽媽 下巴 火把 火化 梳化 荷花 沙河 花火 火鍋 "
    "打破 哥哥 假話 打架 牙科 阿哥 坐下 查過 多過 沙巴 卡拉 可卡 左下 麻花 火花 摩打"
).split()


def lesson_rows(dialogue: Iterable[str]) -> Iterator[str]:
    """Text, TAB, a sound for each character, TAB, speaker. Words are first, by frequency."""
    turns = [turn for line in dialogue if (turn := _TURN.match(line))]
    segmenter = Segmenter()
    words = Counter(word for turn in turns for _, word in segmenter.words(turn[2]))
    speakers = dict.fromkeys([*(word for word, _ in words.most_common()), *_FIRST_WORDS], "")
    for turn in turns:
        for sentence in filter(_SHORT_AND_PLAIN.fullmatch, _SENTENCE.findall(turn[2])):
            speakers.setdefault(sentence, turn[1])
    for text, speaker in speakers.items():
        sounds = [*map(toneless, pronounce(text))]
        is_all_spoken = sum(map(bool, sounds)) == len(han_only(text) if speaker else text)
        if is_all_spoken and SWEAR_WORDS.isdisjoint(text):
            yield f"{text}\t{' '.join(sounds)}\t{speaker}"

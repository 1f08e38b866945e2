"""The titles that go with a surname."""

from itertools import chain

from cantosteno.lexicon.name_characters import fold

# Each family is one form, shown with its first title, so that a woman's order can leave 陳先生 out.
_USUAL = (
    "小姐 女士 太太 姑娘 師奶 夫人 婆婆 太 姐 姨 嬸 婆 Ms Miss Mrs Madam Mdm",
    "先生 伯伯 叔叔 生 伯 叔 哥 Mr Mister Sir",
    "醫生 老師 同學 教授 博士 校長 經理 老闆 師傅 律師 議員 督察 警長 警員 Dr Doctor Prof",
)
_RARER = (
    "媽媽 阿姨 老太 老太太 大姐 大嬸 大媽 小妹 小妹妹 妹妹 姐姐 修女 女童 媽 Auntie Aunty Aunt",
    "爸爸 老先生 老伯 大哥 大叔 世伯 哥哥 弟弟 小弟 爺爺 公公 神父 男童 爸 Uncle Master",
    "小朋友 護士 主任 社工 教練 牧師 老細 主管 秘書 店長 幫辦 沙展 隊長 主席 董事 總監 會計師"
    " 工程師 副校長 副經理 總經理 總督察 高級督察 Professor Teacher Nurse Sergeant Inspector Mx",
)
TITLE_FAMILIES = tuple(
    tuple(f"{usual} {rarer}".split()) for usual, rarer in zip(_USUAL, _RARER, strict=True)
)
OCCUPATIONS = TITLE_FAMILIES[-1]
# Everyone knows these people's surnames, so hiding one would show that the protected person has it.
COURT_TITLES = ("大律師", "資深大律師", "法官", "裁判官")
ALSO_AFTER_A_SURNAME = ("Sir", "Miss", "Madam")
EVERY_TITLE = tuple(sorted(chain(*TITLE_FAMILIES, COURT_TITLES), key=len, reverse=True))
# The name recogniser's model was trained with just these.
USUAL_TITLES = tuple(
    sorted(f"{' '.join(_USUAL)} 大律師 法官 裁判官".split(), key=len, reverse=True)
)
LATIN_TITLES = {title.lower(): title for title in EVERY_TITLE if title.isascii()}


def titles_ending(text: str, titles: tuple[str, ...] = EVERY_TITLE) -> list[str]:
    """The longest first."""
    folded = fold(text)
    return [title for title in titles if folded.endswith(fold(title))]

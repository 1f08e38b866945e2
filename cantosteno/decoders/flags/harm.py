"""Says which mistakes would change what the record means, and not only how it is spelt."""

_NUMERALS = frozenset("〇零一二兩三四五六七八九十廿卅卌百千萬億半")
_NEGATIONS = frozenset("唔冇不無未非否咪毋勿莫沒")
# Each group has one sound, or sounds that lazy speech confuses, and different acts or units.
_DEEDS = """
    買賣 搜收受授售 推退 帶戴 借遮 還換 送衝縱 偷投 打搭 開害 認應 簽遷 放防訪 存傳 捕補報保 加減假
    攻供 拉賴 租做 疑以 罵抹 捉捽 摸磨 抱補 斬站 救夠 輸書 吸給 拋跑 跌疊 接摺 殺煞 返犯 揸炸詐
    拎擰 攞挪 交教搞 貼踢 鎖梳 騙編 試視 撞裝 藏撞 掟訂 追醉 罰發 拖妥 避畀 寄記 退脫 報布 飲任
    磅鎊
"""
_OPPOSED = frozenset((a, b) for group in _DEEDS.split() for a in group for b in group if a != b)


def changes_meaning(written: str, rival: str) -> bool:
    """Whether the rival would change a number, a negation, or what was done."""
    return (
        written in _NUMERALS
        or rival in _NUMERALS
        or (written in _NEGATIONS) != (rival in _NEGATIONS)
        or (written, rival) in _OPPOSED
    )

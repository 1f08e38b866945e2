"""Spacing that the training text does not teach. Each pattern ends at a gap between letters."""

import re

from cantosteno.correctors.korean.hangul import ending_in

_QUALITIES = """매력 감동 의미 개성 스릴 깊이 가치 인기 필요 개념 생각 내용 반전 개연성 긴장감
여운 관심 자신 부담 무게감 센스 재치 임팩트 이유 후회 성의 진정성 느낌 분위기 작품성 중독성
박진감 현실감 감흥""".split()
_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진엄채원천공현"
)

# Chat joins these so often, and the dictionary has so few of them, that the teacher is unsure.
ALWAYS_APART = re.compile(
    f"(?![반번현럴밀]){ending_in('ㄴㄹ')}(?=듯(?![이하한해합했싶]))"
    f"|(?:{'|'.join(_QUALITIES)})(?=[있없])"
    "|(?![똑옥결쪽꿈불떡꽃살])[가-힣](?=같[은다아네음고지습])"
    "|(?<![동불편미제방보치초대답시위술집평])안(?=[되돼됨됐된될됩하해했함한할봐봤본볼좋])"
    "|(?:[두세몇첫]|여러)(?=번)"
    f"|{ending_in('ㄹ')}(?=게(?:못|없|아니))(?<![길멀달둥들잘힘])"
    f"|(?<=[{_SURNAMES}][가-힣])(?![아저날솜글음불말맵씨])[가-힣](?=씨(?![리즌엔발름앗]))"
)

"""Makes up names, and puts them in sentences, to measure how many a corrector changes.

The parts and the sentences are model-written. Neither the recogniser nor its training reads them,
though common parts of names are in its training data too.
"""

import random
import re
from collections.abc import Callable, Iterator

from cantosteno.correctors.korean.particles import agreeing

_SURNAMES = """김 김 김 이 이 이 박 박 최 정 강 조 윤 장 임 한 오 서 신 권 황 안 송 류 전 홍 고 문
양 손 배 백 허 유 남 심 노 하 곽 성 차 주 우 구 민 나 진 지 엄 채 원 천 방 공 현 함 변 염 여 추 도
소 석 선 설 마 길 연 위 표 명 기 반 왕 금 옥 육 인 맹 제 모 탁 국 어 은 편 용 봉 피 빈""".split()
_LONG_SURNAMES = "남궁 황보 제갈 선우 서문 독고 사공 동방".split()
_SINO = """가 강 건 경 광 구 국 규 근 금 기 길 나 남 다 대 덕 도 동 두 란 래 례 록 린 만 명 무 문 미
민 배 범 병 보 복 봉 분 빈 상 서 석 선 섭 성 세 소 수 숙 순 승 시 식 신 아 애 연 열 엽 영 예 오 옥
완 용 우 욱 운 웅 원 유 윤 율 은 의 익 인 일 자 재 정 제 종 주 준 중 지 진 찬 창 채 철 춘 충 태 택
표 필 하 학 한 해 혁 현 형 혜 호 홍 화 환 효 후 훈 휘 흥 희""".split()
_NATIVE = """가람 가을 겨울 고은 구슬 그린 꽃님 나래 나봄 노을 누리 늘봄 다솜 다슬 단비 달님 도담
두루 라온 로다 마루 맑음 모두 미리내 바다 바름 별하 보늬 보람 보슬 봄빛 빛나 사랑 새롬 새봄 새하
샛별 솔비 슬기 슬비 시내 아름 아리 여름 예솔 온새미 은솔 이레 이슬 잎새 자람 초롱 큰솔 푸름 하나
하늘 하람 한결 한울 해랑 해솔 흰샘""".split()
_NATIVE_ENDS = "별 솔 빛 봄 샘 꽃 결 비 님 누리 나래".split()
_FOREIGN = """마이클 제니퍼 데이비드 캐서린 윌리엄 올리비아 패트릭 소피아 응우옌 쩐티 흐엉 타오
나카무라 사토 하루토 유이 와타나베 왕웨이 리샤오 장웨이 샤오밍 무함마드 압둘라 파티마 하산 이브라힘
세르게이 나탈리야 드미트리 올가 이바노프 카를로스 곤살레스 페르난데스 후안 라지브 프리야 샤르마
쿠마르 바트바야르 오윤치메그 솜차이 아지즈 카리모프 뮐러 슈미트 볼프강 프랑수아 뒤부아 조반니 로시
오코너 맥도널드 톰프슨 윌슨 브라운 코왈스키 안데르손 오콩코 아데바요 산토스 델라크루스 수리야 구룽
타파""".split()
_PLACE_KINDS = "동 동 리 리 읍 면 로 길 역 산 마을".split()

# A particle in braces takes the form that suits the name.
_TITLED = """피해자 @ 씨가 경찰에 신고했다.
@ 씨는 그날 밤 집에 없었다고 합니다.
증인 @{은} 앞으로 나와 주십시오.
담당 간호사인 @ 씨에게 확인해 보았습니다.
@ 변호사가 서류를 제출했습니다.
어제 @ 과장님과 점심을 먹었어요.
피고인 @{을} 징역 2년에 처한다.
@ 님, 진료실로 들어오세요.
고소인 @의 주장은 사실과 다릅니다.
이번 대회에서는 @ 선수가 우승했다."""
_UNTITLED = """@{이} 먼저 문을 열고 들어왔습니다.
저는 @{을} 그날 처음 만났습니다.
그 돈은 @에게 빌린 것입니다.
@{은} 아무 말도 하지 않았다.
어제 @{과} 함께 영화를 봤어요.
제 옆자리에는 @{이} 앉아 있었어요.
이 가방은 @의 것이 맞습니다.
전화를 건 사람은 @입니다.
나중에 @한테 물어볼게
회의에는 @, 그리고 제가 참석했습니다.
계약서에는 @{이라고} 적혀 있었다.
그때 @도 거기 있었나요?"""
_PLACED = """사고는 @ 근처에서 일어났습니다.
저는 @에서 십 년째 살고 있습니다.
그날 오후에 @{으로} 갔습니다.
@에 도착했을 때는 이미 어두웠다.
버스를 타고 @까지 가면 돼요.
고향이 @{이라고} 들었습니다."""


def _sino(dice: random.Random) -> str:
    return "".join(dice.sample(_SINO, dice.choice([1, *[2] * 11])))


def _native(dice: random.Random) -> str:
    return dice.choice(_NATIVE) + dice.choice(["", "", dice.choice(_NATIVE_ENDS)])


def _foreign(dice: random.Random) -> str:
    return " ".join(dice.sample(_FOREIGN, dice.choice([1, 2])))


def _place(dice: random.Random) -> str:
    return "".join(dice.sample(_SINO, 2)) + dice.choice(_PLACE_KINDS)


# Each kind's share of the names, and its maker.
KINDS: dict[str, tuple[float, Callable[[random.Random], str]]] = {
    "usual": (0.4, lambda dice: dice.choice(_SURNAMES) + _sino(dice)),
    "native given name": (0.2, lambda dice: dice.choice(_SURNAMES) + _native(dice)),
    "long surname": (0.1, lambda d: d.choice(_LONG_SURNAMES) + d.choice([_sino, _native])(d)),
    "foreign": (0.15, _foreign),
    "place": (0.15, _place),
}


def named_sentences(kind: str, count: int, dice: random.Random) -> Iterator[tuple[str, str]]:
    """Each name and its sentence."""
    frames = (_PLACED if kind == "place" else f"{_TITLED}\n{_UNTITLED}").splitlines()
    for _ in range(count):
        name = KINDS[kind][1](dice)
        before, particle, after = re.split(r"@(?:{(.+)})?", dice.choice(frames))
        yield name, before + name + agreeing(name, particle or "") + after

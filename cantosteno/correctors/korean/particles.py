"""The particles of a noun. Several have one form after a consonant and one after a vowel."""

import re

from cantosteno.correctors.korean.hangul import split

_AFTER_CONSONANT = """이 은 을 과 으로 으로는 으로서 이나 이랑 이라는 이라고 이다 이었다 이에요 이야
과의 과는"""
_AFTER_VOWEL = "가 는 를 와 로 로는 로서 나 랑 라는 라고 다 였다 예요 야 와의 와는"
PAIRS = list(zip(_AFTER_CONSONANT.split(), _AFTER_VOWEL.split(), strict=True))
_PAIR_OF = {form: pair for pair in PAIRS for form in pair}
CHANGING = re.compile(f"(?:{'|'.join(_PAIR_OF)})(?![가-힣])")

# Any run of particles, with a form of the copula at its end.
PARTICLES = (
    "(?:들|에게|에서|한테|께서|부터|까지|처럼|보다|조차|마저|마다|밖에|하고|만큼|더러|대로|으?로[서써]?"
    "|이?[나랑]|[이가은는을를의에와과도만께서씩째쯤뿐]){0,3}"
    "(?:이?(?:라[고는며면서도]?|다|[고며면란지죠요야네던든자]|[었였][가-힣]{1,3}|[에예]요|[니십][까다]|세요)"
    "|입니[다까]|[인일임](?:데요?|지|가요?|까요?)?|아)?"
)


def agreeing(noun: str, particle: str) -> str:
    """The form of the particle that follows this noun."""
    if particle not in _PAIR_OF:
        return particle
    final = split(noun[-1])[2]
    return _PAIR_OF[particle][final == " " or (final == "ㄹ" and "로" in particle)]

"""The correctors through each interface, and beside their peers. It needs the `chinese` extra."""

import itertools
import random
import re
import statistics
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from support.live import Court, RefusedError

from benchmarks.shared.gallery import Gallery
from benchmarks.shared.inputs import sentences, speech
from benchmarks.shared.timing import (
    Row,
    Rows,
    Run,
    command_time,
    delays,
    duration,
    megabytes,
    seconds_for,
    spread,
)
from cantosteno.correctors.edits import LONGEST_REQUEST
from cantosteno.server.queues import LONGEST_QUEUE
from cantosteno.training.common.pairs import read_pairs

SIZES = 20, 2000, LONGEST_REQUEST
_KOREAN = """증인은 피고인이 어제 저녁에 법원 앞에서 친구를 만났다고 말했습니다 그때 비가 많이 와서
아무도 얼굴을 볼 수 없었던 것 같아요 경찰이 도착하기 전에 차를 타고 집으로 돌아갔는데
기억이 안 나요"""
_KOREAN_SETS = "reviews_natural", "docs_typo_commits", "dialogue_nospace", "dialogue_clean"


def text_to_correct(language: str, size: int, seed: int = 0) -> str:
    """Chinese is one line. Korean has a third of its spaces missing."""
    dice = random.Random(seed)
    if language == "ko":
        pieces = (dice.choice(_KOREAN.split()) + dice.choice(["", " ", " "]) for _ in range(size))
    else:
        pieces = itertools.islice(sentences(seed), size // 5)
    return "".join(pieces)[:size]


def correction(run: Run) -> Rows:
    with Court(run.folder).start() as court, Gallery() as gallery:
        editor = court.api("editor")
        for language in "zh", "yue", "ko":
            row = partial(Row, f"Correcting `{language}`", unit="characters")
            call = partial(editor, "POST", f"/correct/{language}")
            first = seconds_for(call, {"text": text_to_correct(language, SIZES[0], seed=1)})
            figure = f"{duration(first)}; its worker has {megabytes(max(court.children())):.0f} MB"
            yield row("HTTP, the first call", SIZES[0], figure=figure)
            for size in SIZES:
                text = text_to_correct(language, size)
                yield row("HTTP", size, figure=duration(seconds_for(call, {"text": text})))
                taken = command_time("correct", "--lang", language, given=text.encode())
                yield row("command", size, figure=taken)

        gallery.join(court, "reporter")
        times, refused = _with_full_queues(court, gallery, run)
        what = "A stroke to a viewer, with all three correction queues full"
        yield Row(what, "serial port", len(times), "strokes", f"{spread(times)}; {refused} refused")


def _with_full_queues(court: Court, gallery: Gallery, run: Run) -> tuple[list[float], int]:
    is_over, editor, refusals = threading.Event(), court.api("editor"), []

    def keep_asking(language: str, text: str) -> None:
        while not is_over.is_set():
            try:
                editor("POST", f"/correct/{language}", {"text": text})
            except RefusedError as refusal:
                refusals.append(str(refusal))
                is_over.wait(0.5)

    callers = [
        (name, text_to_correct(name, size))
        for name, size in [("zh", 1000), ("yue", 2000), ("ko", 20_000)]
    ]
    with ThreadPoolExecutor(len(callers) * (LONGEST_QUEUE + 1)) as threads:
        for caller in callers * (LONGEST_QUEUE + 1):
            threads.submit(keep_asking, *caller)
        time.sleep(1)
        times = delays(
            court.writer.write, gallery.settle().wait, itertools.islice(speech(run), 500)
        )
        is_over.set()
    assert {refusal[:3] for refusal in refusals} == {"429"}
    return times, len(refusals)


def chinese_peer(run: Run) -> Rows:
    """Each has every core, and they take turns of 50 passages."""
    if not run.data:
        return
    from cantosteno.correctors.chinese.base import find_base_model
    from cantosteno.correctors.chinese.default import ChineseCorrector
    from cantosteno.training.chinese.plain import PlainBert
    from cantosteno.training.chinese.scoring import changes, score

    pairs = read_pairs(run.data / "chinese/sighan/sighan15_test.trad.tsv")
    plain = ChineseCorrector(find_base_model(None), engine=PlainBert)
    plain.threads = 1  # torch shares each product among the cores itself.
    rivals = {"ours": ChineseCorrector(find_base_model(None)), "plain fp32 transformers": plain}
    seconds, outputs = dict.fromkeys(rivals, 0.0), {name: [] for name in rivals}
    for first, name in itertools.product(range(0, len(pairs), 50), rivals):
        start = time.perf_counter()
        outputs[name] += rivals[name].correct([written for written, _ in pairs[first : first + 50]])
        seconds[name] += time.perf_counter() - start
    for name, corrections in outputs.items():
        results = zip(pairs, corrections, strict=True)
        f1 = score((changes(p[0], made.text), changes(*p)) for p, made in results).correction.f1
        figure = f"{len(pairs) / seconds[name]:.1f} a second; F1 {100 * f1:.2f}"
        yield Row(f"SIGHAN 2015, {name}", "Python", len(pairs), "passages", figure)


def korean_peer(run: Run) -> Rows:
    """One core each. Speed is the median of three turns. It needs kiwipiepy."""
    if not run.data:
        return
    from cantosteno.correctors.korean.corrector import KoreanCorrector
    from cantosteno.training.korean.measuring.report import accuracy

    ours = KoreanCorrector()
    rivals: dict[str, Callable[[list[str]], list[str]]] = {
        "ours": lambda lines: [correction.text for correction in ours.correct(lines)],
        "Kiwi": _kiwi_at_its_best(),
    }
    sets = {name: read_pairs(run.data / f"korean/test/{name}.tsv") for name in _KOREAN_SETS}
    lines = [raw for pairs in sets.values() for raw, _ in pairs]
    times = {name: [] for name in rivals}
    for _, name in itertools.product(range(3), rivals):
        times[name].append(seconds_for(rivals[name], lines))
    for name, correct in rivals.items():
        size, shares = sum(map(len, lines)), []
        for pairs in sets.values():
            shares.append(f"{100 * accuracy(correct([raw for raw, _ in pairs]), pairs)[1]:.1f}")
        figure = (
            f"{size / statistics.median(times[name]):,.0f} a second; right: {', '.join(shares)}%"
        )
        yield Row(f"The four Korean sets, {name}", "Python", size, "characters", figure)


def _kiwi_at_its_best() -> Callable[[list[str]], list[str]]:
    """Join again only the words in which it finds a typo, and then put the spaces right."""
    from kiwipiepy import Kiwi

    kiwi = Kiwi(num_workers=1)

    def correct(line: str) -> str:
        tokens = kiwi.tokenize(line, typos="basic_with_continual")

        def respelt(word: re.Match[str]) -> str:
            own = [token for token in tokens if word.start() <= token.start < word.end()]
            return kiwi.join(own) if any(token.typo_cost > 0 for token in own) else word[0]

        has_typo = any(token.typo_cost > 0 for token in tokens)
        return kiwi.space(re.sub(r"\S+", respelt, line) if has_typo else line)

    return lambda lines: [*map(correct, lines)]

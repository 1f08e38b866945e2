"""Work in the server's spare time gets done, and holds up a stroke for one short turn at most."""

import asyncio
import gc
import time

from support.live import eventually

from cantosteno.server.net.pacing import in_spare_time


def test_what_long_work_builds_is_never_left_for_one_collection():
    built, young = [], []

    def steps():
        for _ in range(100):
            built.extend([] for _ in range(300))
            time.sleep(0.002)  # Each step is a whole turn.
            young.append(len(gc.get_objects()))
            yield

    gc.freeze()
    try:
        asyncio.run(in_spare_time(steps()))
    finally:
        gc.unfreeze()
    assert max(young) < len(built) / 5


def test_a_sentence_gets_its_second_look_with_no_further_stroke(new_court):
    court = new_court(extra="[decoder]\nsettle_seconds = 0.5\n").start()
    court.write("答：關於嗰個公")
    viewer = court.viewer().until(lambda viewer: viewer.text.endswith("公"))
    eventually(lambda: court.transcript().settled_through >= viewer.tokens[-1]["id"])
    at = len(viewer.tokens) - 1
    assert viewer.tokens[at]["flags"] == ["doubt"]
    court.write("義，我唔記得。")
    viewer.until(lambda viewer: viewer.text.endswith("。") and not viewer.tokens[at].get("flags"))

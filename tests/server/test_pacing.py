"""Work in the server's spare time holds up a stroke for one short turn at most."""

import asyncio
import gc
import time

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

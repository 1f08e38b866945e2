"""What Prometheus is told. It needs no token, so no label may name a hearing or a person."""

from collections.abc import Callable

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5, 30)

STROKE_SECONDS = Histogram(
    "cantosteno_stroke_seconds",
    "From a stroke's arrival until it is on disk and sent to its viewers.",
    buckets=_SECONDS,
)
SAVE_SECONDS = Histogram(
    "cantosteno_save_seconds", "Writing and syncing a batch of events.", buckets=_SECONDS
)
SAVE_FAILURES = Counter("cantosteno_save_failures", "Attempts to save that the disk refused.")
HEARING_FAILURES = Counter("cantosteno_hearing_failures", "Hearings stopped by a fault.")
CUT_OFF = Counter("cantosteno_cut_off", "Connections that were cut off.", ["reason"])

HEARINGS = Gauge("cantosteno_hearings", "Open hearings, by state.", ["state"])
TROUBLES = Gauge("cantosteno_troubled_hearings", "Hearings that need attention.", ["trouble"])
WRITERS = Gauge("cantosteno_writers", "Sitting hearings, by their best writer's state.", ["state"])
VIEWERS = Gauge("cantosteno_viewers", "Sockets that follow a hearing.", ["role"])
FREE_BYTES = Gauge("cantosteno_disk_free_bytes", "Room left for the hearings.")

_QUEUE_DEPTH = Gauge("cantosteno_queue_depth", "Waiting, or being worked on.", ["queue"])


def watch_queue(name: str, depth: Callable[[], int]) -> None:
    """`depth` is called at each scrape."""
    _QUEUE_DEPTH.labels(name).set_function(depth)

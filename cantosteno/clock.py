"""The time as the record keeps it."""

import time
from datetime import datetime, timedelta, timezone

# Timecodes and days are the court's, wherever the server is. Hong Kong has no summer time.
COURT_ZONE = timezone(timedelta(hours=8))


def now() -> int:
    """Milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def uptime() -> int:
    """Milliseconds that no setting of the clock can move. They count a suspension too."""
    return time.clock_gettime_ns(time.CLOCK_BOOTTIME) // 1_000_000


def court_time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, COURT_ZONE)


def written_date(milliseconds: int) -> str:
    moment = court_time(milliseconds)
    return f"{moment.year}年{moment.month}月{moment.day}日"

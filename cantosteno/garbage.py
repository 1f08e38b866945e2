"""How often Python searches for cycles of garbage."""

import gc


def collect_seldom() -> None:
    """Call as a process starts. Loading and decoding make many small objects, and few cycles."""
    gc.set_threshold(50_000, 20, 100)

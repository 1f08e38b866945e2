"""Starts libFuzzer on a harness, from its seeds."""

import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import atheris


def fuzz(check: Callable[[bytes], None], seeds: Iterable[bytes]) -> None:
    """Arguments are libFuzzer's own. A file among them is run once instead."""
    with tempfile.TemporaryDirectory(prefix="cantosteno-corpus-") as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        has_input = any(not argument.startswith("-") for argument in sys.argv[1:])
        usual = ["-timeout=5", "-max_len=4096", *([] if has_input else [corpus])]
        atheris.Setup([sys.argv[0], *usual, *sys.argv[1:]], check)
        atheris.Fuzz()

"""Runs `cantosteno` as a user does."""

import subprocess

from support.live import CANTOSTENO


def _finished(arguments, stdin):
    command = [*CANTOSTENO, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=240)


def run(*arguments, stdin=""):
    """What a command that succeeds prints."""
    finished = _finished(arguments, stdin)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def fails(*arguments, stdin=""):
    """The complaint of a command that fails."""
    finished = _finished(arguments, stdin)
    assert finished.returncode != 0
    assert "Traceback" not in finished.stderr, finished.stderr
    return finished.stderr

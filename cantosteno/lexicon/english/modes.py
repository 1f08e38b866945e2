"""Which language the next stroke is read in, and what changes that.

The lock makes English the language that each speaker starts in. Only its own stroke ends it.
"""

from cantosteno.steno import Mode

# By the mode that a stroke names, the mode that it leads to from each of the locked ones.
_WITHIN_THE_LOCK: dict[Mode, dict[Mode, Mode]] = {
    "english lock": {"english": "lock paused", "english word": "english lock"},
    "lock paused": {"english": "english lock", "english word": "lock paused word"},
    "lock paused word": {"english": "english lock", "english word": "lock paused"},
}
_AFTER_ONE_WORD: dict[Mode, Mode] = {"english word": "", "lock paused word": "lock paused"}


def is_english(mode: Mode) -> bool:
    return mode not in ("", "lock paused")


def switched(mode: Mode, named: Mode) -> Mode:
    """The mode after the stroke for `named`. Writing a mode's stroke again leaves that mode."""
    if mode in _WITHIN_THE_LOCK:
        return _WITHIN_THE_LOCK[mode].get(named, "")
    return "" if named == mode else named


def after_a_stroke(mode: Mode) -> Mode:
    return _AFTER_ONE_WORD.get(mode, mode)


def after_a_speaker(mode: Mode) -> Mode:
    """A heading has the same effect as a speaker."""
    return "english lock" if mode in _WITHIN_THE_LOCK else ""

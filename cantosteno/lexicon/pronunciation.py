"""Text to Jyutping, reading each character in the light of its word."""

_CONTRACTED = {"卅": "saa1", "卌": "se3"}  # The library reads them in full, as two syllables.


def pronounce(text: str) -> list[str]:
    """One toned syllable for each character, or "" where it has none, or several (瓩)."""
    import ToJyutping  # It takes most of a second to load, and decoding never needs it.

    return [
        sound if sound and " " not in sound else _CONTRACTED.get(character, "")
        for character, sound in ToJyutping.get_jyutping_list(text)
    ]

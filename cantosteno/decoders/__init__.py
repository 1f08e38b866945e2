"""Sounds to characters: the search, the models that score it, and the flagger."""

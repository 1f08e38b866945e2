"""Trains the context scorers, which read the syllables on both sides of a character."""

"""Teaches a theory: the course, spaced repetition, dictation and lookup. It knows no hearing."""

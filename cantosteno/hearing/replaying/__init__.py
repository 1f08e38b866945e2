"""Translates strokes that belong somewhere other than the live end of a hearing."""

"""Turning tokens into text, lines and pages."""

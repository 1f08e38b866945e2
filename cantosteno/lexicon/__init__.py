"""Strokes to sounds and commands, and sounds to the characters that have them."""

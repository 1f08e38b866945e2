"""Puts the text that people type among the tokens that are already there."""

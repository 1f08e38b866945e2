"""Dictionaries and English, beside Plover."""

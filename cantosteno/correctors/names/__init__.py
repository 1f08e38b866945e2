"""Recognises the names of people and places, which a corrector must leave as they are."""

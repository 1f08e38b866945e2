"""Calling a listed witness, exhibit or examiner from the steno machine."""

"""Measures Korean correction. Training uses nothing from here."""

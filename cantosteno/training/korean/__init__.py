"""Builds and evaluates the Korean corrector."""

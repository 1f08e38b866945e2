"""Holds what belongs to no one model: the training loop, input files and the font."""

"""Builds and measures the recogniser that keeps the correctors away from names."""

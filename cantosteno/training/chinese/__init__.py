"""Builds and evaluates the Chinese correctors."""

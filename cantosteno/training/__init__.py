"""Builds and evaluates the shipped models."""

from pathlib import Path

MATERIAL = Path(__file__).with_name("material")  # the court text that ships with the package

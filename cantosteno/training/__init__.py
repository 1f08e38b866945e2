"""Builds and evaluates the shipped models."""

from pathlib import Path

MATERIAL = Path(__file__).with_name("material")  # the court text that ships with the package
CASES, PAPERS = MATERIAL / "cases", MATERIAL / "papers"  # whole cases, and the papers of some

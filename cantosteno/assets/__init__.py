"""Data that ships in the package: models, theories, the house style and the font."""

from importlib import resources
from pathlib import Path


def asset(name: str) -> Path:
    # KenLM maps its model into memory, so assets are real files and never zip members.
    return Path(str(resources.files(__name__) / name))

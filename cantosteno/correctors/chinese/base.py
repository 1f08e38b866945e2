"""Finds bert-base-chinese, which does not ship in the package."""

from importlib.util import find_spec
from pathlib import Path

from cantosteno.errors import UnavailableError

BASE_MODEL = "google-bert/bert-base-chinese"
_FILES = ["config.json", "model.safetensors", "vocab.txt"]
_NEEDS = {
    "default": ["huggingface_hub", "onnx", "safetensors"],
    "paper": ["rjieba", "torch", "transformers"],
}
_HOW = (
    f"Run `hf download {BASE_MODEL} {' '.join(_FILES)} --local-dir FOLDER` on a machine with the "
    "internet, and name the folder with --base-model, or with base_model under [correction]."
)


def require_extra(method: str) -> None:
    missing = [module for module in _NEEDS[method] if not find_spec(module)]
    if missing:
        raise UnavailableError(
            f"Chinese correction needs {' and '.join(missing)}: install cantosteno with its "
            '`chinese` extra (in its source folder, `pip install ".[chinese]"`)'
        )


def find_base_model(folder: Path | None) -> Path:
    """The folder named, or else the hub's cache. A download of 410 MB fills that."""
    if folder:
        missing = [name for name in _FILES if not (folder / name).is_file()]
        if missing:
            raise UnavailableError(f"{folder} has no {' or '.join(missing)}. {_HOW}")
        return folder

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = [try_to_load_from_cache(BASE_MODEL, name) for name in _FILES]
    if not all(isinstance(path, str) for path in paths):
        try:
            paths = [hf_hub_download(BASE_MODEL, name) for name in _FILES]
        except OSError as error:
            raise UnavailableError(f"{BASE_MODEL} could not be downloaded. {_HOW}") from error
    return Path(str(paths[0])).parent

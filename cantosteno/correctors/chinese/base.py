"""Finds bert-base-chinese, which does not ship in the package."""

from concurrent.futures import Future
from importlib.util import find_spec
from pathlib import Path
from threading import Event, Thread

from cantosteno.errors import UnavailableError

BASE_MODEL = "google-bert/bert-base-chinese"
_FILES = ["config.json", "model.safetensors", "vocab.txt"]
_NEEDS = {
    "default": ["huggingface_hub", "onnx", "safetensors"],
    "paper": ["rjieba", "torch", "transformers"],
}
_CONNECTING_SECONDS = 1.0  # for looking up the hub and connecting to it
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

    from httpx import HTTPError
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = [try_to_load_from_cache(BASE_MODEL, name) for name in _FILES]
    if not all(isinstance(path, str) for path in paths):
        try:
            _reach_the_hub()
            paths = [hf_hub_download(BASE_MODEL, name) for name in _FILES]
        except (OSError, HTTPError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            raise UnavailableError(
                f"{BASE_MODEL} could not be downloaded ({cause}). {_HOW}"
            ) from error
    return Path(str(paths[0])).parent


def _reach_the_hub() -> None:
    """Fail at once where there is no network. A download would first try again for 23 seconds.

    Only connecting is hurried, so a slow hub still works. It is done in a thread, because no
    timeout covers looking up a name, and the hub's every address would get a timeout of its own.
    """
    from huggingface_hub import constants, get_session, hf_hub_url

    session, connected, answer = get_session(), Event(), Future[object]()

    def trace(step: str, _: object) -> None:
        if step.endswith(".complete"):
            connected.set()

    def ask() -> None:
        url, patience = hf_hub_url(BASE_MODEL, _FILES[0]), constants.HF_HUB_ETAG_TIMEOUT
        try:
            answer.set_result(session.head(url, timeout=patience, extensions={"trace": trace}))
        except Exception as error:
            answer.set_exception(error)
        connected.set()

    Thread(target=ask, daemon=True).start()
    if not connected.wait(_CONNECTING_SECONDS):
        raise TimeoutError(f"no connection to the hub in {_CONNECTING_SECONDS:g} s")
    answer.result()

"""Opens a network in ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any


def open_network(model: Path | bytes, disabled: Sequence[str] = ()) -> Any:
    """Open it on one thread of the CPU, since our inputs are too small to share out.

    `disabled` names graph optimisers to leave out.
    """
    import onnxruntime  # It is slow to import, and `--fast` does without.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(
        model, options, ["CPUExecutionProvider"], disabled_optimizers=disabled
    )

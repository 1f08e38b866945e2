"""bert-base-chinese as transformers loads it."""

from pathlib import Path
from typing import Any

import transformers


def load_bert(base_model: Path) -> Any:
    """Frozen, with its masked-language-model head."""
    library: Any = transformers
    library.logging.set_verbosity_error()  # It would list the next-sentence head as unused.
    library.logging.disable_progress_bar()
    model = library.BertForMaskedLM.from_pretrained(base_model, attention_probs_dropout_prob=0)
    return model.requires_grad_(False)

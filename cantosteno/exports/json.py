"""JSON: the plain text, and every token with all that the role may see of it."""

import msgspec

from cantosteno.exports import txt
from cantosteno.record.views import Shown


def draw(tokens: list[Shown]) -> str:
    return msgspec.json.encode({"text": txt.draw(tokens), "tokens": tokens}).decode() + "\n"

"""The wire protocols, by the names that options and configuration files use."""

from typing import Literal

from cantosteno.devices.gemini_pr import GeminiPr
from cantosteno.devices.parser import Parser
from cantosteno.devices.passport import Passport
from cantosteno.devices.procat import ProCat
from cantosteno.devices.tx_bolt import TxBolt

ProtocolName = Literal["gemini-pr", "tx-bolt", "procat", "passport"]

PARSERS: dict[ProtocolName, type[Parser]] = {
    "gemini-pr": GeminiPr,
    "tx-bolt": TxBolt,
    "procat": ProCat,
    "passport": Passport,
}

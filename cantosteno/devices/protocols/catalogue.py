"""The wire protocols, by the names that options and configuration files use."""

from cantosteno.devices.protocols.dialect import Dialect
from cantosteno.devices.protocols.gemini_pr import GeminiPr
from cantosteno.devices.protocols.parser import Parser
from cantosteno.devices.protocols.passport import Passport
from cantosteno.devices.protocols.plover_hid import PloverHid
from cantosteno.devices.protocols.procat import ProCat
from cantosteno.devices.protocols.stenograph import Stenograph
from cantosteno.devices.protocols.stentura import Stentura
from cantosteno.devices.protocols.tx_bolt import TxBolt

# The writer sends each stroke as it is written.
STREAMS: dict[str, type[Parser]] = {
    "gemini-pr": GeminiPr,
    "tx-bolt": TxBolt,
    "procat": ProCat,
    "passport": Passport,
}
PARSERS = STREAMS | {"plover-hid": PloverHid}
# The writer keeps a file, and the host asks for what is new.
DIALECTS: dict[str, Dialect] = {"stentura": Stentura(), "stenograph": Stenograph()}
# These tell apart the two left S keys and the stars.
SPLIT_KEY_PROTOCOLS = ("gemini-pr", "passport", "plover-hid")

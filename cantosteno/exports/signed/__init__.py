"""Signing a certified PDF with the certifier's own key, and checking one against the record."""

import warnings
from pathlib import Path

from cantosteno.exports.making import Export
from cantosteno.exports.request import ExportRequest, SigningKey
from cantosteno.record.read.delay import Release

# pyHanko imports DSA, and cryptography would tell every user of ours that it is deprecated.
warnings.filterwarnings("ignore", "DSA is deprecated", module="pyhanko")


def sign_hearing(
    key: SigningKey, path: Path, request: ExportRequest, released: Release | None = None
) -> Export:
    """The libraries take a while to load, so the server leaves that to the worker that signs."""
    from cantosteno.exports.signed import signing

    return signing.signed_export(key, path, request, released)

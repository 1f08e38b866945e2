"""Finds the citations in a list or an index, so that each can link to its line."""

import re

from cantosteno.exports.indexes import Section

CITATION = re.compile(r"(\d+(?::\d+|[A-V]))")


def has_citations_first(section: Section) -> bool:
    """Whether they are in its entries' names. Otherwise they are in the values."""
    return section.kind in ("errata", "places")

"""JSON: the plain text, and every line with all that the role may see of its tokens."""

import msgspec

from cantosteno.exports import txt
from cantosteno.exports.counts import counts_of
from cantosteno.exports.document import Document


def draw(document: Document) -> bytes:
    certificate, front = document.certificate, document.front_matter._asdict()
    content = {
        **document.cover._asdict(),
        **{key: value for key, value in front.items() if key != "templates"},
        "notice": document.notice,
        "revision": certificate and certificate.revision,
        "hash": document.record_hash or None,
        "text": txt.paragraphs(document.lines),
        "counts": counts_of(document),
        "lines": document.lines,
        "sections": {section.title: section.entries for section in document.sections()},
    }
    return msgspec.json.encode(content) + b"\n"

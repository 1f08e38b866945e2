"""The templates of a transcript's title, appearances and certificate pages.

A template is lines of text with named fields in braces. Nothing in it is ever run.
docs/filing.md describes the marks that may start a line.
"""

import re

from msgspec import Struct, structs

from cantosteno.errors import CantostenoError
from cantosteno.text import ONE_LINE

LONGEST_TEMPLATE = 4000  # characters
FIELD = re.compile(r"\{([^{}\n]*)\}")
TEXT_FIELDS = (
    *("court", "case_number", "title", "judge", "interpreter", "language", "dates", "pages"),
    *("certifier", "certified_on", "revision", "unresolved"),
)
LIST_FIELDS = ("parties", "appearances", "details", "signature")  # Each fills whole lines.


class Templates(Struct, frozen=True, forbid_unknown_fields=True):
    """One that is empty stands for the built-in one."""

    title: str = ""
    appearances: str = ""
    certificate: str = ""

    def over(self, others: "Templates") -> "Templates":
        pairs = zip(structs.astuple(self), structs.astuple(others), strict=True)
        return Templates(*(own if own.strip() else other for own, other in pairs))


BUILT_IN_TEMPLATES = Templates(
    title="""\
## {court}
^ {case_number}
---
# {title}

{parties}

## 聆訊謄本 Transcript
---
{details}
""",
    appearances="""\
# 出庭人士 Appearances
^ {case_number}
---
主審法官 Before | {judge}
{appearances}
傳譯員 Interpreter | {interpreter}
傳譯語言 Language | {language}
""",
    certificate="""\
# 核證書 Certificate
^ {court}
^ {case_number}
^ {title}
---
本人{certifier}核證：除謄本內另有註明外，盡本人所知及所能，本謄本第{pages}頁\
是上述案件聆訊的真實及準確紀錄。

I, {certifier}, certify that, except as marked in it and to the best of my knowledge and ability, \
this transcript (pages {pages}) is a true and accurate record of the proceedings in this case.

聆訊日期 Dates | {dates}
版本 Revision | {revision}
核證日期 Certified on | {certified_on}
未解決 Unresolved | {unresolved}
{signature}
""",
)


def check_templates(templates: Templates, key: str) -> None:
    """A mistake is named with `key`, its page and its line."""
    for page, template in structs.asdict(templates).items():
        if len(template) > LONGEST_TEMPLATE:
            raise CantostenoError(
                f"{key}.{page}: a template can have {LONGEST_TEMPLATE:,} characters at most",
                code="too-long",
                field=f"template_{page}",
                limit=LONGEST_TEMPLATE,
            )
        for number, line in enumerate(template.splitlines(), 1):
            if fault := _fault_in(line):
                raise CantostenoError(
                    f"{key}.{page}, line {number}: {fault}",
                    code="bad-template",
                    field=f"template_{page}",
                    line=number,
                )


def _fault_in(line: str) -> str:
    if not re.fullmatch(ONE_LINE, line):
        return "it has a tab or a control character"
    for name in FIELD.findall(line):
        if name not in TEXT_FIELDS + LIST_FIELDS:
            return f"there is no field {{{name}}}. They are {', '.join(TEXT_FIELDS + LIST_FIELDS)}"
        if name in LIST_FIELDS and line.strip() != f"{{{name}}}":
            return f"{{{name}}} must have a line to itself"
    return "a brace has no partner" if re.search("[{}]", FIELD.sub("", line)) else ""

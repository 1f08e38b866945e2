"""Every refusal has a code, and the pages have words for every code."""

import ast
import pickle
import re
from pathlib import Path

import cantosteno
from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.server.api.shared.common import _FIELD_CODES

PACKAGE = Path(cantosteno.__file__).parent
SOURCES = {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}
WORDS = dict(
    re.findall(
        r'^  "?([a-z-]+)"?: (\[.*?"\s*,?\s*\]),$',
        (PACKAGE / "web/shared/refusals.js").read_text("utf-8"),
        re.MULTILINE | re.DOTALL,
    )
)
ANSWERING_PAGES = "hearing/commands/", "hearing/checks.py", "server/api/", "exports/selection.py"
TOO_VAGUE = "CantostenoError", "ConflictError", "HTTPException"


def codes_given():
    """Each code, with the facts that go with it. They are None where the source does not say."""
    yield from ((code, None) for code in _FIELD_CODES.values())
    for node in (node for tree in SOURCES.values() for node in ast.walk(tree)):
        match node:
            case ast.Call(keywords=keywords):
                given = {each.arg: each.value for each in keywords}
                if isinstance(code := given.get("code"), ast.Constant):
                    yield code.value, given.keys()
            case ast.Assign(targets=[ast.Name("code")], value=ast.Constant(str(code))):
                yield code, ()
            case ast.Assign(targets=[ast.Name("code")], value=ast.IfExp() as either):
                yield from ((each.value, ()) for each in (either.body, either.orelse))


def test_the_pages_have_words_for_each_code_and_for_no_other():
    assert {code for code, _ in codes_given()} == WORDS.keys()


def test_each_refusal_gives_the_facts_that_its_words_need():
    for code, facts in codes_given():
        assert facts is None or set(re.findall(r"\{(\w+)\}", WORDS[code])) <= set(facts), code


def test_what_a_page_can_be_refused_has_a_code_of_its_own():
    uncoded = [
        f"{path.name}:{node.lineno}"
        for path, tree in SOURCES.items()
        if path.relative_to(PACKAGE).as_posix().startswith(ANSWERING_PAGES)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in TOO_VAGUE
        if "code" not in [each.arg for each in node.keywords]
    ]
    assert uncoded == []


def test_a_code_survives_the_way_back_from_a_worker():
    errors = CantostenoError("no day", code="no-such-day", last=2), ConflictError("changed")
    copies = pickle.loads(pickle.dumps(errors))
    assert [(str(each), each.code, each.facts) for each in copies] == [
        ("no day", "no-such-day", {"last": 2}),
        ("changed", "conflict", {}),
    ]

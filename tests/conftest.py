import asyncio
import gc
import os
import shutil
import signal
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright
from support import pages
from support.desk import Desk
from support.live import Court
from support.remote import Mosquitto
from support.session import hold

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.garbage import collect_seldom
from cantosteno.lexicon.dictionaries.dictionary import load_dictionary
from cantosteno.lexicon.layout import STANDARD_LAYOUT
from cantosteno.lexicon.theory import Theory
from cantosteno.record.tokens import ID_STEP

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
collect_seldom()
# In a shell's background job, the programs under test would inherit an ignored Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="A skipped test fails the run.")
    parser.addoption("--hearings", type=int, default=25, help="How many the state machine runs.")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True, scope="session")
def _keep_out_of_the_users_data(tmp_path_factory):
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture
def load(tmp_path):
    """A dictionary, from a file with this content."""

    def load(name, content, encoding=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_dictionary(tmp_path / name, STANDARD_LAYOUT, encoding)

    return load


@pytest.fixture
def tiny_blocks(monkeypatch):
    """A few lines are then packed, searched and folded as a long trial is."""
    for name, value in {
        "state.transcript._BLOCK": 4,
        "state.transcript._OPEN_BLOCKS": 8,
        "read.search._BLOCK": 64 * ID_STEP,
        "read.search._PART": 24 * ID_STEP,
        "read.search._WINDOW": 7,
        "store.reading._ROWS_AT_ONCE": 50,
        "store.folding._BATCH": 23,
        "read.views._LINES_AT_ONCE": 2,
    }.items():
        monkeypatch.setattr(f"cantosteno.record.{name}", value)


@pytest.fixture(scope="session")
def program():
    """Finds an installed program, or skips the test and names it."""

    def find(*names):
        found = (shutil.which(name) or shutil.which(name, path="/usr/sbin") for name in names)
        return next(filter(None, found), None) or pytest.skip(f"{names[0]} is not installed")

    return find


@pytest.fixture(scope="session")
def model():
    return Model()


@pytest.fixture(scope="session")
def theory():
    return Theory.load()


@pytest.fixture(scope="session")
def domains(model):
    return Domains(model)


@pytest.fixture(scope="session")
def new_desk(domains, theory):
    return lambda past=(), theory=theory, **settings: Desk(domains, theory, past, **settings)


@pytest.fixture
def desk(new_desk):
    return new_desk()


@pytest.fixture
def new_court(tmp_path):
    with ExitStack() as courts:
        yield lambda **options: courts.enter_context(Court(tmp_path, **options))


@pytest.fixture
def court(new_court):
    return new_court().start()


@pytest.fixture(scope="module")
def shared_court(tmp_path_factory):
    """One server for a whole module. Each test must allow for what the others have written."""
    with Court(tmp_path_factory.mktemp("court")) as court:
        yield court.start()


@pytest.fixture(scope="module")
def empty_court(tmp_path_factory):
    """One server for a whole module, with no writer or hearing. Each test opens its own."""
    with Court(tmp_path_factory.mktemp("court"), protocol=None, hearing=False) as court:
        yield court.start()


@pytest.fixture(scope="module")
def settling_court(tmp_path_factory):
    """As `empty_court`, but its text settles almost at once."""
    folder, extra = tmp_path_factory.mktemp("court"), "[decoder]\nsettle_seconds = 0.05\n"
    with Court(folder, protocol=None, extra=extra, hearing=False) as court:
        yield court.start()


@pytest.fixture
def in_court(tmp_path, domains):
    """Runs a coroutine function with a `Court` in this process."""
    yield lambda proceedings, **sections: asyncio.run(
        hold(proceedings, tmp_path, domains, **sections)
    )
    gc.unfreeze()


@pytest.fixture
def broker(tmp_path, program):
    with Mosquitto(tmp_path, program("mosquitto")) as broker:
        yield broker.start()


@pytest.fixture(scope="module")
def browser(program):
    # The shell has no toolbar to draw, so it opens a page in half the time.
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=pages.NO_BACKGROUND_TRAFFIC)


@pytest.fixture
def new_page(browser):
    complaints = []
    yield lambda **options: pages.new_page(browser, complaints, **options)
    for context in browser.contexts:
        for page in context.pages:  # A route that is still running would fail the next test.
            page.unroute_all(behavior="ignoreErrors")
        context.close()
    assert not complaints


@pytest.fixture
def page(new_page, request):
    yield (page := new_page())
    pages.photograph(page, request.node.name)

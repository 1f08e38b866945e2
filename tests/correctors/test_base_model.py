"""Getting the base model, from mock hubs on this machine."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from support.live import RefusedError

pytestmark = pytest.mark.neural

FIND = """
import socket, sys, threading, time
from cantosteno.correctors.chinese.base import find_base_model
from cantosteno.errors import UnavailableError
from huggingface_hub import get_session, hf_hub_download

def unknown(*_):
    raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

lookups = {"fails": unknown, "hangs": lambda *_: threading.Event().wait()}
socket.getaddrinfo = lookups.get(sys.argv[1], socket.getaddrinfo)
get_session()
sleeps, time.sleep = [], lambda seconds: sleeps.append(seconds)
try:
    print((find_base_model(None) / "vocab.txt").read_text())
except UnavailableError as error:
    print(error, f"It slept {len(sleeps)} times.")
"""


def settings_for(port, folder):
    return {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(folder / "hub")}


def find(port, folder, lookup="works"):
    others = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    command, settings = [sys.executable, "-c", FIND, lookup], others | settings_for(port, folder)
    done = subprocess.run(command, env=settings, capture_output=True, encoding="utf-8", timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def refusing_port():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield unheard.getsockname()[1]


@pytest.fixture
def silent_port():
    """Linux drops the packets for a listener whose queue is full."""
    with socket.create_server(("127.0.0.1", 0), backlog=0) as listener, ExitStack() as callers:
        with suppress(TimeoutError):
            while True:
                callers.enter_context(socket.create_connection(listener.getsockname(), 0.2))
        yield listener.getsockname()[1]


@pytest.mark.parametrize(
    ("lookup", "cause"),
    [("works", "refused"), ("fails", "name resolution"), ("hangs", "no connection to the hub")],
)
def test_no_network_is_refused_without_trying_again(refusing_port, tmp_path, lookup, cause):
    refusal = find(refusing_port, tmp_path, lookup)
    assert cause in refusal
    assert "hf download" in refusal
    assert refusal.endswith("It slept 0 times.")


def test_the_server_refuses_when_packets_vanish(new_court, silent_port, tmp_path, monkeypatch):
    monkeypatch.delenv("HF_HUB_CACHE", raising=False)
    for name, value in settings_for(silent_port, tmp_path).items():
        monkeypatch.setenv(name, value)
    api = new_court(protocol=None).start().api("editor")
    with pytest.raises(RefusedError, match=r"503 .*no connection to the hub in 1 s"):
        api("POST", "/correct/zh", {"text": "被告人否認控最"})


class SlowHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        time.sleep(self.server.delays.pop() if self.server.delays else 0)
        self.send_response(200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", self.path.rpartition("/")[2])
        self.send_header("Content-Length", "5")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"[PAD]")


def test_a_hub_that_is_slow_to_answer_still_works(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as hub:
        hub.delays = [2.5]
        Thread(target=hub.serve_forever, daemon=True).start()
        assert find(hub.server_port, tmp_path) == "[PAD]"
        hub.shutdown()

"""A real server process, a pseudo-terminal plugged into it, and viewers on real sockets."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

from websockets.sync.client import connect

from cantosteno.devices.emulator import emulated_writer
from cantosteno.exports import txt
from cantosteno.record.events import Stroked
from cantosteno.record.log import read_events
from cantosteno.record.transcript import Transcript
from cantosteno.server.access import Grant, Links
from cantosteno.steno import Stroke
from support.desk import strokes_for

CANTOSTENO = [sys.executable, "-m", "cantosteno"]
PATIENCE = 30  # seconds; only a failing test waits this long


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Program:
    """A process of ours, which can be stopped and started again. It logs to a file."""

    def __init__(self, log):
        self._log, self.process = log, None

    @property
    def log(self):
        return self._log.read_text("utf-8")

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def launch(self, command, ready):
        """Return once the log has the words `ready`."""
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        eventually(lambda: ready in self.log or not self.is_running)
        assert ready in self.log, self.log
        return self

    def send_signal(self, number):
        os.killpg(self.process.pid, number)

    def stop(self, number=signal.SIGTERM):
        self.send_signal(number)
        return self.process.wait(PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.is_running:
            self.stop(signal.SIGKILL)


def writer_section(protocol, machine):
    return f'[writer]\nport = "{machine.port}"\nprotocol = "{protocol}"\n'


class Court(Program):
    """`extra` is more TOML for the configuration. `wrapper` is a command to run the server in."""

    def __init__(self, folder, protocol="gemini-pr", extra="", wrapper=()):
        super().__init__(folder / "server.log")
        self.data, self.config = folder / "data", folder / "court.toml"
        self.record = self.data / "hearings/hearing.sqlite"
        self.port, self._wrapper, self._cleanups = 0, wrapper, ExitStack()
        self.writer = protocol and emulated_writer(protocol, folder / "writer")
        if protocol:
            self._cleanups.enter_context(self.writer)
            extra = writer_section(protocol, self.writer) + extra
        self.config.write_text(f'[server]\ndata = "data"\n{extra}', "utf-8")

    def __exit__(self, *_):
        super().__exit__()
        self._cleanups.close()

    @property
    def options(self):
        return ["--config", self.config, "--port", str(self.port)]

    def start(self):
        """A restart keeps the port, so that viewers can find the server again."""
        ready = "The port is open" if self.writer and self.writer.plugged_in else "on port"
        self.launch([*self._wrapper, *CANTOSTENO, "serve", *self.options], ready)
        self.port = int(re.search(r"on port (\d+)", self.log)[1])
        return self

    def write(self, text):
        self.writer.play(strokes_for(text), per_minute=60_000)

    def token(self, role, hearing="hearing"):
        return Links(self.data).create(Grant(hearing, role))

    def url(self, role):
        return f"http://127.0.0.1:{self.port}/#{self.token(role)}"

    def viewer(self, role="reporter", token=None, **options):
        token = self.token(role) if token is None else token
        return self._cleanups.enter_context(Viewer(self.port, token, **options))

    def transcript(self):
        return Transcript(read_events(self.record))

    def stored_strokes(self):
        """Their notation, by event number."""
        strokes = (event for event in read_events(self.record) if isinstance(event, Stroked))
        return {event.number: str(Stroke.of(event.keys)) for event in strokes}


class Viewer:
    """Follows the feed as docs/server.md describes it."""

    def __init__(self, port, token, **options):
        self._connection = connect(f"ws://127.0.0.1:{port}/feed", proxy=None, **options)
        self._token = token
        self.messages, self.status, self.caught_up = [], {}, False
        self._tokens = {}

    def __enter__(self):
        self.socket = self._connection.__enter__()
        self.socket.close_timeout = 1
        self.socket.send(json.dumps({"token": self._token}))
        return self

    def __exit__(self, *_):
        self.socket.close()

    def receive(self):
        message = json.loads(self.socket.recv(PATIENCE))
        self.messages.append(message)
        match message["type"]:
            case "hello":
                self._patches = message["patches"]
            case "status":
                self.status = message
            case "page":
                self._tokens |= {token["id"]: token for token in message["tokens"]}
                self.caught_up = message["start"] == 0
            case "patch":
                self._patches += 1
                assert message["number"] == self._patches
                self._tokens |= {token["id"]: token for token in message["put"]}
                for token_id in message["drop"]:
                    self._tokens.pop(token_id, None)
        return message

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (self.caught_up and condition(self)):
            assert time.monotonic() < deadline, self.text[-200:]
            self.receive()
        return self

    def until_it_reads(self, text):
        return self.until(lambda viewer: viewer.text == text)

    @property
    def tokens(self):
        return [token for _, token in sorted(self._tokens.items())]

    @property
    def text(self):
        return txt.draw(self.tokens).removesuffix("\n")

"""A real server process, a pseudo-terminal plugged into it, and viewers on real sockets."""

import http.client
import json
import os
import re
import resource
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from cantosteno.devices.emulator import emulated_writer
from cantosteno.record.events import Stroked
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.store.reading import read_events
from cantosteno.server.links import Links
from cantosteno.steno import Stroke
from support.desk import strokes_for
from support.screen import Screen

CANTOSTENO = [sys.executable, "-m", "cantosteno"]
# Only a failing test waits this many seconds. It is long, as a busy machine starves a server's
# workers, which have the lowest priority.
PATIENCE = 90


def eventually(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def reserve_port():
    """A socket that never listens. A server can use its port, and the system gives it to no other.

    A port that was merely free could go to another test while its server is being restarted.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder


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

    def launch(self, command, ready, patience=PATIENCE):
        """Return once the log has the words `ready`."""
        self._spawn(command)
        eventually(lambda: ready in self.log or not self.is_running, patience)
        assert ready in self.log, self.log
        return self

    def _spawn(self, command):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)

    def send_signal(self, number):
        os.killpg(self.process.pid, number)

    def stop(self, number=signal.SIGTERM):
        self.send_signal(number)
        return self.process.wait(PATIENCE)

    @contextmanager
    def full_disk(self):
        """No file can be written beyond its first page. Unlike a small disk, it needs no root."""
        limits = resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (4096, limits[1]))
        try:
            yield
        finally:
            resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, limits)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.is_running:
            self.stop(signal.SIGKILL)


def writer_section(protocol, machine):
    return f'[writer]\nport = "{machine.port}"\nprotocol = "{protocol}"\n'


class Court(Program):
    """`extra` is more TOML for the configuration. `wrapper` is a command to run the server in."""

    def __init__(self, folder, protocol="gemini-pr", extra="", wrapper=(), server="", hearing=True):
        super().__init__(folder / "server.log")
        self.data, self.config = folder / "data", folder / "court.toml"
        self.record = self.data / "hearings/hearing.sqlite"
        self.wrapper, self._cleanups = wrapper, ExitStack()
        self.port = self._cleanups.enter_context(reserve_port()).getsockname()[1]
        self.writer = protocol and emulated_writer(protocol, folder / "writer")
        if protocol:
            self._cleanups.enter_context(self.writer)
            extra = writer_section(protocol, self.writer) + extra
        if hearing and "[hearing" not in extra:
            extra += "\n[hearing]\n"
        self.config.write_text(f'[server]\ndata = "data"\n{server}\n{extra}', "utf-8")

    def __exit__(self, *_):
        super().__exit__()
        self._cleanups.close()

    @property
    def options(self):
        return ["--config", self.config, "--port", str(self.port)]

    @property
    def command(self):
        return [*self.wrapper, *CANTOSTENO, "serve", *self.options]

    def spawn(self):
        """Without waiting for it."""
        self._spawn(self.command)

    def start(self, patience=PATIENCE):
        """A restart keeps the port, so that viewers can find the server again."""
        self.launch(self.command, "on port", patience)
        if self.writer and self.writer.plugged_in:
            eventually(lambda: "The port is open" in self.log, patience)
        return self

    def start_again(self):
        self.stop()
        return self.start()

    def children(self):
        while True:
            with suppress(FileNotFoundError, ProcessLookupError):  # A thread has just ended.
                threads = Path(f"/proc/{self.process.pid}/task").glob("*/children")
                return [int(pid) for thread in threads for pid in thread.read_text().split()]

    def get(self, path):
        """The status and the text, with no token."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path)
            reply = connection.getresponse()
            return reply.status, reply.read().decode()

    def metrics(self):
        samples = re.findall(r"^(\w\S*) (\S+)$", self.get("/metrics")[1], re.MULTILINE)
        return {name: float(value) for name, value in samples}

    def write(self, text):
        self.writer.play(strokes_for(text), per_minute=60_000)

    def token(self, role, hearing="hearing", **options):
        return Links(self.data).create(hearing, role, **options)

    def api(self, role, hearing="hearing", **options):
        return Api(self.port, self.token(role, hearing, **options), hearing)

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


class RefusedError(Exception):
    pass


class Api:
    """A path is below the hearing's, unless it starts with a slash. It keeps all replies."""

    def __init__(self, port, token, hearing="hearing"):
        self.port, self.token, self.hearing, self.received = port, token, hearing, b""

    def __call__(self, method, path, body=None, headers=None, **query):
        path = f"/v1{path}" if path[:1] == "/" else f"/v1/hearings/{self.hearing}/{path}"
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, f"{path.rstrip('/')}?{urlencode(query)}", body, headers)
            reply = connection.getresponse()
            content = reply.read()
        self.received += content
        if reply.status >= 400:
            raise RefusedError(f"{reply.status} {json.loads(content)['detail']}")
        return content if path.endswith("/export") else json.loads(content)

    def write(self, text):
        keys = [sorted(stroke.keys) for stroke in strokes_for(text)]
        self("POST", "strokes", {"epoch": secrets.token_hex(4), "first": 1, "strokes": keys})

    def check_gaps(self):
        """A writer that keeps nothing leaves a gap at each restart. Mark them all as checked."""
        while self("GET", "search", q="紀錄中斷")["count"]:
            self("POST", "gap-checks", self.passage("紀錄中斷"))

    def passage(self, wanted):
        """The last place that reads so, as an edit names it."""
        hit = self("GET", "search", q=wanted)["hits"][-1]
        return {"first": hit["first"], "last": hit["last"], "seen": 2**40}


class Viewer(Screen):
    def __init__(self, port, token, greeting=None, **options):
        super().__init__()
        scheme = "wss" if "ssl" in options else "ws"
        # With a full queue it would answer no pings, and be cut off while the test is elsewhere.
        options = {"proxy": None, "max_queue": None, "open_timeout": PATIENCE} | options
        self._connection = connect(f"{scheme}://127.0.0.1:{port}/feed", **options)
        self._greeting = {"token": token, **(greeting or {})}

    def __enter__(self):
        self.socket = self._connection.__enter__()
        self.socket.close_timeout = 1
        self.socket.socket.settimeout(PATIENCE)  # Closing waits for a read, which TLS can block.
        self.socket.send(json.dumps(self._greeting))
        return self

    def __exit__(self, *_):
        self.socket.close()

    def receive(self):
        return self.take(json.loads(self.socket.recv(PATIENCE)))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (self.caught_up and condition(self)):
            assert time.monotonic() < deadline, self.text[-200:]
            self.receive()
        return self

    def until_closed(self):
        """Returns the code."""
        try:
            self.until(lambda _: False)
        except ConnectionClosed as closed:
            return closed.rcvd.code

    def until_it_reads(self, text):
        return self.until(lambda viewer: viewer.text == text)


def join_by_expiring_link(admin, role, server):
    """A link that is about to expire, and a viewer who got in by it before it did."""
    for seconds in 2, 8, 32:
        link = admin("POST", "links", {"role": role, "hours": seconds / 3600})
        with suppress(ConnectionClosed):
            viewer = server.viewer(token=link["url"].partition("#")[2])
            return link, viewer.until(lambda viewer: viewer.status)
    raise AssertionError("every link was refused")

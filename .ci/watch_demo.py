"""Starts the demo, and fails unless a viewer reads its trial and can export it as a PDF."""

import json
import signal
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from websockets.sync.client import connect

WANTED = "法官"
PATIENCE = 60  # seconds

# In a background job, the demo would inherit an ignored Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
command = [sys.executable, "-m", "cantosteno", "demo", "--no-browser", "--port", "0"]
with subprocess.Popen([*command, "--speed", "2000"], stdout=subprocess.PIPE, text=True) as demo:
    try:
        link = urlsplit(demo.stdout.readline().removeprefix("Viewer:").strip())
        with connect(f"ws://{link.netloc}/feed", proxy=None) as feed:
            feed.send(json.dumps({"token": link.fragment}))
            text = ""
            while WANTED not in text:
                message = json.loads(feed.recv(PATIENCE))
                stretches = message.get("stretches", [message])
                lines = (line for stretch in stretches for line in stretch.get("lines", []))
                text = "".join(token["text"] for line in lines for token in line["tokens"])
        address = f"http://{link.netloc}/v1/hearings/demo/export?format=pdf"
        request = Request(address, headers={"Authorization": f"Bearer {link.fragment}"})
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as export:
            assert export.read().startswith(b"%PDF")
    finally:
        demo.send_signal(signal.SIGINT)
print(f"The demo ran on Python {sys.version.split()[0]}.")
sys.exit(demo.returncode)

"""Runs schemathesis against the API of a server that it starts, then checks that server's record.

python fuzzing/api.py [SCHEMATHESIS OPTIONS]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.live import Court
from support.strokes import TRIAL

from cantosteno.record.state.transcript import Transcript
from cantosteno.record.store.reading import read_events

# A request can be well formed and still be wrong for the hearing, which is a 400.
SETTINGS = """
[parameters]
hearing = "hearing"

[checks]
positive_data_acceptance.expected-statuses = ["2xx", "400", "403", "404", "409", "429"]
"""
# It would have the server open whatever path or address the fuzzer makes up.
LEFT_OUT = "attach_writer"


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, Court(Path(folder)).start() as court:
        court.write(TRIAL)
        Path(folder, "schemathesis.toml").write_text(SETTINGS)
        command = [
            *("schemathesis", "run", f"http://127.0.0.1:{court.port}/openapi.json"),
            *("--header", f"Authorization: Bearer {court.token('admin', hearing='')}"),
            *("--exclude-operation-id-regex", LEFT_OUT, "--max-examples", "30"),
        ]
        findings = subprocess.run([*command, *sys.argv[1:]], cwd=folder).returncode
        status = court.stop()
        for path in court.record.parent.glob("*.sqlite"):
            Transcript(read_events(path))
        faults = [line for line in court.log.splitlines() if " failed: " in line]
        print(*faults, sep="\n")
        return int(bool(findings or status or faults))


if __name__ == "__main__":
    sys.exit(main())

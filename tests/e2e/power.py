"""Power cuts, played from a trace of a real server's system calls. Only what was synced is sure.

A file's contents are safe once it is synced, and its name once its folder is. A sync that fails
loses its writes for good, as on Linux, though the process can still read them.
"""

import re
from pathlib import Path

CALLS = "openat,pwrite64,write,writev,ftruncate,fsync,fdatasync,unlink,rename"
_LINE = re.compile(r"\d+ +(\w+)\((.*)\) += (-?\d+)")
_QUOTED = re.compile(r'[<"]((?:\\x\w\w)+)[>"]')
_ACKNOWLEDGED = re.compile(rb'"(?:seen|event)":(\d+)')
_SECTOR = 512


def tracing(strace, trace):
    """A wrapper for the server's command."""
    whole_lines = "--status=successful,failed"
    return [strace, "-fyxxo", trace, "-s", "99999", "--seccomp-bpf", whole_lines, "-e", CALLS]


class _File:
    def __init__(self):
        self.synced, self.unsynced = b"", []

    def after(self, changes):
        content = bytearray(self.synced)
        for offset, data in changes:
            content += bytes(max(0, offset - len(content)))
            content[offset : offset + len(data) if data else None] = data  # None of it truncates.
        return bytes(content)


class Disk:
    """One folder, and the highest event that has been shown or answered for."""

    def __init__(self, folder):
        self._folder, self._names, self._synced_names = folder, {}, {}
        self.acknowledged = self.failed_syncs = 0

    def play(self, trace):
        """Yields just before each sync, when most is at stake, and at the end."""
        for line in filter(None, map(_LINE.match, trace.read_text().splitlines())):
            call, arguments, has_failed = line[1], line[2], int(line[3]) < 0
            strings = [bytes.fromhex(s.replace("\\x", "")) for s in _QUOTED.findall(arguments)]
            path, *rest = strings[call == "openat" :] or [b""]
            if path.startswith(b"socket:"):
                numbers = map(int, _ACKNOWLEDGED.findall(b"".join(rest)))
                self.acknowledged = max([self.acknowledged, *numbers])
            elif path.startswith(bytes(self._folder)) and call.endswith("sync"):
                yield
                self._sync(path, has_failed)
            elif path.startswith(bytes(self._folder) + b"/") and not has_failed:
                self._change(call, arguments, path, *rest)
        yield

    def leave_in(self, folder, survives):
        """`survives` says whether one more unsynced sector, or the names, got to the disk."""
        for path, file in (self._names if survives() else self._synced_names).items():
            content = file.after([change for change in file.unsynced if survives()])
            (folder / Path(path.decode()).name).write_bytes(content)

    def _sync(self, path, has_failed):
        self.failed_syncs += has_failed
        if file := self._names.get(path):
            file.synced, file.unsynced = file.after(() if has_failed else file.unsynced), []
        elif path == bytes(self._folder) and not has_failed:
            self._synced_names = dict(self._names)

    def _change(self, call, arguments, path, data=b""):
        last = arguments.rpartition(" ")[2]
        if call == "openat" and "O_CREAT" in arguments:
            self._names.setdefault(path, _File())
        elif call == "unlink":
            del self._names[path]
        elif call == "rename":
            self._names[data] = self._names.pop(path)
        elif call == "ftruncate":
            self._names[path].unsynced.append((int(last), b""))
        elif call == "pwrite64":
            starts = range(0, len(data), _SECTOR)
            self._names[path].unsynced += [(int(last) + s, data[s : s + _SECTOR]) for s in starts]

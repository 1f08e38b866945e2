"""A snapshot whose digest is in the log stands for the events before it, and no other does."""

import hashlib
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from cantosteno.errors import CantostenoError
from cantosteno.exports.making import export_hearing
from cantosteno.exports.request import ExportRequest
from cantosteno.hearing.commands.directing import Direct
from cantosteno.record.store import snapshot_form, snapshots
from cantosteno.record.store.log import HearingLog
from cantosteno.record.store.reading import check_chain


class Trial:
    """A hearing and its file, with checkpoints made as the server makes them."""

    def __init__(self, desk, path):
        self.desk, self.path, self._saved = desk, path, 0

    def save(self):
        if unsaved := self.desk.events[self._saved :]:
            with closing(HearingLog(self.path)) as log:
                log.append(unsaved)
        self._saved = len(self.desk.events)

    def checkpoint(self, is_old_certified=False):
        self.save()
        digest = snapshots.write_snapshot(self.path)
        self.desk.events += self.desk.hearing.checkpoint(digest, self.desk.hearing.history.time)
        self.save()
        snapshots.install_snapshot(self.path, is_old_certified)

    def certify(self):
        self.desk.do(Direct("recess")).certify()
        self.save()

    def copy(self, **options):
        return export_hearing(self.path, ExportRequest("txt", "bench", **options)).content.decode()

    def damage(self, number):
        with closing(sqlite3.connect(self.path)) as file:
            file.executescript(
                f"DROP TRIGGER no_update; UPDATE events SET body = '' WHERE number = {number}"
            )

    def forge(self, monkeypatch):
        """Puts a snapshot with other words in the place of the true one."""
        forged, _ = snapshots.load_hearing(self.path)
        forged.history.transcript.tokens.put(replace(self.desk.tokens("我")[0], text="佢"))
        with monkeypatch.context() as patched:
            patched.setattr(snapshots, "_folded_from_checkpoint", lambda _: forged)
            snapshots.write_snapshot(self.path)
        snapshots.install_snapshot(self.path)


@pytest.fixture
def trial(desk, tmp_path):
    trial = Trial(desk.write("答：我見到。").settle(), tmp_path / "case.sqlite")
    trial.checkpoint()
    desk.write("問：幾時？")
    trial.certify()
    return trial


def from_the_log(trial, **options):
    for snapshot in trial.path.parent.glob("*.snapshot"):
        snapshot.unlink()
    return trial.copy(**options)


def test_a_certified_copy_from_a_checkpoint_is_the_one_that_the_log_gives(trial):
    assert trial.copy() == from_the_log(trial)


def test_the_events_before_a_checkpoint_are_not_read_but_verifying_reads_them(trial):
    whole = trial.copy()
    trial.damage(6)
    assert trial.copy() == whole
    with pytest.raises(CantostenoError, match="event 6 is damaged"):
        check_chain(trial.path)


def test_the_events_after_a_checkpoint_are_checked(trial):
    trial.damage(number := len(trial.desk.events) - 3)
    with pytest.raises(CantostenoError, match=f"event {number} is damaged"):
        trial.copy()


def test_a_snapshot_that_the_log_does_not_name_is_in_no_certified_copy(trial, monkeypatch):
    trial.forge(monkeypatch)
    assert "答：我見到" in trial.copy()


def test_a_forged_snapshot_does_not_get_into_the_next_checkpoint(trial, monkeypatch):
    trial.forge(monkeypatch)
    trial.checkpoint()
    folded, cached = snapshots.load_hearing(trial.path)
    assert cached
    assert list(folded.history.transcript) == list(trial.desk.transcript)


def test_a_certificate_keeps_its_checkpoint_when_the_trial_goes_on(trial):
    certified = trial.copy(revision=1)
    trial.desk.do(Direct("sitting")).write("答：今日。").settle()
    trial.checkpoint(is_old_certified=True)
    trial.damage(6)
    assert trial.copy(revision=1) == certified
    assert "今日" not in certified


def test_a_snapshot_in_another_form_is_ignored(trial, monkeypatch):
    assert snapshots.read_snapshot(trial.path)
    monkeypatch.setattr(snapshots, "form", lambda: b"another")
    assert not snapshots.read_snapshot(trial.path)


def test_folding_gives_what_its_version_has_always_given(tmp_path):
    """If this fails, stored snapshots are stale: raise FOLDING_VERSION, and record both here."""
    stored = (Path(__file__).parents[1] / "data/format-1-trial.sqlite.xz").read_bytes()
    (path := tmp_path / "case.sqlite").write_bytes(lzma.decompress(stored))
    folded, _ = snapshots.load_hearing(path)
    history, layout = folded.history, folded.layout
    restrictions = history.transcript.restrictions
    outcome = (
        [*history.transcript],
        [*history.undo_records],
        [*history.edits],
        [*restrictions.seals.values(), *restrictions.orders.values()],
        [(line, str(layout.citation(line))) for line in layout.lines],
    )
    digest = hashlib.sha256(msgspec.json.encode(outcome)).hexdigest()[:16]
    assert (snapshot_form.FOLDING_VERSION, digest) == (10, "351704d2519ecb32")

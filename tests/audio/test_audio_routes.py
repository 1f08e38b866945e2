"""Sound through a running server, its commands, its backups and `verify`."""

import io
import os
import signal
import zipfile
from types import SimpleNamespace

import pysubs2
import pytest
from support.audio.calls import clip, fetch, write_at
from support.audio.sounds import (
    decoded,
    notes_in,
    packets_of,
    piece_of,
    saved_as,
    strength_of,
    tones,
)
from support.live import RefusedError
from support.program import fails, run
from support.session import execute, until
from support.strokes import OFF_RECORD, ON_RECORD

from cantosteno.clock import now
from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.audio import SwitchRecording
from cantosteno.record.settings import Settings
from cantosteno.record.store.backups import back_up
from cantosteno.record.store.side_files import audio_folder, check_side_files
from cantosteno.server.audio.storage import AudioStorage, Piece
from cantosteno.server.config import Config

OPEN, SECRET = 400, 1500  # pitches


def test_only_the_reporter_gets_a_sample_from_off_the_record_by_any_route(new_court, tmp_path):
    """The reporter goes off the record at 10 s and back at 14 s, each 1.5 s after the judge."""
    court, start = new_court(protocol=None).start(), now() - 60_000
    reporter, editor = court.api("reporter"), court.api("editor")
    write_at(reporter, start + 3500, "問：你好。")
    write_at(reporter, start + 10_000, OFF_RECORD)
    write_at(reporter, start + 14_000, ON_RECORD)
    write_at(reporter, start + 19_500, "答：我見到。")
    sound = tones(20, (2, 3, OPEN), (8.5, 15.5, SECRET), (18, 19, OPEN))
    (file := tmp_path / "第一庭.flac").write_bytes(saved_as("flac", sound, sound, layout="stereo"))
    name = run("audio", "attach", file, "--start", str(start), *court.options).strip()
    assert editor("POST", "recordings", file.read_bytes(), start=start)["recording"] == name

    assert f"\tattached\t{name}\t第一庭.flac\n" in run("audio", "list", *court.options)

    whole = start, start + 20_000
    assert notes_in(decoded(clip(reporter, *whole)))[1][2] == SECRET
    clips = [clip(reporter, *whole, on_record=True)]
    edges = [(8000, 8600), (8249, 8251), (9000, 9020), (15_400, 16_000), (-5000, 21_000)]
    for role in "admin", "editor", "bench":
        api = court.api(role)
        clips += [clip(api, start + a, start + b, format="wav") for a, b in edges]
        clips += [clip(api, *whole, {"Range": "bytes=0-"}, recording=name)]
    assert [note[2] for note in notes_in(decoded(clips[-1]))] == [OPEN, OPEN]

    archive = zipfile.ZipFile(io.BytesIO(fetch(reporter, "audio/export")))
    clips.append(archive.read("hearing-day-1.opus"))
    cues = pysubs2.SSAFile.from_string(archive.read("hearing-day-1.srt").decode())
    answer = next(cue for cue in cues if cue.text.startswith("答"))
    assert abs(notes_in(decoded(clips[-1]))[-1][0] - answer.start / 1000) < 0.05
    run("audio", "export", court.record, "-o", tmp_path / "out")
    clips.append((tmp_path / "out/hearing-day-1.opus").read_bytes())

    editor("PUT", "audio/lag", {"lag": 0})
    word = {"token": editor.passage("見")["first"], "position": 1000}
    editor("PUT", f"recordings/{name}/alignment", {"words": [word]})
    clips.append(clip(editor, start, start + 40_000))
    assert [note[2] for note in notes_in(decoded(clips[-1]))] == [OPEN, OPEN]
    assert max(strength_of(SECRET, decoded(each)) for each in clips) < 0.01

    for role in "counsel", "public":
        for path in "audio", "audio/export", "recordings":
            with pytest.raises(RefusedError, match="403"):
                fetch(court.api(role), path, **{"from": whole[0], "to": whole[1]})
    with pytest.raises(RefusedError, match="403 this link has no right to save"):
        fetch(court.api("editor", may_save=False), "audio/export")
    for period, refusal in ((0, 2**42), "at most 60 minutes"), ((5, 5), "400"), ((0, 9), "404"):
        with pytest.raises(RefusedError, match=refusal):
            clip(editor, *period)

    changed_by, files = court.transcript().audio.changed_by, {*court.data.rglob("*")}
    with pytest.raises(RefusedError, match="400 the recording is damaged"):
        editor("POST", "recordings", file.read_bytes()[:-20_000], start=start)
    with pytest.raises(RefusedError, match=r"413 .* 4096 MB"):
        editor("POST", "recordings", b"", {"Content-Length": str(2**32 + 1)}, start=start)
    assert (court.transcript().audio.changed_by, {*court.data.rglob("*")}) == (changed_by, files)


def test_pieces_are_taken_once_and_are_verified_backed_up_and_deleted(new_court, tmp_path):
    court = new_court(protocol=None).start()
    reporter, packets = court.api("reporter"), packets_of(tones(3, (2, 2.5, OPEN)))

    def send(first, last, late=0):
        query = {"take": "a" * 16, "first": first, "time": start + first * 20 + late}
        return reporter("POST", "audio/pieces", piece_of(packets[first:last]), **query)["event"]

    start = now()
    with pytest.raises(RefusedError, match="409 recording was not on"):
        send(0, 50)
    reporter("PUT", "audio/microphone", {"on": True})
    assert court.viewer("public").until(lambda v: v.status).status["recording"] == "on"
    start = now()
    assert send(0, 50)
    court.stop(signal.SIGKILL)
    [file] = audio_folder(court.record).iterdir()
    file.write_bytes(file.read_bytes() + b"OggS, with no event")
    court.start()
    assert not send(0, 50)
    assert send(0, 100)
    assert send(100, 150, late=400)  # It keeps its own time.
    assert not send(50, 150)
    assert notes_in(decoded(clip(reporter, start, start + 4000)))[0][0] == pytest.approx(2.4, 0.02)
    with pytest.raises(RefusedError, match="409 turn recording off"):
        court.api("admin")("DELETE", "recordings", reason="保存期屆滿")
    reporter("PUT", "state", {"state": "closed"})

    [(_, _, record_hash, fault)] = back_up(court.data, tmp_path / "backup")
    assert not fault
    assert "Recordings: 2. Pieces: 3." in run(
        "verify", tmp_path / "backup/hearings/hearing.sqlite", record_hash
    )
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert f"{file} has been altered" in fails("verify", court.record, record_hash)
    os.truncate(file, 200)
    assert f"{file} has been cut short" in back_up(court.data, tmp_path / "second")[0].fault

    run("audio", "delete", "--reason", "保存期屆滿", *court.options)
    report = check_side_files(court.record)
    assert (report.files, report.faults, report.deletions[0].reason) == (0, [], "保存期屆滿")
    assert not [*audio_folder(court.record).iterdir()]
    with pytest.raises(RefusedError, match="409 recording was not on"):
        send(0, 50)  # A browser that was away must not bring any back.


def test_audio_stops_while_strokes_still_have_room(in_court, monkeypatch):
    async def proceedings(court):
        live, storage = await court.create("default", Settings()), AudioStorage(court.config)
        await execute(live, 1, SwitchRecording(True))
        monkeypatch.setattr(Config, "free_bytes", lambda _: 900 * 10**6)
        piece = Piece("a" * 16, 0, live.clock.now(), packets_of(tones(1)))
        with pytest.raises(CantostenoError, match="kept for strokes"):
            await storage.add_piece(live, SimpleNamespace(author="", role="reporter"), piece)
        with pytest.raises(CantostenoError, match="kept for strokes"):
            await storage.scratch_folder(1).__aenter__()
        await until(lambda: live.reader("counsel").status().recording == "no-room")
        assert not live.health.disk_low
        assert not audio_folder(live.path).exists()

    in_court(proceedings)

"""Sound through a running server, its commands, its backups and `verify`."""

import io
import os
import zipfile
from types import SimpleNamespace

import pysubs2
import pytest
from support.audio.calls import clip, crash, fetch, write_at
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
from support.session import execute, until
from support.strokes import GO_ON, OFF_RECORD, ON_RECORD
from typer.testing import CliRunner

from cantosteno.cli.main import app
from cantosteno.clock import court_time, now
from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.audio import SwitchRecording
from cantosteno.record.settings import Settings
from cantosteno.record.store.backups import back_up
from cantosteno.record.store.side_files import audio_folder, check_side_files
from cantosteno.server.audio.storage import AudioStorage, Piece
from cantosteno.server.config import Config

OPEN, SECRET = 400, 1500  # pitches


def run(*arguments):
    """In this process, which saves starting one for each command."""
    finished = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert finished.exit_code == 0, finished.output
    return finished.stdout


def test_only_the_reporter_gets_a_sample_from_off_the_record_by_any_route(shared_court, tmp_path):
    """The reporter goes off the record at 10 s and back at 14 s, each 1.5 s after the judge."""
    court, start = shared_court, now() - 60_000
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

    wrong = f"{court_time(start - 5000):%Y-%m-%d %H:%M:%S}".replace(":", "：")
    rough = run("audio", "attach", file, "--start", wrong, *court.options).strip()
    assert f"\tto line up\t{rough}" in run("audio", "list", *court.options)
    assert editor("GET", "recordings", recording=rough)["audible"] == []
    clips += [clip(court.api(role), *whole, recording=rough) for role in ("editor", "bench")]
    clips.append(clip(reporter, *whole, recording=rough, on_record=True))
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

    for vague in "2027-03-01", "20270301", str(start // 1000):
        with pytest.raises(CantostenoError, match="give a date and time"):
            run("audio", "attach", file, "--start", vague, *court.options)

    changed_by, files = court.transcript().audio.changed_by, {*court.data.rglob("*")}
    with pytest.raises(RefusedError, match="400 the recording is damaged"):
        editor("POST", "recordings", file.read_bytes()[:-20_000], start=start)
    assert b'"audio-damaged"' in editor.received
    with pytest.raises(RefusedError, match=r"413 .* 4096 MB"):
        editor("POST", "recordings", b"", {"Content-Length": str(2**32 + 1)}, start=start)
    assert (court.transcript().audio.changed_by, {*court.data.rglob("*")}) == (changed_by, files)


def test_only_the_reporter_frees_a_gaps_sound_and_that_outlasts_a_restart(new_court):
    court, start = new_court(protocol=None).start(), now() - 60_000
    reporter, editor, admin = map(court.api, ["reporter", "editor", "admin"])
    write_at(reporter, start + 4000, "問：你好。")
    crash(court)
    write_at(reporter, start + 12_000, "答：係。")
    sound = saved_as("flac", tones(16, (1, 2, OPEN), (7, 8, SECRET)))
    reporter("POST", "recordings", sound, start=start)

    def pitches():
        return [note[2] for note in notes_in(decoded(clip(editor, start, start + 16_000)))]

    admin.write(GO_ON)
    admin.check_gaps()
    [silent] = editor("GET", "recordings")["silent_gaps"]
    assert pitches() == [OPEN]
    for api in admin, editor, court.api("bench"), court.api("counsel"):
        with pytest.raises(RefusedError, match="403"):
            api("POST", "audio/freed-gaps", {"gap": silent["gap"]})
    with pytest.raises(RefusedError, match="409 there is no gap"):
        reporter("POST", "audio/freed-gaps", {"gap": silent["gap"] + 1})
    assert (silent["start"], silent["end"]) == (start + 4000, start + 12_000)

    reporter("POST", "audio/freed-gaps", {"gap": silent["gap"]})
    court.start_again()
    assert (editor("GET", "recordings")["silent_gaps"], pitches()) == ([], [OPEN, SECRET])


def test_pieces_are_taken_once_and_are_verified_backed_up_and_deleted(shared_court, tmp_path):
    court = shared_court
    name = court.api("admin", hearing="")("POST", "/hearings", {})["hearing"]
    record, options = court.record.with_stem(name), ["--hearing", name, *court.options]
    reporter, packets = court.api("reporter", name), packets_of(tones(3, (2, 2.5, OPEN)))

    def backed_up(folder):
        return next(each for each in back_up(court.data, tmp_path / folder) if each.hearing == name)

    def send(first, last, late=0):
        query = {"take": "a" * 16, "first": first, "time": start + first * 20 + late}
        return reporter("POST", "audio/pieces", piece_of(packets[first:last]), **query)["event"]

    start = now()
    with pytest.raises(RefusedError, match="409 recording was not on"):
        send(0, 50)
    reporter("PUT", "audio/microphone", {"on": True})
    public = court.viewer(token=court.token("public", name))
    assert public.until(lambda v: v.status).status["recording"] == "on"
    start = now()
    assert send(0, 50)
    [file] = audio_folder(record).iterdir()
    file.write_bytes(file.read_bytes() + b"OggS, from a server that was killed before its event")
    assert not send(0, 50)
    assert send(0, 100)
    assert send(100, 150, late=400)  # It keeps its own time.
    assert not send(50, 150)
    assert notes_in(decoded(clip(reporter, start, start + 4000)))[0][0] == pytest.approx(2.4, 0.02)
    with pytest.raises(RefusedError, match="409 turn recording off"):
        court.api("admin", name)("DELETE", "recordings", reason="保存期屆滿")
    reporter("PUT", "state", {"state": "closed"})

    _, _, record_hash, fault = backed_up("backup")
    assert not fault
    assert "Recordings: 2. Pieces: 3." in run(
        "verify", tmp_path / "backup/hearings" / record.name, record_hash
    )
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    with pytest.raises(CantostenoError, match=f"{file.name} has been altered"):
        run("verify", record, record_hash)
    os.truncate(file, 200)
    assert f"{file} has been cut short" in backed_up("second").fault

    with pytest.raises(CantostenoError, match="--recording: give a name"):
        run("audio", "delete", "--reason", "錯檔", "--recording", "", *options)
    run("audio", "delete", "--reason", "保存期屆滿", *options)
    report = check_side_files(record)
    assert (report.files, report.faults, report.deletions[0].reason) == (0, [], "保存期屆滿")
    assert not [*audio_folder(record).iterdir()]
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

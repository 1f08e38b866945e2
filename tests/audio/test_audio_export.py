"""A day's sound beside its subtitles."""

import pysubs2
import pytest
from support.audio.sounds import decoded, notes_in, saved_as, tones
from support.strokes import at

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.audio import AttachRecording
from cantosteno.hearing.commands.directing import Direct
from cantosteno.record.events import AudioAttached
from cantosteno.record.store.side_files import recording_file
from cantosteno.server.audio.exporting import export_audio


def test_each_day_has_its_own_sound_and_subtitles_that_keep_time_with_it(new_desk, tmp_path):
    path, days = tmp_path / "case.sqlite", [at("2027-03-01 10:00"), at("2027-03-02 10:00")]
    desk = new_desk(started=days[0])
    for day, start in enumerate(days, 1):
        desk.time = start
        desk.do(Direct("sitting"))
        desk.time = start + 6500
        desk.write("答：我見到。")
        desk.time = start + 20_000
        desk.do(Direct("recess"))
        desk.do(AttachRecording(AudioAttached(f"day{day}", start, 8000, 1, "", "")))
        (file := recording_file(path, f"day{day}")).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(saved_as("opus", tones(8, (5, 6, 400 * day))))
    desk.stop().save(path)

    assert len(export_audio(path, tmp_path).files) == 6
    for day in 1, 2:
        [(onset, _, pitch)] = notes_in(decoded((tmp_path / f"case-day-{day}.opus").read_bytes()))
        [answer] = [c for c in pysubs2.load(tmp_path / f"case-day-{day}.vtt") if "見到" in c.text]
        assert (pitch, onset) == (400 * day, pytest.approx(answer.start / 1000, abs=0.05))
    with pytest.raises(CantostenoError, match="no audio"):
        export_audio(path, tmp_path, day=3)

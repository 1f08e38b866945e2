"""Strokes reach a server elsewhere exactly once and in order, and nobody else reads them."""

import shutil
import signal
import time
from contextlib import ExitStack, closing

import paho.mqtt.client as mqtt
import pytest
from msgspec.structs import replace
from support.bench import numbered, play, write_unheard
from support.desk import strokes_for
from support.live import CANTOSTENO, PATIENCE, eventually
from support.program import fails, run
from support.remote import PASSWORD, USERNAME, Laptop, write_through_kills

from cantosteno.agent import sender
from cantosteno.agent.spool import Spool
from cantosteno.devices.states import ADVICE
from cantosteno.transport.agent_channel import AgentBatch, AgentChannel, Answer, SpoolEntry, new_key

EXCHANGE = "問：你當時喺邊度？\n答：我喺屋企。"


@pytest.fixture
def court(new_court, broker):
    return new_court(protocol=None, extra=broker.section).start()


@pytest.fixture
def new_laptop(tmp_path, broker, court):
    with ExitStack() as laptops:
        yield lambda protocol: laptops.enter_context(Laptop(tmp_path, broker, court, protocol))


def until_stored(court, notation):
    """A later stroke is waited for too, so that a late repeat would be seen."""
    eventually(lambda: len(court.stored_strokes()) >= len(notation.split()))
    assert list(court.stored_strokes().values()) == notation.split()


def replace_folder(folder, copy):
    shutil.rmtree(folder)
    shutil.copytree(copy, folder)


def test_strokes_are_kept_until_the_hearing_is_closed(court, new_laptop):
    laptop, viewer = new_laptop("gemini-pr").start(), court.viewer("counsel")
    laptop.writer.play(strokes_for(EXCHANGE), per_minute=60_000)
    viewer.until_it_reads(EXCHANGE).until(lambda viewer: viewer.status["writer"] == "writing")
    (spool,) = laptop.data.rglob("*.sqlite")
    assert spool.stat().st_mode & 0o077 == 0

    run("close", *court.options)
    assert laptop.process.wait(PATIENCE) == 0
    assert not any(path.stat().st_size for path in spool.parent.iterdir())
    assert laptop.log.isascii()


def test_every_stroke_arrives_once_while_agent_broker_and_server_are_killed(
    court, broker, new_laptop
):
    laptop, strokes = new_laptop("stenograph").start(), [*map(numbered, range(1500))]
    write_through_kills(strokes, 9000, laptop, [broker, court], pause=1.0)
    play(laptop.writer, "KAT")
    until_stored(court, " ".join([*map(str, strokes), "KAT"]))


def test_strokes_written_with_no_broker_outlive_the_agent_and_its_downtime_is_a_gap(
    court, broker, new_laptop
):
    laptop = new_laptop("gemini-pr").start()
    broker.stop()
    laptop.writer.play(strokes_for("問：法官閣下"), per_minute=60_000)
    laptop.writer.wait_until_read()
    assert laptop.stop() == 0
    broker.start()
    laptop.start().writer.play(strokes_for("答：好"), per_minute=60_000)
    court.viewer().until_it_reads("問：法官閣下[紀錄中斷]\n答：好")


@pytest.mark.parametrize("protocol", ["gemini-pr", "stenograph"])
@pytest.mark.parametrize("mishap", ["server restored", "agent restored", "agent reinstalled"])
def test_backups_and_reinstalls_neither_lose_nor_repeat(
    court, new_laptop, tmp_path, mishap, protocol
):
    laptop = new_laptop(protocol).start()
    victim = court if mishap == "server restored" else laptop
    play(laptop.writer, "KAT WAZ")
    until_stored(court, "KAT WAZ")
    victim.stop()
    shutil.copytree(victim.data, tmp_path / "backup")
    victim.start()
    play(laptop.writer, "TPAT TPAT")
    until_stored(court, "KAT WAZ TPAT TPAT")

    victim.stop(signal.SIGKILL)
    replace_folder(victim.data, tmp_path / "backup")
    if mishap == "agent reinstalled":
        shutil.rmtree(laptop.data)
    meanwhile = "HRO" if protocol == "stenograph" else ""
    write_unheard(laptop.writer, meanwhile)
    victim.start()
    play(laptop.writer, "EUBG")
    until_stored(court, f"KAT WAZ TPAT TPAT {meanwhile} EUBG")


def test_a_second_restart_does_not_make_a_long_stops_strokes_live(court, new_laptop):
    laptop = new_laptop("stenograph").start()
    play(laptop.writer, "KAT")
    until_stored(court, "KAT")
    laptop.stop()
    with closing(Spool(*laptop.data.rglob("*.sqlite"))) as spool:
        (parting,) = spool.after(spool.size - 1, 1)
        spool.append([replace(parting, place=("yesterday", 1), time=parting.time - 86_400_000)])

    laptop.writer.unplug()
    write_unheard(laptop.writer, "WAZ")
    laptop.launch([*CANTOSTENO, "agent", "--config", laptop.config], ADVICE["absent"]).stop()
    laptop.writer.plug_in()
    play(laptop.start().writer, "EUBG")
    until_stored(court, "KAT EUBG")
    assert [path.read_text() for path in (laptop.data / "backlog").iterdir()] == ["WAZ\n"]


def test_strokes_outlast_a_full_disk_and_the_writers_own_state_shows_after_it(court, new_laptop):
    laptop, viewer = new_laptop("gemini-pr").start(), court.viewer()
    with laptop.full_disk():
        play(laptop.writer, "KAT")
        viewer.until(lambda viewer: viewer.status["writer"] == "failed")
        laptop.writer.unplug()
        eventually(lambda: ADVICE["absent"] in laptop.log)
        time.sleep(2 * sender._RETRY_SECONDS)  # Saving fails again, which shows nowhere.
    until_stored(court, "KAT")
    after = court.viewer().until(lambda _: True)
    assert (after.status["writer"], laptop.log.count("NOT being saved")) == ("absent", 1)


def test_another_client_of_the_broker_can_neither_read_nor_add_a_stroke(court, broker, new_laptop):
    overheard, subscribed = [], []
    other = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
    other.tls_set(broker.certificate)
    other.username_pw_set(USERNAME, PASSWORD)
    other.on_message = lambda _, __, message: overheard.append((message.topic, message.payload))
    other.on_subscribe = lambda *_: subscribed.append(True)
    other.connect("127.0.0.1", broker.port)
    other.subscribe("#")
    other.loop_start()
    try:
        eventually(lambda: subscribed)
        laptop = new_laptop("gemini-pr").start()
        for written in ["S", "S STKPWHRAOEUFRPBLGTSDZ"]:
            play(laptop.writer, written.split()[-1])
            until_stored(court, written)
        genuine, channel = list(overheard), AgentChannel(laptop.key)
        up = channel.topic(AgentBatch)
        assert {topic for topic, _ in genuine} == {up, channel.topic(Answer)}
        assert not any(b"keys" in encrypted or b"hearing" in encrypted for _, encrypted in genuine)
        assert len({len(encrypted) for _, encrypted in genuine}) == 1

        forged = AgentBatch("", None, [SpoolEntry(("new", 1), 0, ("K-",))], "writing")
        altered = [
            encrypted[:40] + bytes([encrypted[40] ^ 1]) + encrypted[41:] for _, encrypted in genuine
        ]
        for encrypted in [
            AgentChannel(new_key()).encrypt(forged),
            b"",
            *altered,
            *dict(genuine).values(),
        ]:
            other.publish(up, encrypted)
        for topic, encrypted in genuine:
            other.publish(topic, encrypted).wait_for_publish(PATIENCE)
        play(laptop.writer, "KAT")
        until_stored(court, "S STKPWHRAOEUFRPBLGTSDZ KAT")
    finally:
        other.disconnect()
        other.loop_stop()


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [((PASSWORD, "guess"), "Not authorized"), (("ca_file", "#"), "CERTIFICATE_VERIFY_FAILED")],
)
def test_a_wrong_password_or_an_untrusted_broker_is_named(new_laptop, wrong, complaint):
    laptop = new_laptop("gemini-pr")
    laptop.config.write_text(laptop.config.read_text().replace(*wrong))
    laptop.start()
    eventually(lambda: complaint in laptop.log)


def test_a_mistyped_key_is_named(tmp_path):
    toml = '[agent]\nkey = "ABC"\n[broker]\nhost = "127.0.0.1"\n[writer]\nport = "absent"'
    (tmp_path / "agent.toml").write_text(toml)
    assert "agent.key: that is not a key" in fails("agent", "--config", tmp_path / "agent.toml")

"""Files as people save them, and whatever the harnesses in fuzzing/ have found."""

import re

import msgspec
import pytest

from cantosteno.assets import asset
from cantosteno.errors import CantostenoError
from cantosteno.lexicon.layout import STANDARD_LAYOUT
from cantosteno.lexicon.notes.reading import NotesFile
from cantosteno.lexicon.theory import Theory
from cantosteno.server.config import load_config
from cantosteno.transport.agent_channel import AgentBatch, AgentChannel, SpoolEntry, new_key
from cantosteno.transport.cipher import Cipher, read_key

LOGGED = "2027-01-04 10:00:00,125 Stroke(KWUPB : ['K-', 'W-', '-U', '-P', '-B'])"
RTF = "{\\rtf1{\\*\\cxs TPAFS}深水埗}"


def test_a_configuration_may_have_full_width_spaces_and_capitals(tmp_path):
    title = """"甲\u3000#'乙" # it's"""
    clean = f'[hearing]\ntitle = {title}\nmargin = "letters"\n'
    clean += '[writer]\nport = "a"\nprotocol = "tx-bolt"\n'
    typed = f'\ufeff[Hearing]\u3000\r\n\r\nTitle\u3000=\xa0{title}\r\n\u3000margin = "Letters"\r\n'
    typed += '[WRITER]\r\nport = "a"\r\nprotocol = "TX-Bolt"\u3000'
    (tmp_path / "clean.toml").write_bytes(clean.encode())
    (tmp_path / "typed.toml").write_bytes(typed.encode())
    config = load_config(tmp_path / "typed.toml")
    assert config == load_config(tmp_path / "clean.toml")
    assert config.hearing.title == "甲\u3000#'乙"


def test_a_theory_may_have_full_width_spaces(theory):
    source = asset("theories/default.toml").read_text("utf-8")
    briefs = re.search(r"\[briefs\][^\[]*", source)[0]
    typed = source.replace(briefs, briefs.replace(" ", "\u3000"))
    assert Theory(typed, "typed").entries == theory.entries


@pytest.mark.parametrize("line", [LOGGED.replace(" ", "\u3000"), LOGGED.lower()])
def test_a_log_may_have_full_width_spaces_or_small_letters(line):
    ((time, stroke),) = NotesFile(line.encode()).read(STANDARD_LAYOUT).strokes
    assert (time, str(stroke)) == (1_799_028_000_125, "KWUPB")


def test_a_log_with_an_impossible_year_is_refused():
    with pytest.raises(CantostenoError, match="line 1: the year 1 "):
        NotesFile(LOGGED.replace("2027", "0001").encode()).read(STANDARD_LAYOUT)


def test_full_width_spaces_count_only_inside_a_translation(load):
    typed = '\u3000{"ｔｐａｆｓ":\u3000"甲\\"\u3000乙"\u3000}\u3000\r\n'
    assert load("a.json", typed.encode()).entries == {"TPAFS": '甲"\u3000乙'}


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.rtf", RTF, "utf-16"),
        ("a.rtf", RTF, "utf-16-le"),
        ("a.json", '{"TPAFS": "\\u6df1\\u6c34\\u57d7"}', "utf-16-le"),
    ],
)
def test_a_dictionary_in_utf_16_needs_its_encoding_named(load, name, text, encoding):
    with pytest.raises(CantostenoError, match="--encoding"):
        load(name, text.encode(encoding))
    assert load(name, text.encode(encoding), encoding).entries == {"TPAFS": "深水埗"}
    with pytest.raises(CantostenoError, match="there is no encoding 'hex'"):
        load(name, text.encode(encoding), "hex")


@pytest.mark.parametrize("text", ["深水埗", "好，", "𨋢"])
def test_undeclared_big5_is_noticed_with_signs_and_hong_kong_characters(load, text):
    (problem,) = load("a.rtf", RTF.replace("深水埗", text).encode("big5hkscs")).problems
    assert "--encoding" in problem.reason


@pytest.mark.parametrize("text", ["it’s", "IT’S", "“A”", "£A", "l’été"])
def test_western_text_is_not_taken_for_big5(load, text):
    assert load("a.rtf", RTF.replace("深水埗", text).encode("cp1252")).entries == {"TPAFS": text}


def test_a_control_character_that_passes_for_a_space_is_listed(load):
    dictionary = load("a.json", rb'{"TPAFS": "\u001ca"}')
    assert not dictionary.entries
    assert "control character" in dictionary.problems[0].reason


@pytest.mark.parametrize(
    "message",
    [
        {"unknown": msgspec.Raw(b"[" * 50_000 + b"]" * 50_000)},
        AgentBatch("", None, [SpoolEntry(("epoch", 2**63), 0, ("S-",))], "open"),
        AgentBatch("", None, [SpoolEntry(("epoch", 1), 0, ("S-",))], "open", 10**18),
    ],
)
def test_an_agents_message_that_would_stop_the_server_is_ignored(message):
    key = new_key()
    encrypted = Cipher(read_key(key), "up").encrypt(msgspec.json.encode(message))
    assert AgentChannel(key).decrypt(encrypted, AgentBatch) is None

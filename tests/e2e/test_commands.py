import json
import re
import signal
import subprocess

import pytest
from support.live import CANTOSTENO, Viewer
from support.program import fails, run

from cantosteno.assets import asset
from cantosteno.text import han_only
from cantosteno.training import MATERIAL

JYUTPING = "faat gun gok haa ，\n\nngo 喺 uk kei 。\n"


def test_decode_gives_a_line_for_each_line():
    assert run("decode", stdin=JYUTPING) == "法官閣下，\n\n我喺屋企。\n"


def test_decode_reads_a_file_as_people_save_it(tmp_path):
    path = tmp_path / "saved.txt"
    path.write_text(JYUTPING.replace(" ", "　").replace("\n", " \r\n"), "utf-8-sig")
    assert run("decode", path, "--fast") == "法官閣下，\n\n我喺屋企。\n"
    path.write_text(JYUTPING, "big5hkscs")
    assert "--encoding" in fails("decode", path)
    assert run("decode", path, "--encoding", "big5hkscs") == "法官閣下，\n\n我喺屋企。\n"


def test_decode_json_points_at_doubtful_tokens():
    line = json.loads(run("decode", "--json", stdin="「 zung gok ngan hong 」"))
    assert (line["text"], line["flags"]) == ("「中國銀行」", [2])
    assert line["alternatives"][2][0] == "國"


def test_special_codes_lists_character_syllable_and_stroke():
    rows = [row.split("\t") for row in run("special-codes").splitlines()]
    assert len(rows) == 32
    assert ["喺", "hai", "H*UF"] in rows


def test_strokes_reads_a_capture(tmp_path):
    (tmp_path / "capture").write_bytes(bytes.fromhex("80 08 20 00 04 00 00 80 02 20 00 00 01"))
    assert run("strokes", tmp_path / "capture", "--protocol", "gemini-pr") == "KAT\nWAZ\n"
    assert "check --protocol" in fails("strokes", tmp_path / "capture", "--protocol", "procat")


def test_transcribe_turns_emulated_strokes_back_into_their_text(tmp_path):
    text = "問：車牌係咪UV 3829？\n答：係，罰咗$35,000.50。\n"
    steno = run("emulate", "--steno", stdin=text)
    assert run("transcribe", stdin=steno.replace("\n", "/")) == text
    run("transcribe", "--format", "json", "-o", tmp_path / "out.json", stdin=steno)
    drawn = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert drawn["text"] == text
    assert drawn["lines"][0]["tokens"][1]["sounds"] in (["ce"], ["ce1"])  # A brief gives its tones.


def test_transcribe_reads_a_plover_log():
    log = """\
2024-03-15 10:00:00,100 Stroke(TPAT : ['T-', 'P-', 'A-', '-T'])
2024-03-15 10:00:00,101 Translation(('TPAT',) : "fat")
2024-03-15 10:00:00,300 Stroke(KAT : ['K-', 'A-', '-T'])
2024-03-15 10:00:00,500 *Stroke(* : ['*'])
2024-03-15 10:00:00,700 Stroke(TKPWAOPB : ['T-', 'K-', 'P-', 'W-', 'A-', 'O-', '-P', '-B'])
2024-03-15 10:00:00,900 Stroke(12 : ['1-', '2-'])
"""
    assert run("transcribe", stdin=log) == "法官12\n"


def test_export_gives_a_roles_view_and_never_writes_over_a_record(desk, tmp_path):
    desk.write("答：我住喺觀塘。").seal(desk.tokens("觀塘"))
    path = desk.stop().save(tmp_path / "case.sqlite")
    assert " 1  答：我住喺[已封存]。" in run("export", path)
    assert "left alone" in fails("transcribe", "-o", path, stdin="TPAT")
    notice, text = run("export", path, "--role", "bench", "--format", "txt").splitlines()
    assert text == "答：我住喺觀塘。"
    assert "Uncertified" in notice
    assert "restricted" in notice
    run("export", path, "-o", tmp_path / "case.PDF")
    assert (tmp_path / "case.PDF").read_bytes().startswith(b"%PDF")


def test_evaluate_counts_errors_by_the_metric(tmp_path):
    # 證 for 証 is a variant and 閣 for 各 an error; 賣 needs its code.
    rows = "法官各下，証人。\tfaat3 gun1 gok3 haa6 ， zing3 jan4 。\n買定賣\tmaai5 ding6 maai6\n"
    (tmp_path / "set.tsv").write_text(rows, "utf-8")
    table = run("evaluate", "cantonese", tmp_path / "set.tsv", "--noise")
    assert re.search(r"accuracy, special codes +\| +88.89", table)
    assert "2% misstrokes" in table


@pytest.mark.parametrize(
    ("arguments", "stdin", "complaint"),
    [
        (["decode", "missing.txt"], "", "missing.txt: No such file"),
        (["decode", "--domain", "piracy"], "", "no domain 'piracy'; these exist: assault, court"),
        (["transcribe"], "TPAT\nHELLO", "line 2: 'HELLO' is not a stroke"),
        (["emulate", "--steno"], "好\n😀", "line 2: the theory has no stroke for '😀'"),
        (["serve", "--config", "missing.toml"], "", "missing.toml: No such file"),
    ],
)
def test_bad_input_is_named_in_one_line(arguments, stdin, complaint):
    (line,) = fails(*arguments, stdin=stdin).splitlines()
    assert complaint in line


def test_the_demo_plays_its_whole_trial_to_a_viewer():
    command = [*CANTOSTENO, "demo", "--no-browser", "--speed", "20000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            line = demo.stdout.readline()
            port, token = re.fullmatch(r"Viewer: http://127.0.0.1:(\d+)/#(.+)\n", line).groups()
            with Viewer(port, token) as viewer:
                text = viewer.until(lambda viewer: viewer.text.endswith("休庭）")).text
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
    for written in [
        "禤煒晞",
        "禤先生",
        "2024年3月15號",
        "UV 3829",
        "P12(a)",
        "買定賣",
        "$35,000.50",
    ]:
        assert written in text


def test_the_demo_is_not_in_the_training_material():
    material = han_only("".join(path.read_text("utf-8") for path in MATERIAL.rglob("*.txt")))
    trial = han_only(asset("demo-trial.txt").read_text("utf-8"))
    assert [run for at in range(len(trial) - 20) if (run := trial[at : at + 20]) in material] == []

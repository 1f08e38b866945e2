import pytest

from cantosteno.record.read.delay import NOTHING
from cantosteno.record.read.views import View

WORKING_FIELDS = {"strokes", "sounds", "alternatives", "confidence", "spelt_by"}


def seen_by(desk, role):
    return [token for line in desk.view(role).lines() for token in line["tokens"]]


def fields_seen_by(desk, role):
    return {field for token in seen_by(desk, role) for field in token}


@pytest.mark.parametrize("role", ["bench", "counsel", "public"])
def test_readers_never_get_strokes_sounds_or_alternatives(desk, role):
    desk.write("問：你叫咩名？").settle()
    assert fields_seen_by(desk, "editor") >= WORKING_FIELDS
    assert fields_seen_by(desk, role).isdisjoint(WORKING_FIELDS)


def test_the_public_gets_only_settled_text(desk):
    desk.write("問：你好。\n答：法官閣下")
    assert desk.text_for("public") == "問：你好。\n答："
    assert desk.settle().text_for("public") == desk.text


@pytest.mark.parametrize("role", ["counsel", "public"])
def test_a_sealed_passage_leaves_only_its_place(desk, role):
    desk.write("問：你住喺邊度？\n答：我住喺觀塘。\n問：好。").settle()
    desk.seal([desk.tokens("邊")[0], desk.tokens("塘")[0]])
    assert desk.text_for(role) == "問：你住喺[已封存]\n[已封存]。\n問：好。"
    withheld = [t for t in seen_by(desk, role) if t.get("kind") == "withheld"]
    assert {value for t in withheld for key, value in t.items() if key != "id"} == {"", "withheld"}
    assert "觀塘" in desk.text_for("bench")


def test_undo_never_lifts_a_seal(desk):
    desk.write("答：陳偉大{#S-D}")  # The command takes 大 away, and undo will bring it back.
    desk.write("。").seal(desk.last(3)).write("{*/*}")
    assert desk.text == "答：陳偉大"
    assert desk.text_for("counsel") == "答：[已封存]"


def test_a_seal_covers_what_undo_may_bring_back_at_its_edge(desk):
    desk.write("答：聰明{#T-D}").seal(desk.last()).write("{*}")
    assert (desk.text, desk.text_for("counsel")) == ("答：聰明", "答：[已封存]")


def test_the_public_gets_the_title_before_any_text_but_not_while_its_feed_is_off(new_desk):
    layout = new_desk(title="示範").view().layout
    assert View(layout, "public").cover().title == "示範"
    assert View(layout, "public", NOTHING).cover().title == ""

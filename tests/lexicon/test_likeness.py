import pytest
from msgspec.structs import replace

from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.record.store.migrations import upgrade_event

USUAL, DUPLICATE = "\u6797", "\uf9f4"  # Both are 林. Text copied from a PDF often has the second.


@pytest.mark.parametrize(("ordered", "written"), [(USUAL, DUPLICATE), (DUPLICATE, USUAL)])
def test_an_order_covers_a_character_that_unicode_has_twice(desk, ordered, written):
    desk.do(Anonymise(f"{ordered}美玲", "X")).write("答：好")
    desk.edit(desk.last(), f"我見到{written}美玲。")
    assert desk.text_for("public") == "答：我見到X。"


@pytest.mark.parametrize(("ordered", "written"), [(USUAL, DUPLICATE), (DUPLICATE, USUAL)])
def test_so_does_an_order_from_format_1(desk, new_desk, ordered, written):
    *past, order, stopped = desk.do(Anonymise(f"{ordered}美玲", "X")).stop().events
    desk = new_desk([*past, upgrade_event(replace(order, forms=())), stopped]).write("答：好")
    desk.edit(desk.last(), f"我見到{written}美玲。")
    assert desk.text_for("public").endswith("答：我見到X。")

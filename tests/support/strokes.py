"""The default theory's strokes for the course of a hearing, as `strokes_for` takes them."""

from datetime import datetime

from cantosteno.clock import COURT_ZONE

OFF_RECORD, RECESS, ON_RECORD = "{#TEUPBGZ}", "{#KWRURZ}", "{#SKWRAOBGZ}"
SEAL, SEAL_PARAGRAPH, SEAL_FROM_PUBLIC = "{#TPAOPBGZ}", "{#TPAO*PBGZ}", "{#PWUFZ}"
END_SEAL, READ_BACK, READ_ON = "{#TKPWAFZ}", "{#TKAOBGZ}", "{#TKAO*BGZ}"
GO_ON, ACCEPT_BRIEF = "{#HOFZ}", "{#HROEBGZ}"
WITNESS, EXCUSED = "{#SKWREUPBGZ}", "{#TOEFZ}"

TRIAL = f"""{{#KWRUPZ/#KWREUBGZ}}{WITNESS}PW1 陳先生（宣誓）{{#SKWRAOUZ}}
問：請你睇證物P12(a)。
答：（點頭）我見到（聽不清）。{{#PHUTZ}}P12(a) 閉路電視{{#PAOPBZ/#STKWR}}你當時喺邊度？
傳譯員：我喺屋企。{{#TPAOBGZ}}
問：冇其他問題。{EXCUSED}{{#KHOETZ}}"""


def at(written):
    """A time in court, as the record keeps it."""
    return round(datetime.fromisoformat(written).replace(tzinfo=COURT_ZONE).timestamp() * 1000)

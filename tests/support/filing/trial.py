"""A three-day trial of two defendants, with an interpreter. It is fictional, and model-written."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs12

from cantosteno.exports.request import SigningKey
from cantosteno.record.case.lists import Appearance, ListedExhibit, ListedWitness, Party
from support.strokes import EXCUSED, ON_RECORD, RECESS, WITNESS, at

CHIEF, CROSS, AGAIN, EXHIBIT = "{#SKWRAOUZ}", "{#PAOPBZ}", "{#TPAOBGZ}", "{#PHUTZ}"
SWORN, INTERPRETED, MARK = "{#SUFZ}", "{#KHAOUPBZ}", "{*DZ}"
PASSWORD = "開門 sesame"

PARTICULARS = {
    "court": "香港特別行政區區域法院",
    "case_number": "DEMO 123/2027",
    "judge": "區域法院法官何示範",
    "parties": (
        Party("香港特別行政區"),
        Party("鄧啟昌", "第一被告", 2),
        Party("禤煒晞", "第二被告", 2),
    ),
    "appearances": (
        Appearance("控方", "周頌恩檢控官", "香港特別行政區", "律政司"),
        Appearance("辯方", "馬志遠大律師", "第一被告", "示範律師行"),
        Appearance("辯方", "郭詠詩大律師", "第二被告", "法律援助署", (1, 2)),
        Appearance("辯方", "湯浩然大律師", "第二被告", "法律援助署", (3,)),
    ),
    "interpreter": "黎可欣",
    "language": "印尼語",
    "witnesses": (
        ListedWitness("陳美玲", "PW1", "控方"),
        ListedWitness("Siti Rahayu", "PW2", "控方"),
        ListedWitness("鄧啟昌", "DW1", "第一被告"),
    ),
    "exhibits": (ListedExhibit("P1", "閉路電視片段"), ListedExhibit("P12(a)", "現場草圖")),
}
_EXCHANGE = """
問：當日下午三點左右，你喺邊度？
答：我喺屋企樓下嘅超級市場買嘢，跟住行出門口，見到有兩個男人企喺馬路對面傾偈。
問：你睇唔睇到佢哋嘅樣？
答：睇到，但係唔係好清楚。"""


def write_trial(desk, exchanges=2):
    talk = _EXCHANGE * exchanges
    days = (
        f"官：請傳第一位證人。{WITNESS}{SWORN}{CHIEF}{talk}{EXHIBIT}\n問：請你睇證物P1。\n答：好。"
        f"{CROSS}2{talk}{CROSS}3{talk}\n答：我見到佢{MARK}。{AGAIN}\n問：冇其他問題。{EXCUSED}",
        f"{{#KWREUBGZ}}{WITNESS}PW2{INTERPRETED}{CHIEF}{talk}{EXHIBIT}P12(a)"
        f"\n傳譯員：證人話佢明白。{CROSS}3{talk}{EXCUSED}",
        f"{WITNESS}{SWORN}{CHIEF}{talk}{CROSS}4{talk}{CROSS}1{talk}{EXCUSED}",
    )
    for number, day in enumerate(days, 1):
        desk.time = at(f"2027-03-0{number} 10:00")
        desk.write(ON_RECORD * (number > 1) + day + RECESS)
    return desk


def new_key(name="示範速記員 DEMO Reporter", days=30, private=None, has_uses=True):
    """A key, and as PEM the certificate of the authority that issued it."""
    authority = ec.generate_private_key(ec.SECP256R1())
    private, today = private or ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)

    def issued(holder, key, extension):
        names = (x509.Name.from_rfc4514_string(f"CN={each}") for each in ("DEMO CA", holder))
        valid = today - timedelta(9), today + timedelta(days)
        builder = x509.CertificateBuilder(
            *names, key.public_key(), x509.random_serial_number(), *valid
        )
        return builder.add_extension(extension, critical=True).sign(authority, hashes.SHA256())

    uses = x509.KeyUsage(True, *[False] * 8)  # digital signatures alone
    own = issued(name, private, uses if has_uses else x509.BasicConstraints(False, None))
    root = issued("DEMO CA", authority, x509.BasicConstraints(ca=True, path_length=None))
    locked = serialization.BestAvailableEncryption(PASSWORD.encode())
    content = pkcs12.serialize_key_and_certificates(b"key", private, own, [root], locked)
    return SigningKey(content, PASSWORD), root.public_bytes(serialization.Encoding.PEM)

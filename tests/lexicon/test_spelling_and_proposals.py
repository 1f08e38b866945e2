"""How suffixes are spelt, and which outlines are proposed for a case's English names."""

import pytest

from cantosteno.lexicon.english.proposals import propose
from cantosteno.lexicon.english.spelling import with_suffix
from cantosteno.lexicon.layout import STANDARD_LAYOUT
from cantosteno.lexicon.theory import Theory

SPELLINGS = """
    admit+ed=admitted occur+ed=occurred control+ing=controlling notice+able=noticeable
    consider+ed=considered visit+ing=visiting refer+ed=referred refer+ence=reference
    hop+ing=hopping hope+ing=hoping hat+ed=hatted acquit+al=acquittal travel+ed=travelled
    dial+ed=dialled appeal+ed=appealed benefit+ed=benefited kidnap+er=kidnapper
    traffic+ing=trafficking lie+ing=lying die+ing=dying dye+ing=dyeing singe+ing=singeing
    be+ing=being see+ing=seeing argue+ing=arguing argue+ment=argument judge+ment=judgment
    true+ly=truly simple+ly=simply full+ly=fully basic+ly=basically public+ly=publicly
    day+ly=daily happy+ness=happiness shy+ness=shyness deny+al=denial try+s=tries try+ing=trying
    pay+ed=paid play+ed=played lobby+ist=lobbyist pharmacy+ist=pharmacist witness+s=witnesses
    monarch+s=monarchs church+s=churches quiz+s=quizzes hero+s=heroes photo+s=photos
    analysis+s=analyses wife+s=wives proof+s=proofs humour+ous=humorous liable+ity=liability
    private+cy=privacy enter+ance=entrance practice+able=practicable courage+ous=courageous
    he+art=heart any+thing=anything agree+ed=agreed sue+ed=sued bus+s=buses
    Kennedy+s=kennedys blorp+ing=blorping blop+ing=blopping zorbify+ed=zorbified
    snarfle+ing=snarfling admit+ingly=admittingly Russia+en=russian
    frisky+ive=friskyive history+ic=historic zorbomy+ist=zorbomist curiae+elle=curiaeelle
    ride+en=ridden defense+able=defensible advise+ry=advisory accuse+tory=accusatory
    historic+ical=historical re+ing=reing
""".split()


def test_the_word_list_and_then_the_rules_decide_a_spelling():
    joined = {
        given: with_suffix(*given.split("+")) for given, _ in (s.split("=") for s in SPELLINGS)
    }
    assert joined == dict(each.split("=") for each in SPELLINGS)


def test_a_proposal_is_the_first_free_syllable_with_the_star_and_dz(theory):
    names = [
        "Mr Smith",
        "陳大文",
        "Jonathan Smith",
        "John",
        "José",
        "HSBC",
        "WhatsApp群組",
        "Johnny",
    ]
    assert propose(names, {}, theory, set()) == {
        "Mr Smith": "SPH*EUTDZ",
        "Jonathan Smith": "SKWRO*PBDZ",
        "John": "SKWRO*PBDZ/#T*DZ",
        "José": "SKWRO*SDZ",
        "HSBC": "H*SDZ",
        "WhatsApp群組": "WHA*TDZ",
        "Johnny": "SKWRO*PBDZ/TPHEUDZ",
    }


def test_a_name_keeps_its_outline_while_others_come_and_go(theory):
    first = propose(["Smith", "Smithson"], {}, theory, set())
    later = propose(["Smit", "Smithson"], first, theory, set())
    assert later["Smithson"] == first["Smithson"]
    assert later["Smit"] not in first.values()


@pytest.mark.parametrize("name", ["default", "maajik"])
def test_every_name_gets_its_own_outline_away_from_the_theorys_strokes(name):
    theory, names = Theory.load(name), [*(f"Lee {n}" for n in range(40)), "Foong", "A", "Y", "Ng"]
    outlines = propose(names, {}, theory, set())
    assert len({*outlines.values()}) == len(names)
    for stroke in "/".join(outlines.values()).split("/"):
        chord = theory.layout.chord(STANDARD_LAYOUT.parse(stroke))
        assert chord not in theory.entries
        assert not theory.restrictions_near(chord)

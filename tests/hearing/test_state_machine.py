"""Two editors, a reporter and an admin do everything, in any order, to two hearings at once.

The hearings differ only in the words that are written under a running seal or off the record.
"""

import json
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from support import strokes
from support.desk import find, landmarks, strokes_for

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.exports.making import export_hearing
from cantosteno.exports.request import ExportRequest
from cantosteno.hearing import globals as rules
from cantosteno.hearing.commands import (
    audio,
    configuring,
    editing,
    paragraphs,
    preparing,
    recovering,
    renaming,
    restricting,
    retranslating,
)
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.editing import Selection
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.likeness import sounding_like
from cantosteno.record.case.lists import ListedWitness
from cantosteno.record.events import AudioAttached, AudioPieceStored, Defined
from cantosteno.record.read.search import query_pattern
from cantosteno.record.settings import PaperFile
from cantosteno.record.state.timeline import Timeline
from cantosteno.record.tokens import ID_STEP
from cantosteno.writers import WriterSettings

# What is said, and what the second hearing has in its place whenever it is hidden.
PHRASES = [
    ("ngo zyu hai gau lung tong", "keoi heoi zo saa tin wai"),
    ("gaa ce zo zyun jap heoi", "go jan haang gwo maa lou"),
    ("gin dou can mei ling", "man gwo lei daai man"),
    ("wong siu ze waa", "zoeng sin saang gong"),
    ("jyu gwo nei gei dak", "daan hai ngo m zi"),
]
PHRASE = st.sampled_from(PHRASES)
# Each outline's word leaves something different for the next, and all are as wide.
ENGLISH = {"SO*EUFR": "so{}", "TO*EUFR": "so{-|}", "KO*EUFR": "so{^}", "PO*EUFR": "so{<}"}
ONE_WORD = "{-FRLG}"
SIGNS = ["。", "，", "問：", "答：", "{*}", "{*/*/*}", "{*}" * 7, "{-SZ}", "{*DZ}", "{#P-Z}"]
COURSE = [
    *[strokes.SEAL, strokes.END_SEAL, strokes.OFF_RECORD, strokes.ON_RECORD, strokes.GO_ON] * 2,
    *[strokes.SEAL_PARAGRAPH, strokes.SEAL_FROM_PUBLIC, strokes.RECESS, strokes.WITNESS],
    "{TPAOPBGZ}",
]
# Each keeps the length, and writes characters that nothing else here does.
GLOBALS = [
    ("zyu hai gau lung tong", "龘龖靐齉爨", True),
    ("gau lung", "鱻麤", True),
    ("見到", "馫飝", False),
    ("can mei ling", "灥厵驫", True),
]
TYPING = ["", "甲", "乙丙", "丁戊己庚辛"]
PLACE, LENGTH = st.integers(0, 40), st.integers(1, 6)
EDITOR = st.sampled_from([0, 1])
MISSED = (paragraphs.Paragraph("辰巳", "官"), paragraphs.Paragraph("午未", style="exhibit"))
LOST = "青衣{KAT/KAT}"  # No phrase has its strokes, so it repeats nothing that is hidden.
RECOVERED = [LOST, f"\n問：{LOST}", f"{strokes.SEAL}{LOST}{strokes.END_SEAL}1", strokes.SEAL + LOST]
BEGUN = strokes.at("2027-03-01 10:00")
WITNESSES = (ListedWitness("陳美玲", "PW1"), ListedWitness("戌亥", "PW2"))


def by_first_id(desk):
    """Each token with the id that it had before any move."""
    first = {new: old for old, new in reversed(desk.transcript.new_ids.items())}
    return [(first.get(token.id, token.id), token) for token in desk.transcript]


def wording(desk):
    return [
        (i, t.text, t.speaker, t.off_record) for i, t in by_first_id(desk) if t.text or t.speaker
    ]


def structure(desk):
    return [(i, t.speaker, t.style) for i, t in by_first_id(desk) if t.speaker is not None]


class TwoHearings(RuleBasedStateMachine):
    def __init__(self, new_desk, readings):
        super().__init__()
        self.new_desk, self.readings = new_desk, readings
        self.desks = [new_desk(public=True), new_desk(public=True)]
        self.time, self.states = BEGUN, [(0, "sitting")]
        self.looked = [[0, 0], [0, 0]]  # by editor and hearing, how many events there were
        self.edits = []  # each one's event in either hearing, or None where it was refused
        self.tick()
        self.say(PHRASES[0])

    @property
    def one(self):
        return self.desks[0].transcript

    @property
    def is_hiding(self):
        return self.one.state != "sitting" or self.one.restrictions.sealing == "counsel"

    def tick(self):
        self.states.append((self.time, self.one.state))
        self.time += 1000
        for desk in self.desks:
            desk.time = self.time

    def both(self, act):
        """True if either hearing took it. A refusal must leave a hearing exactly as it was."""
        events = []
        for desk in self.desks:
            count, before = len(desk.events), list(desk.transcript)
            try:
                act(desk)
                events.append(desk.events[-1].number)
            except CantostenoError:
                assert (desk.transcript.event_count, list(desk.transcript)) == (count, before)
                events.append(None)
        if any(n and n in d.hearing.history.edits for n, d in zip(events, self.desks, strict=True)):
            self.edits.append(events)
        self.tick()
        return any(events)

    def say(self, phrase, is_hidden=None, **options):
        if is_hidden is None:
            is_hidden = self.is_hiding
        for desk, said in zip(self.desks, phrase if is_hidden else phrase[:1] * 2, strict=True):
            theory = desk.hearing.theory
            for syllable in said.split():
                desk.stroke(theory.layout.press(theory.syllable_chords[syllable]), **options)
        self.tick()

    def write(self, text):
        closed_days = [self.closed_days(desk) for desk in self.desks]
        self.both(lambda desk: desk.write(text))
        assert [self.closed_days(desk) for desk in self.desks] == closed_days

    def closed_days(self, desk):
        today = max(desk.transcript.marks["day"], default=0)
        return [each for each in wording(desk) if each[0] <= today]

    def passage(self, place, length):
        """Counted back from the live end, among the tokens that both hearings have."""
        ids = [token.id for token in self.one if not token.id % ID_STEP] or [ID_STEP]
        first = max(0, len(ids) - 1 - place)
        return ids[first], ids[min(first + length, len(ids)) - 1]

    def start_again(self, pasts):
        now = [desk.transcript.settings for desk in self.desks]
        self.desks = [
            self.new_desk(list(past), settings=each, started=self.time)
            for past, each in zip(pasts, now, strict=True)
        ]
        self.tick()

    def disclose(self, act):
        """Once a person shows hidden words, the hearings rightly differ, so they start level."""
        if self.both(act):
            past = self.desks[0].stop().events
            self.desks[1] = self.desks[0]
            self.edits = [[first, first] for first, _ in self.edits]
            self.looked = [[first, first] for first, _ in self.looked]
            self.start_again([past, past])

    # The reporter

    @rule(phrase=PHRASE)
    def speak(self, phrase):
        self.say(phrase)

    @rule(text=st.sampled_from(SIGNS + COURSE))
    def write_a_sign_or_a_command(self, text):
        self.write(text)

    @rule(phrase=PHRASE, cut=st.integers(1, 3), is_sealed=st.booleans())
    def hide_the_end_of_a_phrase(self, phrase, cut, is_sealed):
        halves = [(" ".join(s.split()[:cut]), " ".join(s.split()[cut:])) for s in phrase]
        begun, ended = zip(*halves, strict=True)
        self.say(begun)
        self.write(strokes.SEAL if is_sealed else strokes.OFF_RECORD)
        self.say(ended)
        self.write(strokes.END_SEAL if is_sealed else strokes.ON_RECORD)

    @rule(phrase=PHRASE)
    def undo_a_phrase(self, phrase):
        self.both(lambda desk: desk.settle())
        before, was_after_gap = wording(self.desks[0]), self.desks[0].hearing.history.after_gap
        if not (was_after_gap or self.desks[0].hearing.history.entries):
            self.say(phrase)
            self.write("{*}" * len(phrase[0].split()))
            assert wording(self.desks[0]) == before

    @rule(phrase=PHRASE, seconds=st.integers(1, 30))
    def deliver_late(self, phrase, seconds):
        written = self.time - 1000 * seconds + 500
        state = [state for time, state in self.states if time <= written][-1]
        first = self.one.written_through
        self.say(phrase, state != "sitting", written=written, source=secrets.token_hex(4))
        late = {(t.off_record, t.time) for t in self.one.tokens.between(first + 1)}
        assert late == {(state != "sitting", written)}

    @rule(what=st.sampled_from(["pause", "pause", "gap", "stop", "crash"]))
    def be_interrupted(self, what):
        if what in ("pause", "gap"):
            self.both(lambda desk: desk.settle() if what == "pause" else desk.gap())
            return
        before = [wording(desk) for desk in self.desks]
        self.start_again([(desk.stop() if what == "stop" else desk).events for desk in self.desks])
        assert [wording(d)[: len(was)] for d, was in zip(self.desks, before, strict=True)] == before

    @rule(place=PLACE, length=LENGTH)
    def check_a_gap(self, place, length):
        command = editing.CheckGap(Selection(*self.passage(place, 8 * length)))
        self.both(lambda desk: desk.do(command, "reporter"))

    @rule(place=PLACE, length=LENGTH)
    def put_on_the_record(self, place, length):
        command = editing.PutOnRecord(Selection(*self.passage(place, length)))
        self.disclose(lambda desk: desk.do(command, "reporter"))

    @rule()
    def take_back_a_rescue(self):
        hidden = [token for token in self.one if token.off_record][-3:]
        command = hidden and editing.PutOnRecord(Selection(hidden[0].id, hidden[-1].id))
        if hidden and self.both(lambda desk: desk.do(command, "reporter").undo(role="reporter")):
            self.undo_as_an_editor(0)

    # The editors

    @rule(editor=EDITOR)
    def look(self, editor):
        self.looked[editor] = [desk.transcript.event_count for desk in self.desks]

    @rule(editor=EDITOR, place=PLACE, length=LENGTH, text=st.sampled_from(TYPING))
    def type_over_what_was_last_seen(self, editor, place, length, text):
        first, last = self.passage(place, length)

        def type_over(desk):
            seen = self.looked[editor][self.desks.index(desk)]
            since = [event.change for event in desk.events[seen:]]
            changed = [t for change in since for t in change.added + change.replaced]
            desk.do(editing.TypeOver(Selection(first, last, seen), text))
            standing = (t for t in changed if t.id in desk.transcript.tokens and not t.off_record)
            assert not any(first <= token.id <= last for token in standing)

        self.both(type_over)
        self.look(editor)

    @rule(phrase=PHRASE, place=st.integers(1, 3), by_sound=st.booleans())
    def correct_a_phrase_and_hear_it_again(self, phrase, place, by_sound):
        self.say(phrase)
        token_id, _ = self.passage(place, 1)

        def correct(desk):
            token = desk.transcript.tokens[token_id]
            rivals = [each for each in token.alternatives if each != token.text]
            desk.edit([token], rivals[0] if by_sound and rivals else "右", "reporter")

        self.both(correct)
        for ending in strokes.GO_ON, strokes.END_SEAL * bool(self.one.restrictions.sealing):
            self.write(ending)
        self.both(lambda desk: desk.do(Direct("sitting")))
        self.say(phrase)

    @rule(place=PLACE, length=LENGTH, what=st.sampled_from([*TYPING, "官", None, "no name"]))
    def edit_undo_and_redo(self, place, length, what):
        selection = Selection(*self.passage(place, length))
        command = editing.TypeOver(selection, what)
        if what not in TYPING:
            is_speaker = what in ("官", None)
            command = (
                editing.SetParagraph(selection, what)
                if is_speaker
                else editing.ClearAsNoName(selection)
            )
        self.do_undo_and_redo(command)

    def do_undo_and_redo(self, command, role=None):
        def state(desk):
            return wording(desk), structure(desk)

        def there_and_back(desk):
            before = state(desk)
            after = state(desk.do(command, role))
            try:
                assert (state(desk.undo(role=role)), state(desk.undo(role=role))) == (before, after)
            except CantostenoError as error:
                raise AssertionError("an edit could not be undone at once") from error

        self.both(there_and_back)

    @rule(place=PLACE)
    def undo_after_the_other_editor(self, place):
        selection = Selection(*self.passage(place, 2))

        def overlap(desk):
            first = desk.do(editing.TypeOver(selection, "壬癸")).events[-1].number
            desk.edit([token for token in desk.transcript if token.text == "癸"][-1:], "子")
            if "子" in "".join(t.text for t in desk.events[first - 1 :][-1].change.replaced):
                with pytest.raises(ConflictError):
                    desk.undo(first)
            desk.edit([token for token in desk.transcript if token.text == "子"], "丑")

        with suppress(CantostenoError):
            for desk in self.desks:
                overlap(desk)
        self.tick()

    @rule(back=st.integers(0, 5))
    def undo_as_an_editor(self, back):
        numbers = (
            dict(zip(self.desks, self.edits[-1 - back], strict=True))
            if back < len(self.edits)
            else {}
        )
        hidden = [token.id for token in self.one if token.off_record]
        self.both(lambda desk: desk.undo(numbers.get(desk) or 1, "editor"))
        assert [token.id for token in self.one if token.off_record and token.text] == [
            each for each in hidden if self.one.tokens[each].text
        ]

    @rule(wanted=st.sampled_from(GLOBALS), onward=st.booleans())
    def make_a_global(self, wanted, onward):
        self.both(lambda desk: desk.replace_all(*wanted, onward=onward))

    @rule(wanted=st.sampled_from(GLOBALS), phrase=PHRASE, onward=st.booleans())
    def make_a_global_write_on_and_undo_it(self, wanted, phrase, onward):
        desk = self.desks[0]
        if desk.hearing.history.rules:
            return
        count = desk.text.count(wanted[1][0])
        if self.both(lambda desk: desk.replace_all(*wanted, onward=onward)):
            made = desk.text.count(wanted[1][0])
            self.say(phrase)
            assert onward or desk.text.count(wanted[1][0]) == made
            self.undo_as_an_editor(0)
            assert desk.text.count(wanted[1][0]) == count

    @rule(text=st.sampled_from(["寅卯", ""]))
    def define(self, text):
        self.both(lambda desk: desk.do(editing.Define("KAT/KAT", text)).write("{KAT/KAT}"))

    @rule(place=PLACE, length=LENGTH, hidden_from=st.sampled_from(["counsel", "public"]))
    def seal(self, place, length, hidden_from):
        command = restricting.SealPassage(*self.passage(place, length), hidden_from)
        self.both(lambda desk: desk.do(command))

    @rule(name=st.sampled_from(["陳美玲", "黃小姐"]))
    def anonymise(self, name):
        self.both(lambda desk: desk.do(restricting.Anonymise(name)))

    @rule(decision=st.sampled_from(["go-on", "seal"]))
    def decide(self, decision):
        self.both(lambda desk: desk.do(restricting.DecideHold(decision)))

    # The admin

    @rule(index=st.integers(0, 3))
    def lift(self, index):
        def lift(desk):
            restrictions = desk.transcript.restrictions
            numbers = [*sorted([*restrictions.seals, *restrictions.orders])[index:], 1]
            desk.do(restricting.Lift(numbers[0]))

        self.disclose(lift)

    @rule(state=st.sampled_from(["sitting", "sitting", "off-record", "recess", "closed"]))
    def direct(self, state):
        self.both(lambda desk: desk.do(Direct(state)))

    @rule(
        command=st.sampled_from(
            [
                configuring.ChangeParticulars({"title": "陳美玲案", "names": ("黃美玲",)}),
                configuring.ChangeParticulars({"title": "甲案", "domain": "traffic"}),
                configuring.SetPublicFeed(on=True, delay=30),
                configuring.SetRelaying(True),
                configuring.HandOver("李速記"),
                configuring.SetWriter(WriterSettings("/dev/null")),
                configuring.SetWriter(None),
                configuring.SetDictionary("job", "", "job.json"),
            ]
        )
    )
    def configure(self, command):
        self.both(lambda desk: desk.do(command))

    @rule()
    def certify_and_sit_on_a_new_day(self):
        self.write(strokes.GO_ON)
        self.both(lambda desk: desk.do(Direct("recess")))
        self.both(lambda desk: desk.certify())
        self.both(lambda desk: desk.do(Direct("sitting", new_day=True)))
        self.write("{*/*/*}")

    # What must always hold

    @invariant()
    def the_model_spells_only_the_sound_that_was_written(self):
        for token in (token for desk in self.desks for token in desk.transcript):
            if token.spelt_by == "model" and token.text:
                assert token.text in sounding_like(token.sounds, self.readings)

    @invariant()
    def counsel_and_the_public_cannot_tell_the_hearings_apart(self):
        for role in "counsel", "public":
            one, other = (self.as_read(desk.view(role)) for desk in self.desks)
            assert one == other

    def as_read(self, view):
        found = [match[2:] for match in find(view, query_pattern("九")).matches()]
        tokens = [t for line in view.lines() for t in line["tokens"] if t["text"] or "kind" in t]
        words = [(t["text"], t.get("speaker"), t.get("kind"), t.get("flags")) for t in tokens]
        return words, found, landmarks(view), view.cover(), view.is_waiting

    def teardown(self):
        """Every export and revision, which cost too much to compare at each step."""
        with tempfile.TemporaryDirectory() as folder:
            paths = [d.stop().save(Path(folder, f"{n}.sqlite")) for n, d in enumerate(self.desks)]
            latest = [len(desk.transcript.certificates) or None for desk in self.desks]
            is_level = len({desk.transcript.certified_through for desk in self.desks}) == 1
            for role in "counsel", "public":
                for revisions in [(None, None), *[latest] * is_level]:
                    requests = (ExportRequest("json", role, revision=each) for each in revisions)
                    one, other = map(exported, paths, requests)
                    assert one == other


class RepairedHearings(TwoHearings):
    """The text is also repaired and recovered. More rules would make each fault slower to find."""

    @rule(hidden=st.permutations([*ENGLISH]), is_sealed=st.booleans())
    def write_english_around_a_hidden_word(self, hidden, is_sealed):
        def write(*outlines):
            for desk, outline in zip(self.desks, outlines, strict=False):
                desk.hearing.use_dictionaries(lambda _: Stack(english=[Dictionary.of(ENGLISH)]))
                desk.write(f"{ONE_WORD}{{{outline}}}")
            self.tick()

        self.write(strokes.SEAL if is_sealed else strokes.OFF_RECORD)
        if self.is_hiding:
            write(*hidden)
        self.write(strokes.END_SEAL if is_sealed else strokes.ON_RECORD)
        write(hidden[0], hidden[0])

    @rule(phrase=PHRASE, label=st.sampled_from(["問：", "答："]))
    def start_a_paragraph(self, phrase, label):
        self.write(label)
        self.say(phrase)

    @rule(
        place=PLACE,
        length=LENGTH,
        style=st.sampled_from(["witness", "stage", "note", "speech"]),
        text=st.sampled_from([None, "申酉"]),
    )
    def set_a_heading(self, place, length, style, text):
        selection = Selection(*self.passage(place, length))
        self.do_undo_and_redo(paragraphs.SetHeading(selection, style, text))

    @rule(place=PLACE, count=st.integers(1, 2), before=st.booleans())
    def insert_paragraphs(self, place, count, before):
        selection = Selection(*self.passage(place, 1))
        self.do_undo_and_redo(paragraphs.InsertParagraphs(selection, MISSED[:count], before))

    @rule(place=PLACE, labels=st.permutations(["問", "答", "官"]), is_everywhere=st.booleans())
    def rename_a_speaker(self, place, labels, is_everywhere):
        def words():
            return [(token.id, token.text) for token in self.one]

        before, extent = words(), () if is_everywhere else self.passage(place, 20)
        self.do_undo_and_redo(renaming.RenameSpeaker(*labels[:2], *extent))
        assert words() == before

    @rule(place=PLACE, length=LENGTH, what=st.sampled_from([*TYPING, "paragraphs", "seal"]))
    def work_on_inserted_text(self, place, length, what):
        shared = {token.id for token in self.desks[1].transcript if token.text}
        ids = [token.id for token in self.one if token.id % ID_STEP and token.id in shared]
        if passage := ids[place % (len(ids) or 1) :][:length]:
            selection = Selection(passage[0], passage[-1])
            if what == "seal":
                self.both(lambda desk: desk.do(restricting.SealPassage(passage[0], passage[-1])))
            elif what == "paragraphs":
                self.do_undo_and_redo(paragraphs.InsertParagraphs(selection, MISSED))
            else:
                self.do_undo_and_redo(editing.TypeOver(selection, what))

    @rule(place=PLACE)
    def type_so_much_that_words_move(self, place):
        first, _ = self.passage(place, 1)

        def crowd(desk):
            desk.do(editing.TypeOver(Selection(first, first), "甲乙丙丁"))
            typed = desk.events[-1].change.added[:1]
            before, moves = wording(desk), len(desk.transcript.new_ids)
            assert wording(desk.edit(typed, "乙" + "長" * 500).undo()) == before
            assert len(desk.transcript.new_ids) > moves

        for desk in self.desks:
            with suppress(CantostenoError):
                crowd(desk)
        self.tick()

    @rule(phrase=PHRASE, notes=st.sampled_from(RECOVERED), is_complete=st.booleans())
    def lose_some_strokes_and_recover_them(self, phrase, notes, is_complete):
        self.both(lambda desk: desk.gap())
        self.say(phrase)
        keys = tuple(tuple(sorted(stroke.keys)) for stroke in strokes_for(notes))
        for gap in [token.id for token in self.one if token.kind == "gap"][-1:]:
            self.do_undo_and_redo(recovering.FillGap(gap, keys, None, is_complete), "reporter")

    @rule(place=PLACE, entry=st.sampled_from(["寅", "寅卯辰巳"]))
    def translate_again(self, place, entry):
        self.write("{KAT/KAT}")
        self.both(lambda desk: desk.do(preparing.Adopt(Defined("KAT/KAT", entry))))
        command = retranslating.Retranslate(Selection(*self.passage(place, place + 1)))

        def there_and_back(desk):
            before = wording(desk)
            after = wording(desk.do(command, "reporter"))
            if after != before:
                assert wording(desk.undo(role="reporter")) == before
                assert wording(desk.undo(role="reporter")) == after

        self.both(there_and_back)

    @rule(number=st.sampled_from(["", "PW2"]))
    def call_a_listed_witness(self, number):
        self.both(lambda desk: desk.do(configuring.ChangeParticulars({"witnesses": WITNESSES})))
        self.write(f"{strokes.WITNESS}{number}\n問：")

    @rule(
        command=st.sampled_from(
            [
                preparing.AddPaper(PaperFile("起訴書.txt", "0" * 64, 1, 1)),
                preparing.TickFindings({"黃美玲": False}),
                preparing.RemovePaper("0" * 64),
                audio.SwitchRecording(True),
                audio.AddPiece(AudioPieceStored("live", BEGUN, 2000, 0, 100, "0" * 64)),
                audio.AttachRecording(
                    AudioAttached("court", BEGUN, 60_000, 100, "1" * 64, "2" * 64)
                ),
                audio.AlignRecording("court", (audio.Anchor(ID_STEP, 500),)),
                audio.SetLag(2000),
                audio.DeleteAudio("保存期屆滿"),
            ]
        )
    )
    def keep_papers_and_sound(self, command):
        def text():
            return [(token, self.one.is_provisional(token.id)) for token in self.one]

        before = text()
        self.both(lambda desk: desk.do(command))
        for gap in [*self.one.audio.gaps][-1:]:
            self.both(lambda desk, gap=gap: desk.do(audio.FreeGap(gap), "reporter"))
        assert text() == before


def exported(path, request):
    copy = json.loads(export_hearing(path, request._replace(indexes=False)).content)
    return copy["text"], copy["title"]


def running(examples):
    return settings(max_examples=examples, stateful_step_count=40, phases=[Phase.generate])


def run(new_desk, model, examples):
    run_state_machine_as_test(
        lambda: TwoHearings(new_desk, model.readings),
        settings=running(examples),
    )


def test_the_record_keeps_its_rules_whatever_anyone_does(new_desk, model, monkeypatch, request):
    monkeypatch.setattr(
        "cantosteno.hearing.translator.log_fault", lambda _, error: pytest.fail(repr(error))
    )
    run(new_desk, model, request.config.getoption("--hearings"))


def test_it_keeps_them_through_headings_renamings_and_insertions(new_desk, model, request):
    run_state_machine_as_test(
        lambda: RepairedHearings(new_desk, model.readings),
        settings=running(request.config.getoption("--hearings")),
    )


def _unnamed_when_automatic(number, rule, draft, place, part, write=rules.write):
    write(number + 10**6 * part.is_automatic, rule, draft, place, part)


FAULTS = {
    "what is learned overrules the stroke": {
        "decoders.sources.glossary.Glossary.has_its_sound": lambda _, unit: bool(unit.sounds),
    },
    "a global's later places outlive its undo": {"hearing.globals.write": _unnamed_when_automatic},
    "an undo mixes two editors' words": {"hearing.commands.replacing._stands": lambda *_: True},
    "undo reaches into a closed day": {"record.state.history._stands": lambda _: False},
    "an editor puts text on the record": {"hearing.checks._check_right": lambda *_: None},
    "a late stroke counts by its arrival": {
        "record.state.timeline.Timeline.at": lambda self, *_: Timeline.present.fget(self),
    },
}


@pytest.mark.parametrize("fault", FAULTS)
def test_it_notices_a_fault_that_is_put_back(new_desk, model, monkeypatch, fault):
    for name, faulty in FAULTS[fault].items():
        monkeypatch.setattr(f"cantosteno.{name}", faulty)
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        run(new_desk, model, 100)


def test_it_notices_a_global_that_crosses_a_seals_edge(new_desk, model, monkeypatch):
    """Its two rules seldom meet on the same words by chance, so they are given in order."""

    def replace_a_half_sealed_phrase():
        hearings = TwoHearings(new_desk, model.readings)
        hearings.hide_the_end_of_a_phrase(phrase=PHRASES[0], cut=2, is_sealed=True)
        hearings.make_a_global(wanted=GLOBALS[0], onward=False)
        hearings.counsel_and_the_public_cannot_tell_the_hearings_apart()

    replace_a_half_sealed_phrase()
    for module in "checks", "globals":
        monkeypatch.setattr(f"cantosteno.hearing.{module}.side_of", lambda _, t: t.off_record)
    with pytest.raises(AssertionError):
        replace_a_half_sealed_phrase()


def test_it_notices_hidden_text_that_teaches_open_text(new_desk, model, monkeypatch):
    def correct_under_a_seal():
        hearings = TwoHearings(new_desk, model.readings)
        hearings.write_a_sign_or_a_command(text=strokes.SEAL)
        hearings.correct_a_phrase_and_hear_it_again(phrase=PHRASES[1], place=3, by_sound=True)
        hearings.counsel_and_the_public_cannot_tell_the_hearings_apart()

    correct_under_a_seal()
    monkeypatch.setattr("cantosteno.hearing.learning.lessons.Lessons._secrecy_of", lambda *_: "")
    with pytest.raises(AssertionError):
        correct_under_a_seal()


def test_it_notices_a_capital_that_comes_from_under_a_seal(new_desk, model, monkeypatch):
    def write_english():
        hearings = RepairedHearings(new_desk, model.readings)
        hearings.write_english_around_a_hidden_word(hidden=[*ENGLISH], is_sealed=True)
        hearings.counsel_and_the_public_cannot_tell_the_hearings_apart()

    write_english()
    monkeypatch.setattr("cantosteno.hearing.tail.Privacy.may_use", lambda *_: True)
    with pytest.raises(AssertionError):
        write_english()

// @ts-check
import assert from "node:assert/strict";
import { test } from "node:test";
import { Pacer } from "../../cantosteno/web/practice/dictation/pacer.js";
import { wrongFingers } from "../../cantosteno/web/practice/fingers.js";
import { byDay, Progress } from "../../cantosteno/web/practice/progress/progress.js";
import { stepsWritten } from "../../cantosteno/web/practice/shortcuts.js";

function storage() {
  const items = new Map();
  return { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
}

const session = (time, more) => ({ time, kind: "lesson", right: 9, total: 10, characters: 10, ms: 20_000, ...more });

test("a wrong chord is put down to its fingers, and either half of a split key will do", () => {
  const names = { "S1-": "S-", "S2-": "S-", "T-": "T-", "K-": "K-", "A-": "A-", "-T": "-T", Fn: "" };
  assert.deepEqual(wrongFingers(["S2-", "K-", "-T", "Fn"], ["S-", "T-", "A-"], names, Object.keys(names)), [
    { finger: "left ring", extra: ["K-"], missing: ["T-"] },
    { finger: "left thumb", extra: [], missing: ["A-"] },
    { finger: "right little", extra: ["-T"], missing: [] },
  ]);
});

test("a chord from a later lesson may write several steps, but not the wrong ones", () => {
  const ho = { keys: "ho", kind: "syllable", text: "可", sounds: "ho" };
  const ji = { keys: "ji", kind: "syllable", text: "以", sounds: "ji" };
  const [comma, stop] = [..."，。"].map((text) => ({ keys: text, kind: "sign", text }));
  const brief = { keys: "brief", kind: "brief", text: "可以" };
  const joined = (word, sign) => ({ keys: "joined", kind: "with a sign", parts: [word, sign] });
  for (const [spelt, count] of [
    [ho, 1],
    [ji, 0],
    [brief, 2],
    [{ ...brief, text: "可能" }, 0],
    [{ keys: "pair", kind: "pair", sounds: "ho ji" }, 2],
    [joined(brief, comma), 3],
    [joined(brief, stop), 0],
    [joined(brief, { ...comma, speaker: "問" }), 0],
    [joined(ho, comma), 0],
  ])
    assert.equal(stepsWritten([ho, ji, comma], spelt), count, JSON.stringify(spelt));
  assert.equal(stepsWritten([ji, comma], joined(ji, comma)), 2);
  assert.equal(stepsWritten([brief], ho), 0);
});

test("text is revealed at the pace, and labels and punctuation take no time", () => {
  const phrases = [
    { speaker: "問", text: "搭𨋢，", spoken: 2 },
    { text: "係咪？", spoken: 2 },
    { speaker: "", text: "好", spoken: 1 },
  ];
  const pacer = new Pacer(phrases, 120);
  assert.deepEqual(
    [0, 499, 500, 1000, 2000].map((ms) => pacer.revealed(ms)),
    ["問：搭", "問：搭", "問：搭𨋢，", "問：搭𨋢，係", "問：搭𨋢，係咪？\n好"],
  );
  assert.equal(pacer.ms, 2500);
  assert.deepEqual([pacer.due(1, 999), pacer.due(1, 1000).text, pacer.due(3, 9999)], [null, "係咪？", null]);
});

test("a file adds to what a browser has, however often it is loaded", () => {
  const [home, court] = [new Progress(storage(), "default"), new Progress(storage(), "default")];
  home.addSession(session(1), "keys-1");
  court.addSession(session(2, { right: 10 }), "keys-1");
  court.addSession(session(3), "initials-1");
  assert.ok(home.load(court.text) && home.load(court.text));
  assert.deepEqual(home.record.lessons, { "keys-1": { done: 1, best: 1 }, "initials-1": { done: 1, best: 0.9 } });
  assert.deepEqual(
    home.record.sessions.map(({ time }) => time),
    [1, 2, 3],
  );
});

test("any other file changes nothing", () => {
  const progress = new Progress(storage(), "default");
  progress.addSession(session(1), "keys-1");
  const before = progress.text;
  const damaged = [before.slice(0, -5), before.replace(":9,", ':"9",'), before.replace(":9,", ":99,")];
  for (const text of ["", "null", "[]", '{"TPAT": "法"}', ...damaged]) {
    assert.equal(progress.load(text), false);
  }
  assert.equal(progress.text, before);
});

test("two tabs and two theories keep each other's progress", () => {
  const shared = storage();
  const tabs = ["default", "default", "maajik"].map((theory) => new Progress(shared, theory));
  for (const [time, tab] of tabs.entries()) tab.addSession(session(time), "keys-1");
  assert.deepEqual(
    tabs.map((tab) => tab.record.lessons["keys-1"].done),
    [2, 2, 1],
  );
});

test("a day's speed leaves out the time in which nothing was written", () => {
  const [monday, tuesday] = [4, 5].map((day) => new Date(2027, 0, day).getTime());
  const sessions = [
    session(monday + 1),
    session(monday + 2, { characters: 0, right: 7 }),
    session(tuesday, { ms: 10_000 }),
  ];
  assert.deepEqual(byDay(sessions), [
    { day: monday, speed: 30, accuracy: 80 },
    { day: tuesday, speed: 60, accuracy: 90 },
  ]);
});

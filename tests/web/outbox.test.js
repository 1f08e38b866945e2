import assert from "node:assert/strict";
import { test } from "node:test";
import { BrowserId } from "../../cantosteno/web/reporter/browser-id.js";
import { Outbox } from "../../cantosteno/web/reporter/outbox.js";
import { ServerClock } from "../../cantosteno/web/reporter/server-clock.js";

const CREATED = 5;

// One browser, whose tabs share a store and a clock.
function newBrowser() {
  const stored = new Map();
  const idOf = ({ epoch, sequence }) => `${epoch} ${sequence}`;
  const store = {
    all: async () => structuredClone([...stored.values()]),
    put: async (entries) => entries.map((entry) => stored.set(idOf(entry), entry)),
    remove: async (entries) => entries.map((entry) => stored.delete(idOf(entry))),
    async advance(entry) {
      for (let sequence = 1; sequence <= entry.sequence; sequence++) stored.delete(idOf({ ...entry, sequence }));
      if (!entry.isLast) stored.set(idOf(entry), entry);
    },
  };
  const time = { wall: 1000, steady: 0 };

  function newTab(hearing = "trial") {
    const storage = { getItem: () => null, setItem: () => {} };
    const clock = new ServerClock(storage, { wall: () => time.wall, steady: () => time.steady });
    const sent = [];
    const outbox = new Outbox(hearing, store, clock, (message) => sent.push(message) > 0);

    // The server's clock is 100 seconds ahead.
    function connect(created = CREATED) {
      clock.asked();
      clock.answered(time.wall + 100_000);
      outbox.connected(created);
    }

    // Answers until all is saved, and gives what the server got.
    function drain() {
      const received = [];
      while (sent.length) {
        const message = sent.shift();
        received.push(message);
        const through = message.first + ((message.strokes ?? message.chunks)?.length ?? 1) - 1;
        outbox.saved({ epoch: message.epoch, through, place: message.chunks && `after ${through}` });
      }
      return received;
    }

    function plugIn() {
      const add = outbox.startRun({ writer: "mine", protocol: "procat" });
      return (chunk) => add({ event: "bytes", moment: clock.now(), ...chunk });
    }
    return { outbox, plugIn, sent, connect, drain };
  }
  return { stored, store, time, newTab };
}

const contentOf = (messages) => messages.map(({ strokes, state }) => state ?? strokes.flat().join(""));

test("strokes and changes of state go in the order in which they were made", () => {
  const { stored, newTab } = newBrowser();
  const { outbox, connect, drain } = newTab();
  for (const each of [{ keys: ["a"] }, { keys: ["b"] }, { state: "recess" }, { keys: ["c"] }]) outbox.add(each);
  assert.equal(stored.size, 4);
  connect();
  const received = drain();
  assert.deepEqual(contentOf(received), ["ab", "recess", "c"]);
  assert.deepEqual([received.map(({ first }) => first), stored.size], [[1, 3, 4], 0]);
});

test("what was not answered is sent again under the same numbers", () => {
  const { outbox, sent, connect } = newBrowser().newTab();
  connect();
  outbox.add({ keys: ["a"] });
  outbox.lost();
  connect();
  assert.deepEqual([sent.length, sent[1]], [2, sent[0]]);
});

test("a long backlog goes in messages that the server will take", () => {
  const { outbox, connect, drain } = newBrowser().newTab();
  for (let count = 0; count < 450; count++) outbox.add({ keys: ["a"] });
  connect();
  assert.deepEqual(
    drain().map(({ strokes }) => strokes.length),
    [200, 200, 50],
  );
});

test("a later tab sends an earlier one's strokes first and in order, though the clock went back", async () => {
  const { time, newTab } = newBrowser();
  const [closed, later] = [newTab(), newTab()];
  closed.outbox.add({ keys: ["a"] });
  time.wall -= 500;
  closed.outbox.add({ keys: ["b"] });
  time.wall += 1000;
  later.outbox.add({ keys: ["c"] });
  await later.outbox.collect();
  later.connect();
  assert.deepEqual(contentOf(later.drain()), ["ab", "c"]);
});

test("strokes never go to another hearing, even one of the same name", async () => {
  const { stored, newTab } = newBrowser();
  const closed = newTab();
  closed.connect();
  closed.outbox.add({ keys: ["a"] });
  for (const [name, created] of [
    ["other", CREATED],
    ["trial", CREATED + 1],
  ]) {
    const { outbox, sent, connect } = newTab(name);
    await outbox.collect();
    connect(created);
    assert.deepEqual([sent, outbox.elsewhere.length, stored.size], [[], 1, 1]);
  }
});

test("a stroke is timed once the server answers, unless the computer has slept since", () => {
  const { time, newTab } = newBrowser();
  const { outbox, connect, drain } = newTab();
  outbox.add({ keys: ["a"] });
  time.wall += 60_000;
  outbox.add({ keys: ["b"] });
  connect();
  assert.deepEqual(drain()[0].times, [null, 161_000]);
});

test("a stroke that cannot be stored is known not to be, and is still sent", async () => {
  const { store, newTab } = newBrowser();
  store.put = () => Promise.reject(new Error("full"));
  const { outbox, connect, drain } = newTab();
  outbox.add({ keys: ["a"] });
  await outbox.collect();
  assert.equal(outbox.isKept, false);
  connect();
  assert.deepEqual([contentOf(drain()), outbox.isKept], [["a"], true]);
});

const chunksOf = (messages) =>
  messages.map(({ state, place, chunks }) => state ?? [place, ...chunks.map(({ bytes, event }) => bytes ?? event)]);

test("a button keeps its place among a writer's bytes, in another tab too", async () => {
  const { newTab } = newBrowser();
  const [closed, next] = [newTab(), newTab()];
  const add = closed.plugIn();
  add({ bytes: "01" });
  closed.outbox.add({ state: "recess" });
  add({ bytes: "02" });
  await next.outbox.collect();
  next.connect();
  assert.deepEqual(chunksOf(next.drain()), [[undefined, "01"], "recess", ["after 1", "02"]]);
});

test("the next tab carries on from the server's place, and ends the run of one that crashed", async () => {
  const { stored, newTab } = newBrowser();
  const [crashed, next] = [newTab(), newTab()];
  const add = crashed.plugIn();
  crashed.connect();
  add({ bytes: "01" });
  crashed.drain();
  add({ bytes: "02" });
  await next.outbox.endOthersRuns();
  next.connect();
  assert.deepEqual(chunksOf(next.drain()), [["after 1", "02", "closed"]]);
  await next.outbox.endOthersRuns();
  assert.deepEqual([next.drain(), stored.size], [[], 0]);
});

test("a tab that has fallen behind the writer's own tab sends on from the newest place", async () => {
  const { newTab } = newBrowser();
  const [owner, other] = [newTab(), newTab()];
  const add = owner.plugIn();
  add({ bytes: "01" });
  await other.outbox.collect();
  owner.connect();
  add({ bytes: "02" });
  owner.drain();
  add({ bytes: "03" });
  await other.outbox.collect();
  other.connect();
  assert.deepEqual(chunksOf(other.drain()), [["after 2", "03"]]);
});

test("a long outage's bytes go in messages that the server accepts", () => {
  const { plugIn, connect, drain } = newBrowser().newTab();
  const add = plugIn();
  for (let count = 0; count < 500; count++) add({ bytes: "ff".repeat(256) });
  connect();
  const sent = drain();
  assert.equal(sent.flatMap(({ chunks }) => chunks).length, 500);
  assert.ok(sent.every((message) => JSON.stringify(message).length < 60_000));
});

test("a clock that is behind catches up with a stroke that it has seen, and never goes back", () => {
  const clock = new ServerClock({ getItem: () => "500", setItem: () => {} }, { wall: () => 1000, steady: () => 0 });
  assert.deepEqual([clock.saw(1400), clock.now().time], [false, 1500]);
  assert.deepEqual([clock.saw(1600), clock.now().time], [false, 1600]);
  assert.deepEqual([clock.saw(9000), clock.now().time], [true, 9000]);
});

test("once a page has failed to store a stroke, no other page vouches for its browser", () => {
  const items = new Map();
  const storage = { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
  const [first, second] = [new BrowserId(storage), new BrowserId(storage)];
  assert.equal(first.id, second.id);
  assert.deepEqual([first.hasAll(false), second.hasAll(false), second.hasAll(true)], [true, false, true]);
  first.keepToThisPage();
  assert.deepEqual([first.hasAll(false), second.hasAll(true)], [true, false]);
  assert.notEqual(new BrowserId(storage).id, first.id);
});

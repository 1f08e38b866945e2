import assert from "node:assert/strict";
import { test } from "node:test";
import { FeedClient } from "../../cantosteno/web/reader/feed-client.js";
import { MOST_LINES } from "../../cantosteno/web/reader/line-window.js";
import { pageState } from "../../cantosteno/web/reader/page-state.js";

const WRITING = { type: "status", writer: "writing", saving: true, state: "sitting", public: true, public_delay: 0 };
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);

// A server whose lines have the ids 1 to `count`. It answers only when it is told to.
class Court {
  count = 1000;
  patches = 0;
  asked = [];
  sockets = [];
  timer = null;
  client = new FeedClient(
    () => this.#open(),
    (action) => {
      this.timer = action;
      return () => {
        this.timer = null;
      };
    },
  );

  constructor() {
    this.client.join({ token: "t" });
    this.greet();
  }

  get held() {
    return [this.client.lines[0]?.id, this.client.lines.at(-1)?.id];
  }

  #open() {
    this.asked = [];
    this.sockets.push({ send: (text) => this.asked.push(JSON.parse(text)), close() {} });
    return this.sockets.at(-1);
  }

  state(page = {}) {
    return pageState(this.client, page);
  }

  tell(message) {
    this.sockets.at(-1).onmessage?.({ data: JSON.stringify(message) });
  }

  stretch(from, to = Infinity) {
    const ids = range(Math.max(1, from), Math.min(to, this.count + 1));
    const lines = ids.map((id) => ({ id, page: id, line: 2, tokens: [{ id, text: "好", speaker: "問" }] }));
    return { start: from > 1 ? from : 0, end: to > this.count ? null : to, lines };
  }

  hello(margin = ["1", "2"]) {
    this.tell({ type: "hello", margin, patches: this.patches });
  }

  greet() {
    this.hello();
    this.tell(WRITING);
    this.tell({ type: "lines", ...this.stretch(this.count - 60) });
  }

  answer() {
    for (const { request, at, before = 60, after = 60 } of this.asked.splice(0)) {
      const here = Math.min(at, this.count);
      this.tell({ type: "lines", request, ...this.stretch(here - before, here + after) });
    }
  }

  write(more) {
    const from = Math.min(this.count, this.count + more);
    this.count += more;
    this.tell({ type: "patch", number: ++this.patches, stretches: [this.stretch(from)] });
  }

  readAt(id) {
    this.client.goTo({ at: id });
    this.answer();
    this.client.readingAt = () => id;
  }
}

test("a page is not live between a hello and its lines", () => {
  const court = new Court();
  court.hello();
  assert.deepEqual([court.state(), court.client.lines], ["connecting", []]);
  court.tell({ type: "lines", ...court.stretch(990) });
  assert.deepEqual([court.state(), court.held], ["live", [990, 1000]]);
});

test("older lines that were asked for before a hello do not replace the live end", () => {
  const court = new Court();
  court.client.nearEdges({ older: true });
  court.count += 500;
  court.greet();
  court.answer();
  assert.deepEqual(court.held, [1440, 1500]);
});

test("paging comes to an end while following, however near the top the page says it is", () => {
  const court = new Court();
  for (const _ of range(0, 10)) {
    court.client.nearEdges({ older: true });
    court.answer();
  }
  assert.deepEqual(court.held, [780, 1000]);
});

test("a reader who is looking back gets the same place after a reconnection", () => {
  const court = new Court();
  court.readAt(300);
  court.sockets[0].onclose({ code: 1006 });
  assert.equal(court.state(), "lost");
  court.timer();
  court.greet();
  court.answer();
  assert.deepEqual([court.state(), court.held], ["looking-back", [240, 359]]);
});

test("going back to live overrules a jump that is still on its way", async () => {
  const court = new Court();
  const jump = court.client.goTo({ at: 300 });
  court.client.follow();
  court.answer();
  assert.deepEqual([await jump, court.state(), court.held], [undefined, "live", [940, 1000]]);
});

test("catching up across a hello waits for the lines to be back", async () => {
  const court = new Court();
  court.readAt(300);
  const held = court.client.catchUp().then(() => court.held);
  court.greet();
  await Promise.resolve();
  court.answer();
  assert.deepEqual(await held, [240, 359]);
});

test("earlier lines are fetched when every line that was held is withdrawn", () => {
  const court = new Court();
  court.write(-100);
  assert.equal(court.state(), "connecting");
  court.answer();
  assert.deepEqual([court.state(), court.held], ["live", [820, 900]]);
});

test("a shift renumbers lines across a page's end", () => {
  const court = new Court();
  court.tell({ type: "patch", number: 1, stretches: [], shifts: [[1000, 1]] });
  const citations = court.client.lines.slice(-2).map(({ page, line }) => `${page}:${line}`);
  assert.deepEqual(citations, ["999:2", "1001:1"]);
});

test("a missed patch or a silence is a lost feed, and nobody is left waiting", async () => {
  for (const trouble of [(court) => court.tell({ type: "patch", number: 2 }), (court) => court.timer()]) {
    const court = new Court();
    const waiting = court.client.catchUp();
    trouble(court);
    assert.deepEqual([await waiting, court.state(), court.client.send({})], [undefined, "lost", false]);
  }
});

test("a refused link loses its lines and does not try again", () => {
  const court = new Court();
  court.sockets[0].onclose({ code: 4401 });
  assert.deepEqual([court.state(), court.client.lines, court.timer], ["refused", [], null]);
});

test("a relay that has lost its server is not live", () => {
  const court = new Court();
  court.hello([]);
  assert.equal(court.state(), "lost");
});

test("delayed, covered and blanked text is not live", () => {
  const court = new Court();
  court.tell({ ...WRITING, public_delay: 30 });
  const states = [{}, { isPublic: true }, { isCovered: true }, { isBlanked: true }].map((page) => court.state(page));
  assert.deepEqual(states, ["live", "delayed", "looking-back", "blanked"]);
});

test("in any order of events, the lines have no hole and live means the newest", () => {
  const court = new Court();
  const { client } = court;
  let seed = 18;
  function below(limit) {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  }
  client.readingAt = () => client.lines[below(client.lines.length || 1)]?.id;
  const steps = [
    () => court.write(1 + below(30)),
    () => court.write(-below(3)),
    () => court.answer(),
    () => court.answer(),
    () => court.greet(),
    () => client.follow(),
    () => client.pause(),
    () => client.goTo({ at: 1 + below(court.count) }),
    () => client.nearEdges({ older: below(2), newer: below(2) }),
    () => {
      court.timer();
      court.timer();
      court.greet();
    },
  ];
  let timesLive = 0;
  for (const _ of range(0, 5000)) {
    steps[below(steps.length)]();
    const ids = client.lines.map(({ id }) => id);
    assert.ok(ids.length <= MOST_LINES && ids.every((id, index) => id === ids[0] + index));
    if (court.state() === "live") assert.equal(ids.at(-1), court.count, `on live step ${++timesLive}`);
    if (!court.asked.length) assert.equal(court.state(), client.following ? "live" : "looking-back");
  }
  assert.ok(timesLive > 500);
});

test("moves that the greeting left out are asked for once, and only for ids that are held", async () => {
  const court = new Court();
  const { client } = court;
  const hello = { type: "hello", margin: ["1"], patches: 0, moved: [[900_005, 900_007]], moved_from: 900_005 };
  const answer = (start, moved) => court.tell({ ...court.asked.shift(), start, moved });
  court.tell(hello);
  assert.deepEqual([900_005, 900_006, 200_000, null].map(client.currentId), [900_007, 900_006, 200_000, null]);
  assert.deepEqual(court.asked, []);

  const found = client.findMoves([100_001, 200_001, 200_002]);
  court.asked = [];
  court.tell(hello); // What was asked before it is asked again.
  for (const [start, moved] of [
    [200_001, [[200_001, 200_050]]],
    [0, [[100_001, 100_050]]],
  ]) {
    await new Promise(setImmediate);
    assert.equal(court.asked.length, 1);
    answer(start, moved);
  }
  await found;
  assert.deepEqual([100_001, 200_001, 200_002].map(client.currentId), [100_050, 200_050, 200_002]);
  assert.deepEqual(court.asked, []);
});

test("many notes, followed in order after each message, do not each cost a request", async () => {
  const court = new Court();
  let notes = range(1, 41).map((stroke) => stroke * 100_000 + 1);
  court.client.addEventListener("message", () => {
    notes = notes.map(court.client.currentId);
  });
  court.tell({ type: "hello", margin: ["1"], patches: 0, moved: [[9_000_005, 9_000_007]], moved_from: 9_000_005 });
  let requests = 0;
  for (; court.asked.length; requests++) {
    court.tell({ ...court.asked.shift(), start: 0, moved: [[100_001, 100_050]] });
    await new Promise(setImmediate);
  }
  assert.equal(notes[0], 100_050);
  assert.equal(requests, 2);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { AlertWatcher, patternOf } from "../../cantosteno/web/notes/alert-watcher.js";

const WIDTH = 4;
const settled = () => new Promise(setImmediate);

// A hearing whose lines have four tokens each, and a page that holds its last five lines.
class Hearing {
  tokens = [];
  stored = new Map();

  static async watching(...words) {
    const hearing = new Hearing().open();
    await hearing.write("刀好好好好好好好好好好好");
    for (const word of words) await hearing.watcher.add(word);
    return hearing;
  }

  open() {
    this.client = Object.assign(new EventTarget(), {
      lines: [],
      phase: "joined",
      isConnected: true,
      isAtLiveEnd: true,
      currentId: (id) => id,
      knowsMoveOf: () => true,
    });
    const notebook = { read: (part) => this.stored.get(part), write: (part, value) => this.stored.set(part, value) };
    const server = { variants: async () => ["證证"], lines: async (query) => this.near(query) };
    this.watcher = new AlertWatcher(notebook, this.client, server, async () => {});
    this.alerts = 0;
    this.watcher.addEventListener("alert", () => this.alerts++);
    return this;
  }

  near({ at = Infinity, before, after }) {
    const starts = this.tokens.filter((_, index) => index % WIDTH === 0);
    const lines = starts.map(({ id }) => ({ id, tokens: this.tokens.slice(id - 1, id - 1 + WIDTH) }));
    const index = Math.max(
      0,
      lines.findLastIndex(({ id }) => id <= at),
    );
    return { lines: lines.slice(Math.max(0, index - before), index + after), end: lines[index + after]?.id ?? null };
  }

  add(text, marks) {
    for (const each of text) this.tokens.push({ id: this.tokens.length + 1, text: each, ...marks });
  }

  write(text, marks) {
    this.add(text, marks);
    return this.send("patch");
  }

  send(type, more) {
    this.client.lines = this.client.isAtLiveEnd ? this.near({ before: 4, after: 1 }).lines : [];
    this.client.dispatchEvent(Object.assign(new Event("message"), { message: { type, ...more } }));
    return settled();
  }

  get hits() {
    return this.watcher.hits.map(({ first }) => first).sort((a, b) => a - b);
  }
}

test("a word raises one alert, once it has settled, in any form and across lines", async () => {
  const hearing = await Hearing.watching("刀", "证物");
  await hearing.write("好好好證物", { provisional: true });
  assert.equal(hearing.alerts, 0);
  for (const token of hearing.tokens) token.provisional = false;
  await hearing.send("patch");
  await hearing.write("好");
  assert.deepEqual([hearing.hits, hearing.alerts], [[16], 1]);
});

test("what was missed while away is raised, and nothing is raised twice", async () => {
  const hearing = await Hearing.watching("刀");
  await hearing.write("刀");
  hearing.add(`刀${"好".repeat(2000)}刀${"好".repeat(40)}`);
  await hearing.send("hello");
  assert.deepEqual(hearing.hits, [13, 14, 2015]);
  await hearing.open().send("hello");
  assert.equal(hearing.alerts, 0);
});

test("a reader who is looking back is told, and so is one whose word comes by a correction", async () => {
  const hearing = await Hearing.watching("刀");
  hearing.client.isAtLiveEnd = false;
  await hearing.write(`到刀${"好".repeat(40)}`);
  hearing.tokens[12].text = "刀";
  await hearing.send("patch", { stretches: [hearing.near({ at: 13, before: 0, after: 1 })] });
  assert.deepEqual(hearing.hits, [13, 14]);
});

test("no word is made of pieces on two sides of a seal or a paragraph, or of a label", async () => {
  const hearing = await Hearing.watching("證物");
  hearing.add("證");
  hearing.add([""], { kind: "withheld" });
  hearing.add("物證");
  await hearing.write("物", { speaker: "證物" });
  assert.equal(hearing.alerts, 0);
});

test("an answer that a seal overtakes raises nothing", async () => {
  const hearing = await Hearing.watching("刀");
  hearing.client.isAtLiveEnd = false;
  const { near } = hearing;
  hearing.near = (query) => {
    hearing.near = near;
    const answer = hearing.near(query);
    hearing.tokens[12] = { id: 13, text: "", kind: "withheld" };
    hearing.send("hello");
    return answer;
  };
  await hearing.write("刀");
  assert.deepEqual([hearing.tokens[12].kind, hearing.alerts], ["withheld", 0]);
});

test("English words and numbers are whole, and signs are only themselves", () => {
  const found = (word, text) => text.match(patternOf(word, new Map()));
  assert.deepEqual(found("car", "card Car scar 架car"), ["Car", "car"]);
  assert.deepEqual(found("P 1", "P12 P1。"), ["P1"]);
  assert.deepEqual(found("(a.]𨋢", "(ab]𨋢 (a.]𨋢"), ["(a.]𨋢"]);
});

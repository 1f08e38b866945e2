import assert from "node:assert/strict";
import { test } from "node:test";
import { Notebook } from "../../cantosteno/web/notes/notebook.js";
import { fileOf, merge, readFile } from "../../cantosteno/web/notes/notes-file.js";
import { Passages, wordsOf } from "../../cantosteno/web/notes/passages.js";

const NOTE = { first: 20, last: 30, size: 2, text: "ask", cited: "1:1" };
const COUNSEL = { id: "a", role: "counsel" };

function storageWith(entries = {}) {
  const items = new Map(Object.entries(entries));
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

test("notes are for a hearing and a role, whatever the link", () => {
  const storage = storageWith();
  new Notebook(storage, "trial", COUNSEL).put(NOTE);
  assert.deepEqual(new Notebook(storage, "trial", { ...COUNSEL, id: "b" }).all, [NOTE]);
  assert.deepEqual(new Notebook(storage, "trial", { id: "c", role: "public" }).all, []);
  assert.deepEqual(new Notebook(storage, "appeal", COUNSEL).all, []);
});

test("an earlier version's notes are taken over once", () => {
  const storage = storageWith({ "notes trial a": '[[20, "old"]]' });
  const notebook = new Notebook(storage, "trial", COUNSEL);
  assert.deepEqual(notebook.all, [{ first: 20, last: 20, size: 1, text: "old", cited: "" }]);
  notebook.remove(notebook.all[0]);
  assert.deepEqual(new Notebook(storage, "trial", COUNSEL).all, []);
});

test("a note never takes its neighbours' words", () => {
  function among(...ids) {
    const { tokens, fate } = wordsOf(NOTE, [{ tokens: ids.map((id) => ({ id, text: "好" })) }]);
    return [fate, ...tokens.map(({ id }) => id)];
  }
  assert.deepEqual(among(10, 20, 30, 40), ["whole", 20, 30]);
  assert.deepEqual(among(10, 30, 40), ["partly gone", 30]);
  assert.deepEqual(among(10, 40), ["gone"]);
});

test("words that are sealed or anonymised have not gone", () => {
  for (const mask of [{ kind: "withheld" }, { text: "X", anonymised: true }]) {
    const { tokens, fate } = wordsOf(NOTE, [{ tokens: [{ id: 10, ...mask }] }]);
    assert.deepEqual([fate, tokens], ["whole", [{ id: 10, ...mask }]]);
  }
});

function notebookOf(author, notes = []) {
  const notebook = new Notebook(storageWith(), "trial", COUNSEL);
  notebook.author = author;
  for (const note of notes) notebook.put({ ...NOTE, ...note, issues: note.issues?.map((n) => notebook.issue(n).name) });
  return notebook;
}

const send = (from, to) => merge(to, readFile(fileOf(from, "trial", ""), "trial"));
const contentOf = ({ all }) =>
  new Set(
    all.flatMap(({ first, text, merged = [], issues = [] }) =>
      ["mark", text, ...merged.map((each) => each.text), ...issues].filter(Boolean).map((each) => `${first} ${each}`),
    ),
  );

test("a merge keeps both people's words, says whose they are, and joins issues by name", () => {
  const ours = notebookOf("A", [{ text: "agree", issues: ["Alibi"] }]);
  const theirs = notebookOf("B", [{ text: "disagree", issues: ["身分", "ａｌｉｂｉ"] }]);
  assert.equal(send(theirs, ours), 1);
  const merged = [{ by: "B", text: "disagree" }];
  assert.deepEqual(ours.all, [{ ...NOTE, text: "agree", issues: ["Alibi", "身分"], merged }]);
  assert.equal(new Set(ours.issues.map(({ colour }) => colour)).size, 2);
});

test("however three people write and swap files, nothing is lost and a second merge changes nothing", () => {
  let seed = 1;
  function pick(choices) {
    seed = (seed * 48271) % 2147483647;
    return choices[seed % choices.length];
  }
  const people = ["A", "B", "B"].map((name) => notebookOf(name));
  for (let step = 0; step < 400; step++) {
    const [one, other, first] = [pick(people), pick(people), pick([10, 20, 25])];
    const issues = [one.issue(pick(["x", "y", "z"])).name];
    one.put({ ...NOTE, ...one.on({ first, last: 30 }), first, text: pick(["", "same", `new ${step}`]), issues });
    const both = new Set([...contentOf(one), ...contentOf(other)]);
    send(one, other);
    assert.deepEqual(contentOf(other), both);
    const once = JSON.stringify([other.all, other.issues]);
    assert.equal(send(one, other) + send(other, other), 0);
    assert.equal(JSON.stringify([other.all, other.issues]), once);
  }
});

test("a reader's own file brings their notes back in a new browser", () => {
  const [old, fresh] = [notebookOf("A", [{ issues: ["x"] }]), notebookOf("A")];
  send(old, fresh);
  assert.deepEqual([fresh.all, fresh.issues], [old.all, old.issues]);
});

test("a wrong or damaged file is refused whole", () => {
  const good = fileOf(notebookOf("A", [{}]), "trial", "");
  const damaged = [good.slice(0, -9), "null", "[]", good.replace("20", '"20"'), good.replace('"ask"', "null")];
  for (const content of damaged) assert.throws(() => readFile(content, "trial"), /not-notes/);
  assert.throws(() => readFile(good, "appeal"), /other-hearing/);
  assert.throws(() => readFile(good.replace('"version": 1', '"version": 2'), "trial"), /newer/);
});

test("renaming, joining and deleting an issue keep its notes", () => {
  const notebook = notebookOf("A", [{ issues: ["x", "y"] }]);
  notebook.changeIssue("x", { name: "z", colour: "" });
  assert.deepEqual(notebook.all[0].issues, ["z", "y"]);
  notebook.changeIssue("z", { name: "Y", colour: "" });
  assert.deepEqual([notebook.all[0].issues, notebook.issues.length], [["y"], 1]);
  notebook.removeIssue("y");
  assert.deepEqual(notebook.all, [{ ...NOTE, issues: [] }]);
});

test("words that were fetched, or were on their way, do not outlast a seal", async () => {
  const client = Object.assign(new EventTarget(), {
    currentId: (id) => id,
    findMoves() {},
    lines: [],
    isConnected: true,
  });
  let [token, fetches] = [{ id: 20, text: "刀" }, 0];
  const passages = new Passages(client, async () => ({ lines: [{ tokens: [token] }], end: null, n: fetches++ }));
  await passages.wordsOf(NOTE);
  const asked = passages.wordsOf(NOTE);
  assert.equal(fetches, 1);
  token = { id: 20, text: "", kind: "withheld" };
  client.dispatchEvent(Object.assign(new Event("message"), { message: { type: "hello" } }));
  assert.deepEqual((await asked).tokens, [token]);
});

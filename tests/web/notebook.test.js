import assert from "node:assert/strict";
import { test } from "node:test";
import { Notebook, wordsOf } from "../../cantosteno/web/reader/notebook.js";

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

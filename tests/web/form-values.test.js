import assert from "node:assert/strict";
import { test } from "node:test";
import { FormValues } from "../../cantosteno/web/shared/form-values.js";

function showing(stored) {
  const values = new FormValues();
  assert.deepEqual(values.follow(stored, {}).untouched, stored);
  return values;
}

test("only what the person changed is a change, and the rest follows the server", () => {
  const values = showing({ on: true, delay: "0" });
  assert.deepEqual(values.changes({ on: true, delay: "30" }), { delay: "30" });
  const outcome = values.follow({ on: false, delay: "0" }, { on: true, delay: "30" });
  assert.deepEqual(outcome, { untouched: { on: false }, overtaken: {} });
});

test("what is typed stays when someone else changes the same field, and they are told apart", () => {
  const values = showing({ title: "A" });
  assert.deepEqual(values.follow({ title: "B" }, { title: "C" }), { untouched: {}, overtaken: { title: "B" } });
  assert.deepEqual(values.changes({ title: "C" }), { title: "C" });
});

test("a field that has been saved takes the server's tidied value", () => {
  const values = showing({ names: "" });
  values.saved({ names: "甲, 乙" });
  assert.deepEqual(values.follow({ names: "甲、乙" }, { names: "甲, 乙" }).untouched, { names: "甲、乙" });
});

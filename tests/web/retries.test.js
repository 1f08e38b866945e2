import assert from "node:assert/strict";
import { test } from "node:test";
import { Retries } from "../../cantosteno/web/shared/retries.js";

test("an edit sent again after a lost reply is the same request, whatever has been seen since", () => {
  const retries = new Retries();
  const first = retries.begin("POST", "edits", { text: "微雨", seen: 4 }, 0);
  retries.answered(retries.begin("POST", "suggestions", {}, 1));
  const again = retries.begin("POST", "edits", { text: "微雨", seen: 5 }, 3600_000);
  assert.deepEqual([again.key, again.body], [first.key, { text: "微雨", seen: 4 }]);
});

test("a different change, or one that was answered, gets a new key", () => {
  const retries = new Retries();
  const first = retries.begin("POST", "edits", { text: "a" }, 0);
  assert.notEqual(retries.begin("POST", "edits", { text: "b" }, 0).key, first.key);
  retries.answered(first);
  assert.notEqual(retries.begin("POST", "edits", { text: "a" }, 0).key, first.key);
});

test("a setting is retried only soon, and only if nothing else was changed between", () => {
  const retries = new Retries();
  const keyFor = (state, time) => retries.begin("PUT", "state", { state }, time).key;
  const first = keyFor("recess", 0);
  assert.equal(keyFor("recess", 5000), first);
  const later = keyFor("recess", 600_000);
  assert.notEqual(later, first);
  keyFor("sitting", 600_001);
  assert.notEqual(keyFor("recess", 600_002), later);
});

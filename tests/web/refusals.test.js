import assert from "node:assert/strict";
import { test } from "node:test";
import { REFUSALS, wordRefusal } from "../../cantosteno/web/shared/refusals.js";

const chinese = (words) => words;

test("a refusal is worded from its code and its facts", () => {
  const refusal = { code: "edit-too-long", facts: { most: 2000 }, detail: "an edit can cover" };
  assert.equal(wordRefusal(refusal, 400, chinese), "每次最多修改 2,000 個字。");
});

test("a proxy's answer, or a code from a newer server, is worded from its status", () => {
  assert.equal(wordRefusal({}, 502, chinese), REFUSALS.unavailable[0]);
  assert.equal(wordRefusal({ code: "new", detail: "why" }, 400, chinese), `${REFUSALS.refused[0]} (why)`);
});

test("both languages give the same facts", () => {
  const factsIn = (words) => words.match(/\{\w+\}/g)?.sort();
  for (const [code, [zh, en]] of Object.entries(REFUSALS)) {
    assert.match(zh, /\p{Script=Han}/u, code);
    assert.deepEqual(factsIn(zh), factsIn(en), code);
  }
});

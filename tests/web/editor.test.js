import assert from "node:assert/strict";
import { test } from "node:test";
import { chordOf, isDeadKey, isForInputMethod } from "../../cantosteno/web/editor/keys.js";
import { Ticks } from "../../cantosteno/web/editor/ticks.js";
import { amendable, amendment, breaksIn, labelFrom, paragraphsFrom } from "../../cantosteno/web/editor/typed-text.js";

const LABELS = ["問", "答"];

test("a Mac's keys have the same names as a PC's", () => {
  assert.equal(chordOf({ code: "KeyZ", metaKey: true }), "Ctrl+Z");
  assert.equal(chordOf({ code: "Backspace" }), "Delete");
  assert.equal(chordOf({ code: "NumpadEnter", altKey: true }), "Alt+Enter");
  assert.equal(isDeadKey({ key: "Dead", altKey: true }), true);
  assert.equal(isDeadKey({ key: "Dead", altKey: false }), false);
});

test("an input method's key is known even after its composition has ended", () => {
  assert.equal(isForInputMethod({ key: "Enter", keyCode: 229, isComposing: false }), true);
  assert.equal(isForInputMethod({ key: "Enter", keyCode: 13, isComposing: false }), false);
});

test("a number picks a speaker and is never a label", () => {
  const typed = ["2", " ２ ", "99", "0", "PW1", "官："];
  assert.deepEqual(
    typed.map((each) => labelFrom(each, LABELS)),
    ["答", "答", undefined, undefined, "PW1", "官"],
  );
});

test("each line is a paragraph, with its speaker before the first colon", () => {
  assert.deepEqual(paragraphsFrom("１：幾點？\r\n\n官: 3:15。\n繼續\n：佢話：好\n9：咩", LABELS), [
    { speaker: "問", text: "幾點？" },
    { speaker: "官", text: "3:15。" },
    { speaker: "", text: "繼續" },
    { speaker: "", text: "佢話：好" },
    { speaker: undefined, text: "咩" },
  ]);
});

test("an amendment keeps each paragraph's words apart", () => {
  const tokens = [{ text: "好", speaker: "問" }, { text: "", speaker: "答" }, { text: "係" }];
  assert.equal(amendable(tokens), "好¶係");
  assert.deepEqual(amendment("好¶唔係", breaksIn(tokens)), { text: "好", later_paragraphs: ["唔係"] });
  assert.deepEqual(amendment("全新", 1), { text: "全新" });
  assert.deepEqual(amendment("¶ 12", 0), { text: "¶ 12" });
  assert.equal(amendment("好¶¶係", 1), undefined);
});

test("a person's ticks outlast a new preview", () => {
  const ticks = new Ticks();
  ticks.places = [{ first: 1 }, { first: 2 }, { first: 3, ordinary: true }];
  assert.deepEqual(ticks.ids, [1, 2]);
  ticks.set([{ first: 1 }], false);
  ticks.set([{ first: 3 }], true);
  ticks.places = [{ first: 1 }, { first: 3, ordinary: true }, { first: 4 }, { first: 5, chosen: true }];
  assert.deepEqual(ticks.ids, [3, 4]);
});

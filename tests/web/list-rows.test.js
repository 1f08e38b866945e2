import assert from "node:assert/strict";
import { test } from "node:test";
import { cellsOf, daysIn, pastedCells, textOf, writtenDays } from "../../cantosteno/web/admin/list-rows.js";

test("days are read as people type them, and written back in runs", () => {
  for (const typed of ["1-3, 5", "５、１至３", "第1–3天，第5天", "3 2 1 5 5"]) {
    assert.equal(writtenDays(daysIn(typed)), "1-3, 5");
  }
  assert.deepEqual(daysIn(" "), []);
  for (const typed of ["0", "3-1", "1-", "one", "1-99999999"]) assert.equal(daysIn(typed), null);
});

test("a pasted cell with a line break is one cell, and other quotation marks stay", () => {
  assert.deepEqual(pastedCells('P1\t"A ""B""\r\nC"\r\nP2\t"D"\r\n'), [
    ["P1", 'A "B" C'],
    ["P2", '"D"'],
  ]);
});

test("rows keep their empty cells and lose their empty lines", () => {
  assert.deepEqual(cellsOf("\t甲 \r\n\t\r\nP2\t\r\n"), [
    ["", "甲"],
    ["P2", ""],
  ]);
  assert.equal(textOf(cellsOf("\t甲\n\nP2\t")), "\t甲\nP2\t");
});

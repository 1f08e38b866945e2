import assert from "node:assert/strict";
import { test } from "node:test";
import { HITS_PER_PAGE, SearchResults } from "../../cantosteno/web/reader/search-results.js";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function searchOf(ids) {
  const results = new SearchResults((skipped = Math.max(0, ids.length - HITS_PER_PAGE)) => ({
    count: ids.length,
    skipped,
    hits: ids.slice(skipped, skipped + HITS_PER_PAGE).map((first) => ({ first })),
  }));
  await results.refresh();
  return results;
}

async function walk(results, steps, isLater) {
  const visited = [];
  for (const _ of upTo(steps)) visited.push((await results.step(isLater))?.first);
  return visited;
}

test("stepping visits every hit once before it wraps, in either direction", async () => {
  assert.deepEqual(await walk(await searchOf(upTo(143)), 144, false), [...upTo(143).reverse(), 143]);
  const results = await searchOf(upTo(143));
  await results.step(false);
  assert.deepEqual(await walk(results, 144, true), [...upTo(143), 1]);
});

test("the reader keeps their place while hits arrive", async () => {
  const ids = upTo(60);
  const results = await searchOf(ids);
  await walk(results, 50, false);
  ids.push(61, 62);
  await results.refresh();
  assert.deepEqual([results.position, await walk(results, 1, false)], [52, [10]]);
});

test("a page that a seal has taken away gives way to the latest hits", async () => {
  const ids = upTo(143);
  const results = await searchOf(ids);
  await results.step(false);
  ids.length = 20;
  await results.refresh();
  assert.deepEqual(await walk(results, 1, false), [20]);
});

test("with no hits there is nowhere to step", async () => {
  assert.deepEqual(await walk(await searchOf([]), 1, false), [undefined]);
});

// @ts-check
// Search, and the table of contents. The server answers both from this role's own view.

import { makeWay, place, questions } from "../shared/panel.js";
import { attempt, button, fill, form, h, input, say, t } from "../shared/ui.js";
import { citation } from "../shared/words.js";
import { HITS_PER_PAGE, SearchResults } from "./search-results.js";

const TYPING_PAUSE_MS = 150;
const COMPOSING = 229; // Safari gives an input method's Enter this code, after the composition has ended.

export const quoted = ({ before, text, after }) => [before, h("mark", text), after];

export function searchTool({ api, transcript }) {
  const box = input("q", { type: "search", autofocus: true, maxLength: 100, ariaLabel: t("搜尋", "Search") });
  const [summary, list] = [h("p.quiet", { role: "status" }), h("ol.places")];
  const answers = questions(summary, list);
  const results = new SearchResults(fetchPage, transcript.currentId);
  let query = "";
  let typingTimer;
  let turn = Promise.resolve();

  async function fetchPage(skip) {
    const isWanted = answers.begin();
    const page = query && (await api.get("search", { q: query, skip, count: HITS_PER_PAGE }));
    return isWanted() && page;
  }

  // One thing is asked at a time, so that arriving text cannot swallow a press of Enter.
  function inTurn(action) {
    turn = turn.then(() => attempt(action));
    return turn;
  }

  function draw() {
    const { count, skipped, hits } = results.page;
    const { position } = results;
    const found = t(`${count} 處，由新至舊`, `${count} found, the latest first`);
    say(summary, found + (position ? t(`，第 ${position} 處`, `; at number ${position}`) : ""));
    if (answers.isNew(results.page)) {
      const more = (label, skip) =>
        h(
          "li",
          button(label, () => inTurn(() => drawAfter(results.turnTo(skip)))),
        );
      fill(
        list,
        skipped + hits.length < count && more(t("較新", "Later"), skipped + hits.length),
        hits.map((hit) => place(citation(hit, transcript.margin), quoted(hit), () => goTo(hit))).reverse(),
        skipped > 0 && more(t("較早", "Earlier"), Math.max(0, skipped - HITS_PER_PAGE)),
      );
    }
    for (const [index, row] of list.querySelectorAll(".place").entries()) {
      row.ariaCurrent = results.isChosen(hits.at(-1 - index));
    }
  }

  async function drawAfter(loading) {
    if (await loading) draw();
  }

  async function goTo(hit) {
    const { first, last } = hit;
    results.choose(hit);
    draw();
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    makeWay();
    transcript.highlight("found", first, last);
    await transcript.reveal(first);
    transcript.dispatchEvent(new CustomEvent("found", { detail: { first, last } }));
  }

  function search() {
    clearTimeout(typingTimer);
    if (query === box.value.trim()) return;
    query = box.value.trim();
    forget();
    results.reset();
    transcript.highlight("found", 0);
    refresh();
  }

  async function step(isLater) {
    const hit = await results.step(isLater);
    if (hit) await goTo(hit);
  }

  const refresh = () => inTurn(() => drawAfter(results.refresh()));

  function forget() {
    answers.forget();
    results.forget();
    turn = Promise.resolve(); // An answer that is no longer wanted may never come.
  }

  box.oninput = ({ isComposing }) => {
    clearTimeout(typingTimer);
    if (!isComposing) typingTimer = setTimeout(search, TYPING_PAUSE_MS);
  };
  box.addEventListener("compositionend", () => box.oninput({}));
  box.onkeydown = ({ key, keyCode, shiftKey, isComposing }) => {
    if (key !== "Enter" || isComposing || keyCode === COMPOSING) return;
    search();
    inTurn(() => step(shiftKey));
  };
  return { title: t("搜尋", "Search"), node: h("div", box, summary, list), refresh, update: refresh, forget };
}

export function contentsTool({ api, transcript }) {
  const list = h("ol.places");
  const pageBox = input("page", { type: "number", min: 1, required: true, ariaLabel: t("頁碼", "Page") });
  const toPage = form(
    ({ page }) => transcript.goToPage(Number(page)).then(makeWay),
    t("前往該頁", "Go to page"),
    pageBox,
  );
  toPage.className = "inline";
  const { begin, isNew, forget } = questions(list);

  async function refresh() {
    const isWanted = begin();
    const marks = await api.get("contents");
    if (!(isWanted() && isNew(marks))) return;
    const rows = marks.map((mark) => {
      const go = () => transcript.reveal(mark.id).then(makeWay);
      return place(citation(mark, transcript.margin), h(`span.${mark.style}`, mark.text), go);
    });
    fill(list, rows);
  }

  return { title: t("目錄", "Contents"), node: h("div", toPage, list), refresh, update: refresh, forget };
}

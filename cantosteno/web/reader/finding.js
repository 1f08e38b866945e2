// Search, and the table of contents. The server answers both from this role's own view.

import { makeWay, place, questions } from "../shared/panel.js";
import { attempt, button, fill, form, h, input, t } from "../shared/ui.js";
import { citation } from "../shared/words.js";

const HITS = 50;
const TYPING_PAUSE_MS = 150;

export const quoted = ({ before, text, after }) => [before, h("mark", text), after];

export function searchTool({ api, transcript }) {
  const box = input("q", { type: "search", autofocus: true, maxLength: 100, ariaLabel: t("搜尋", "Search") });
  const [summary, list] = [h("p.quiet", { role: "status" }), h("ol.places")];
  const { begin, forget } = questions(summary, list);
  let [current, timer] = [-1, undefined];

  async function search(skip) {
    const isWanted = begin();
    const found = box.value.trim() && (await api.get("search", { q: box.value, skip, count: HITS }));
    if (!isWanted()) return;
    if (!found) return forget();
    const { count, skipped, hits } = found;
    const more = (label, from) => h("li", button(label, () => search(from)));
    const rows = hits.map((hit) => place(citation(hit, transcript.margin), quoted(hit), () => choose(hit)));
    current = -1;
    summary.textContent = t(`${count} 處，由新至舊`, `${count} found, the latest first`);
    fill(list, skipped + HITS < count && more(t("較新", "Later"), skipped + HITS), rows.reverse());
    if (skipped) list.append(more(t("較早", "Earlier"), Math.max(0, skipped - HITS)));
  }

  function choose({ first, last }) {
    transcript.highlight("found", first, last);
    transcript.reveal(first);
    makeWay();
  }

  box.oninput = ({ isComposing }) => {
    clearTimeout(timer);
    if (!isComposing) timer = setTimeout(() => attempt(search), TYPING_PAUSE_MS);
  };
  box.addEventListener("compositionend", () => box.oninput({}));
  box.onkeydown = ({ key, shiftKey, isComposing }) => {
    const places = list.querySelectorAll(".place");
    if (key !== "Enter" || isComposing || !places.length) return;
    current = (current + (shiftKey ? places.length - 1 : 1)) % places.length;
    places.forEach((each, index) => (each.ariaCurrent = index === current));
    places[current].scrollIntoView({ block: "nearest" });
    places[current].click();
  };
  return { title: t("搜尋", "Search"), node: h("div", box, summary, list), refresh: () => search(), forget };
}

export function contentsTool({ api, transcript }) {
  const list = h("ol.places");
  const pageBox = input("page", { type: "number", min: 1, required: true, ariaLabel: t("頁碼", "Page") });
  const toPage = form(({ page }) => transcript.goToPage(Number(page)).then(makeWay), t("前往該頁", "Go to page"), pageBox);
  toPage.className = "inline";
  const { begin, forget } = questions(list);

  async function refresh() {
    const isWanted = begin();
    const rows = (await api.get("contents")).map((mark) => {
      const go = () => transcript.reveal(mark.id).then(makeWay);
      return place(citation(mark, transcript.margin), h(`span.${mark.style}`, mark.text), go);
    });
    if (isWanted()) fill(list, rows);
  }

  return { title: t("目錄", "Contents"), node: h("div", toPage, list), refresh, forget };
}

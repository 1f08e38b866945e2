// A reader's own marks and notes. They never leave this browser, and they hold no testimony:
// each keeps a token's id, and its words are fetched afresh.

import { makeWay, place, questions } from "../shared/panel.js";
import { ask, button, byId, field, fill, h, saveFile, t, toast } from "../shared/ui.js";
import { citation, wording } from "../shared/words.js";

export function notesTool({ api, transcript, hearing, link }) {
  const key = `notes ${hearing} ${link.id}`;
  const stored = () => new Map(JSON.parse(localStorage.getItem(key)) ?? []);
  const list = h("ol.places");
  const { begin, forget } = questions(list);
  let notes = stored();

  function set(id, text) {
    notes = stored(); // Another tab may have added some.
    if (text === undefined) notes.delete(id);
    else notes.set(id, text);
    localStorage.setItem(key, JSON.stringify([...notes].sort(([a], [b]) => a - b)));
    drawMarks();
    if (list.isConnected) return refresh();
  }

  function drawMarks() {
    for (const node of byId("transcript").querySelectorAll(".marked")) node.classList.remove("marked");
    for (const id of notes.keys()) transcript.nodeOf(id)?.classList.add("marked");
  }

  // The live line, or else the one that is selected or at the top.
  function lineInHand() {
    const selected = getSelection().anchorNode?.parentElement?.closest(".line");
    if (selected && !getSelection().isCollapsed) return Number(selected.dataset.id);
    return (transcript.following ? transcript.lines.at(-1) : transcript.topLine)?.id;
  }

  const markOn = (lineId) => [...notes.keys()].find((id) => transcript.lineOf(id)?.id === lineId);

  function mark(lineId = lineInHand()) {
    if (!lineId) return;
    const id = markOn(lineId);
    if (notes.get(id)) return annotate(id);
    set(id ?? lineId, id ? undefined : "");
    if (!id) toast(t("已標記 ", "Marked ") + citation(transcript.lineOf(lineId), transcript.margin));
  }

  function annotate(id = markOn(lineInHand()) ?? lineInHand()) {
    const box = h("textarea", { name: "note", rows: 4, value: notes.get(id) ?? "" });
    if (id) ask(t("私人筆記", "Private note"), ({ note }) => set(id, note), t("儲存", "Save"), field(t("筆記", "Note"), box));
  }

  function withLines() {
    return Promise.all(
      [...stored()].map(async ([id, note]) => {
        const line = transcript.lineOf(id) ?? (await api.get("lines", { at: id, before: 0, after: 1 })).lines[0];
        return { id, note, cited: line ? citation(line, transcript.margin) : "", words: wording(line?.tokens ?? []) };
      }),
    );
  }

  async function refresh() {
    const isWanted = begin();
    const rows = (await withLines()).map(({ id, note, cited, words }) => {
      const row = place(cited, [words, note && h("em", note)], () => transcript.reveal(id).then(makeWay));
      row.append(h("div.actions", button(t("筆記", "Note"), () => annotate(id)), button(t("刪除", "Delete"), () => set(id))));
      return row;
    });
    if (isWanted()) fill(list, rows);
  }

  async function save() {
    const rows = (await withLines()).map(({ note, cited, words }) => [cited, link.may_save ? words : "", note].join("\t"));
    saveFile(`${hearing}-notes.txt`, new Blob([[byId("draft").textContent, ...rows, ""].join("\n")]));
  }

  transcript.addEventListener("change", drawMarks);
  byId("transcript").addEventListener("click", ({ target }) => {
    if (target.matches(".cite")) mark(Number(target.parentNode.dataset.id));
  });
  const advice = t("按行號或 M 鍵標記，N 鍵寫筆記。只存於此瀏覽器。", "Tap a line's number or press M to mark it, or N for a note. They stay in this browser.");
  const node = h("div", h("p.quiet", advice), list, button(t("下載筆記", "Download notes"), save));
  return { title: t("筆記", "Notes"), node, refresh, forget, mark, annotate };
}

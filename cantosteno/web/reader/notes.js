// @ts-check
// The tool for a reader's own marks and notes, which never leave this browser.

import { makeWay, place, questions } from "../shared/panel.js";
import { ask, attempt, button, byId, field, fill, h, saveFile, t, toast } from "../shared/ui.js";
import { citation, wording } from "../shared/words.js";
import { isWritten, Notebook, tabbedRow, wordsOf } from "./notebook.js";

const MOST_FETCHED_LINES = 200;
const REMARKS = {
  whole: "",
  "partly gone": t("部分文字已不在謄本內", "Some of these words have gone"),
  gone: t("這些文字已不在謄本內", "These words have gone"),
  unknown: t("連線後才能顯示文字", "The words cannot be shown until the server answers"),
};
const ADVICE = t(
  "選取文字後按 M 鍵標記，或按 N 鍵寫筆記；亦可按行號標記整行。只存於此瀏覽器。",
  "Select words and press M to mark them, or N for a note. Tap a line's number to mark the line. Notes stay in this browser.",
);

export function notesTool({ api, transcript, hearing, link }, client) {
  const notebook = new Notebook(localStorage, hearing, link);
  const list = h("ol.places");
  const { begin, forget, isNew } = questions(list);
  let hit = null;

  const isLoaded = ({ first, last }) => transcript.lineOf(first) && transcript.lineOf(last);
  const spansOf = ({ first, last }) => transcript.spansBetween(first, last);
  const isInSight = (passage) => passage && spansOf(passage).some((span) => transcript.isInSight(span));

  function drawMarks() {
    for (const node of byId("transcript").querySelectorAll(".marked, .noted")) node.classList.remove("marked", "noted");
    for (const spans of notebook.all.map(spansOf)) {
      spans[0]?.closest(".line").classList.add("marked");
      for (const span of spans) span.classList.add("noted");
    }
  }

  function changed() {
    drawMarks();
    if (list.isConnected) attempt(refresh);
  }

  // The note that is on exactly these tokens, or else a new one.
  function noteOn(tokens) {
    const written = tokens.filter(isWritten);
    if (!written.length) return undefined;
    const passage = { first: written[0].id, last: written.at(-1).id };
    const cited = citation(transcript.lineOf(passage.first), transcript.margin);
    return notebook.on(passage) ?? { ...passage, size: written.length, text: "", cited };
  }

  function noteOnLine(line) {
    const startsHere = (note) => spansOf(note)[0]?.closest(".line") === transcript.nodeOf(line.id);
    return line && (notebook.all.find(startsHere) ?? noteOn(line.tokens));
  }

  // The selected words or the search hit if they are in sight, and else the live line or the top line.
  function noteInHand() {
    const selected = noteOn(selectedTokens(transcript));
    if (isInSight(selected)) return selected;
    if (transcript.following) return noteOnLine(transcript.lines.findLast(({ tokens }) => tokens.some(isWritten)));
    if (!isInSight(hit)) return noteOnLine(transcript.topLine);
    return noteOn(transcript.tokens.filter(({ id }) => id >= hit.first && id <= hit.last));
  }

  function mark(note = noteInHand()) {
    if (!note) return;
    if (note.text) return annotate(note);
    if (notebook.on(note)) return remove(note);
    notebook.put(note);
    changed();
    toast(t("已標記 ", "Marked ") + note.cited);
  }

  function annotate(note = noteInHand()) {
    if (!note) return;
    function save({ note: text }) {
      notebook.put({ ...note, text });
      changed();
    }
    const box = h("textarea", { name: "note", rows: 4, value: note.text });
    ask(t("私人筆記", "Private note"), save, t("儲存", "Save"), field(t("筆記", "Note"), box));
  }

  function remove(note) {
    notebook.remove(note);
    changed();
  }

  // Null if they are not loaded and the server does not answer.
  async function linesOf(note) {
    if (isLoaded(note)) return transcript.lines;
    if (!client.isConnected) return null;
    const query = { at: note.first, before: 0, after: Math.min(note.size + 1, MOST_FETCHED_LINES) };
    return (await api.get("lines", query).catch(() => null))?.lines;
  }

  async function describe(note) {
    const lines = await linesOf(note);
    const { tokens, line, fate } = lines ? wordsOf(note, lines) : { tokens: [], line: undefined, fate: "unknown" };
    const cited = line ? citation(line, transcript.margin) : note.cited;
    const stored = cited !== note.cited && notebook.on(note);
    if (stored) notebook.put({ ...stored, cited });
    return { note: { ...note, cited }, words: wording(tokens), remark: REMARKS[fate] };
  }

  function drawRow({ note, words, remark }) {
    const content = [words, remark && h("small.remark", remark), note.text && h("em", note.text)];
    const row = place(note.cited, content, () => transcript.reveal(note.first).then(makeWay));
    const actions = [button(t("筆記", "Note"), () => annotate(note)), button(t("刪除", "Delete"), () => remove(note))];
    row.append(h("div.actions", actions));
    return row;
  }

  async function refresh() {
    const isWanted = begin();
    const described = await Promise.all(notebook.all.map(describe));
    if (isWanted() && isNew(described)) fill(list, described.map(drawRow));
  }

  async function download() {
    const rows = (await Promise.all(notebook.all.map(describe))).map(({ note, words, remark }) =>
      tabbedRow([note.cited, (link.may_save ? words : "") + (remark && `[${remark}]`), note.text]),
    );
    saveFile(`${hearing}-notes.txt`, new Blob([[byId("draft").textContent, ...rows, ""].join("\n")]));
  }

  transcript.addEventListener("found", ({ detail }) => {
    hit = detail;
  });
  transcript.addEventListener("change", drawMarks);
  byId("transcript").addEventListener("click", (event) => {
    const line = /** @type {Element} */ (event.target).closest(".cite")?.parentElement;
    const note = line && noteOnLine(transcript.lineOf(Number(line.dataset.id)));
    if (note) mark(note);
  });

  const node = h("div", h("p.quiet", ADVICE), list, button(t("下載筆記", "Download notes"), download));
  return { title: t("筆記", "Notes"), node, refresh, update: refresh, forget, mark, annotate };
}

function selectedTokens(transcript) {
  const selection = getSelection();
  if (selection.isCollapsed) return [];
  const range = selection.getRangeAt(0);
  // A selection can touch a token's edge and hold none of its text.
  function holdsSomeOf(span) {
    if (!range.intersectsNode(span)) return false;
    const part = document.createRange();
    part.selectNodeContents(span);
    if (span.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (span.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    return part.toString() !== "";
  }
  const spans = transcript.spansBetween(0, Infinity).filter(holdsSomeOf);
  const ids = new Set(spans.map(({ dataset }) => Number(dataset.id)));
  return transcript.tokens.filter(({ id }) => ids.has(id));
}

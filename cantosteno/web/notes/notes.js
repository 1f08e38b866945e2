// @ts-check
// The tool for a reader's own marks, issues and notes, which are kept only in this browser.

import { makeWay, place, questions } from "../shared/panel.js";
import { agreed, attempt, button, byId, copy, fill, h, saveFile, t, toast } from "../shared/ui.js";
import { citation, wording } from "../shared/words.js";
import { issueMenu, issuesForm, numbered, tag } from "./issues.js";
import { askForNote, mergedText } from "./note-dialog.js";
import { isPlainMark, Notebook } from "./notebook.js";
import { textsOf } from "./notes-file.js";
import { isWritten, Passages } from "./passages.js";
import { fileForm, reportForm } from "./saving.js";
import { addSelectionBar, selectedTokens } from "./selection.js";

const ROWS_AT_ONCE = 50;
const NUMBER_KEYS = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const REMARKS = {
  whole: "",
  "partly gone": t("部分文字已不在謄本內", "Some of these words have gone"),
  gone: t("這些文字已不在謄本內", "These words have gone"),
  unknown: t("連線後才能顯示文字", "The words cannot be shown until the server answers"),
};
const ADVICE = t(
  "選取文字後按 M 鍵標記、N 鍵寫筆記、I 鍵選爭議點；亦可按行號標記整行。只存於此瀏覽器。",
  "Select words and press M to mark them, N for a note, or I for an issue. Tap a line's number to mark the line. Notes stay in this browser.",
);

// One row of a file whose columns are split by tabs.
const tabbedRow = (cells) => cells.map((cell) => cell.replace(/[\t\n\v\f\r\u0085\u2028\u2029]+/g, " ")).join("\t");

// Each paragraph on a line, with one sign for a sealed run however many lines it covers.
function quotation(tokens) {
  const isRepeat = (token, before) => token.kind === "withheld" && before?.kind === "withheld" && !("speaker" in token);
  const pieces = tokens.map((token, index) =>
    isRepeat(token, tokens[index - 1]) ? "" : ("speaker" in token ? "\n" : "") + wording([token]),
  );
  return pieces.join("").trim();
}

export function notesTool(session, client) {
  const { api, transcript, hearing, link } = session;
  const notebook = new Notebook(localStorage, hearing, link);
  const passages = new Passages(client, (query) => api.get("lines", query));
  const list = h("ol.places");
  const { begin, forget, isNew } = questions(list);
  const [menu, issues] = [issueMenu(notebook, () => showRows(ROWS_AT_ONCE)), issuesForm(notebook, changed)];
  let rowCount = ROWS_AT_ONCE;
  let hit = null;
  let caseNumber = "";
  let restarts = 0; // The feed restarts at each seal.

  const spansOf = ({ first, last }) => transcript.spansBetween(first, last);
  const isInSight = (passage) => passage && spansOf(passage).some((span) => transcript.isInSight(span));
  const citedRange = (lines) => [...new Set([lines[0], lines.at(-1)].map((at) => citation(at, transcript.margin)))];

  function chosen() {
    const only = menu.node.value;
    return { only, notes: notebook.all.filter((note) => !only || note.issues?.includes(only)) };
  }

  function drawMarks() {
    for (const node of byId("transcript").querySelectorAll(".marked, .noted")) {
      node.classList.remove("marked", "noted", "tagged");
      node.removeAttribute("data-issues");
    }
    const start = transcript.lines[0]?.id;
    for (const note of notebook.all.filter(({ first, last }) => last >= start && first < client.end)) {
      const [spans, tags] = [spansOf(note), numbered(notebook, note)];
      spans[0]?.closest(".line").classList.add("marked");
      for (const span of spans) span.classList.add("noted");
      if (!tags.length || !spans.length) continue;
      for (const span of spans) {
        span.classList.add("tagged");
        span.style.setProperty("--issue", tags[0].colour);
      }
      const numbers = [...(spans[0].dataset.issues?.split(" ") ?? []), ...tags.map(({ number }) => `${number}`)];
      spans[0].dataset.issues = [...new Set(numbers)].join(" ");
    }
  }

  function changed() {
    drawMarks();
    menu.draw();
    issues.draw();
    if (list.isConnected) attempt(refresh);
  }

  // The note that is on exactly these tokens, or else a new one.
  /** @returns {import("./notebook.js").Note | undefined} */
  function noteOn(tokens) {
    const written = tokens.filter(isWritten);
    if (!written.length) return undefined;
    const passage = { first: written[0].id, last: written.at(-1).id };
    const cited = citation(transcript.lineOf(passage.first), transcript.margin);
    return notebook.on(passage) ?? { ...passage, size: written.length, text: "", cited };
  }

  function noteOnLine(line) {
    const startsHere = (note) =>
      note.last >= line.id && spansOf(note)[0]?.closest(".line") === transcript.nodeOf(line.id);
    return line && (notebook.all.find(startsHere) ?? noteOn(line.tokens));
  }

  // The selected words or the search hit if they are in sight, and else the live line or the top line.
  function noteInHand(onLine = noteOnLine) {
    const selected = noteOn(selectedTokens(transcript));
    if (isInSight(selected)) return selected;
    if (transcript.following) return onLine(transcript.lines.findLast(({ tokens }) => tokens.some(isWritten)));
    if (!isInSight(hit)) return onLine(transcript.topLine);
    const { first, last } = notebook.current(hit);
    return noteOn(transcript.tokens.filter(({ id }) => id >= first && id <= last));
  }

  function mark(note = noteInHand()) {
    if (!note) return;
    if (!isPlainMark(note)) return annotate(note);
    if (notebook.on(note)) return remove(note);
    notebook.put(note);
    changed();
    toast(t("已標記 ", "Marked ") + note.cited);
  }

  function annotate(note = noteInHand(), isForIssues = false) {
    if (note) askForNote(notebook, notebook.on(note) ?? note, changed, isForIssues);
  }

  function toggleIssue(number) {
    const [note, name] = [noteInHand(), notebook.issues[number - 1]?.name];
    if (!note) return;
    if (!name)
      return toast(t(`沒有爭議點 ${number}。按 I 鍵新增。`, `There is no issue ${number}. Press I to add one.`));
    const others = (note.issues ?? []).filter((each) => each !== name);
    const isAdded = !note.issues?.includes(name);
    notebook.put({ ...note, issues: isAdded ? [...others, name] : others });
    changed();
    toast(`${note.cited} ${isAdded ? t("已歸入", "is under") : t("已移出", "is no longer under")} ${number} ${name}`);
  }

  async function remove(note) {
    const warning = h("p", t("其筆記內容會一併刪除。", "What is written on it will be deleted too."));
    const hasWords = textsOf(notebook.on(note) ?? note).length > 0;
    if (hasWords && !(await agreed(`${t("刪除", "Delete")} ${note.cited}`, t("刪除", "Delete"), warning))) return;
    notebook.remove(note);
    changed();
  }

  async function copyWithCitation(note = noteInHand((line) => line && noteOn(line.tokens))) {
    if (!note) return;
    const { tokens, lines, fate } = await passages.wordsOf(note);
    if (!tokens.length) throw new Error(REMARKS[fate]);
    const cited = citedRange(lines).filter(Boolean).join("–");
    const source = [caseNumber, cited, byId("draft").textContent].filter(Boolean).join(t("，", ", "));
    const words = quotation(tokens);
    await copy(t(`「${words}」（${source}）`, `“${words}” (${source})`));
  }

  async function describe(notes) {
    const found = await Promise.all(notes.map((note) => passages.wordsOf(note)));
    const described = found.map(({ tokens, lines, fate }, index) => {
      const note = { ...notes[index], cited: lines.length ? citedRange(lines)[0] : notes[index].cited };
      return { note, words: quotation(tokens), remark: REMARKS[fate], tags: numbered(notebook, note) };
    });
    for (const { note } of described.filter(({ note }, index) => note.cited !== notes[index].cited)) {
      if (notebook.on(note)) notebook.put({ ...notebook.on(note), cited: note.cited });
    }
    return described;
  }

  function drawRow({ note, words, remark, tags }) {
    const content = [
      h("span.quotation", words),
      remark && h("small.remark", remark),
      note.text && h("em", note.text),
      ...(note.merged ?? []).map(mergedText),
      tags.length > 0 && h("span.tags", tags.map(tag)),
    ];
    const row = place(note.cited, content, () => transcript.reveal(note.first).then(makeWay));
    const actions = [
      link.may_save && button(t("複製", "Copy"), () => copyWithCitation(note)),
      button(t("筆記", "Note"), () => annotate(note)),
      button(t("刪除", "Delete"), () => remove(note)),
    ];
    row.append(h("div.actions", actions));
    return row;
  }

  // Each row may cost a request, so a long list starts with only its latest part.
  async function refresh() {
    const [isWanted, { notes }] = [begin(), chosen()];
    const described = await describe(notes.slice(-rowCount));
    const left = notes.length - described.length;
    if (!isWanted() || !isNew([left, described])) return;
    const earlier = button(t(`較早的 ${left} 項`, `${left} earlier`), () => showRows(rowCount + ROWS_AT_ONCE));
    fill(list, left > 0 && h("li", earlier), described.map(drawRow));
  }

  function showRows(count) {
    rowCount = count;
    attempt(refresh);
  }

  async function download() {
    let described;
    let seen;
    do {
      seen = restarts;
      described = await describe(chosen().notes);
    } while (seen !== restarts);
    const rows = described.map(({ note, words, remark, tags }) => {
      const texts = textsOf(note, "").map(({ by, text }) => (by ? `${by}: ${text}` : text));
      const written = [...tags.map(({ name }) => `[${name}]`), ...texts].join(" ");
      return tabbedRow([note.cited, (link.may_save ? words : "") + (remark && `[${remark}]`), written]);
    });
    saveFile(`${hearing}-notes.txt`, new Blob([[byId("draft").textContent, ...rows, ""].join("\n")]));
  }

  session.feed.addEventListener("hello", ({ detail }) => {
    restarts++;
    notebook.follow(transcript.currentId);
    caseNumber = detail.case_number;
  });
  session.feed.addEventListener("moves", () => notebook.follow(transcript.currentId));
  transcript.addEventListener("found", ({ detail }) => {
    hit = detail;
  });
  transcript.addEventListener("change", drawMarks);
  addEventListener("storage", ({ key }) => /^(notes|issues) /.test(key) && changed());
  byId("transcript").addEventListener("click", (event) => {
    const line = /** @type {Element} */ (event.target).closest(".cite")?.parentElement;
    const note = line && noteOnLine(transcript.lineOf(Number(line.dataset.id)));
    if (note) attempt(() => mark(note));
  });

  const shortcuts = {
    m: () => mark(),
    n: () => annotate(),
    i: () => annotate(noteInHand(), true),
    ...(link.may_save && { q: () => copyWithCitation() }),
    ...Object.fromEntries(NUMBER_KEYS.map((number) => [number, () => toggleIssue(number)])),
  };
  addSelectionBar(
    transcript,
    button(t("標記", "Mark"), shortcuts.m, { key: "M" }),
    button(t("筆記", "Note"), shortcuts.n, { key: "N" }),
    button(t("爭議點", "Issue"), shortcuts.i, { key: "I" }),
    link.may_save && button(t("連頁碼行號複製", "Copy with citation"), shortcuts.q, { key: "Q" }),
  );
  changed();

  const part = (title, content) => h("details", h("summary", title), content);
  const node = h(
    "div.notes",
    h("p.quiet", ADVICE),
    part(t("爭議點", "Issues"), issues.node),
    link.may_save && part(t("爭議點報告", "Report by issue"), reportForm(api, notebook, chosen)),
    part(t("備份或與同事合併", "Back up, or merge with a colleague"), fileForm(session, notebook, changed)),
    menu.node,
    list,
    button(t("下載筆記", "Download notes"), download),
  );
  return { title: t("筆記", "Notes"), node, refresh, update: refresh, forget, shortcuts };
}

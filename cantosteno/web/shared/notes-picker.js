// @ts-check
// Chooses a file of notes, has the server read it, and narrows it to a run of its strokes.

import { attempt, clock, field, fill, h, input, say, t } from "./ui.js";

const FORMS = {
  notation: t("速記符號", "Steno notation"),
  "plover-log": t("Plover 記錄檔", "Plover log"),
  "paper-tape": t("紙帶", "Paper tape"),
  plover2cat: "plover2CAT",
  "tapey-tape": "Tapey Tape",
  rtf: "RTF/CRE",
};
const FOUND_BY = {
  strokes: t(
    "已按中斷前後的筆劃找出遺漏的部分。",
    "The missing part was found by the strokes on either side of the gap.",
  ),
  times: t(
    "已按時間找出遺漏的部分，請核對首尾。",
    "The missing part was found by its times. Check where it starts and ends.",
  ),
  "": t(
    "未能找出遺漏的部分，請自行選定首尾。",
    "The missing part could not be found. Choose where it starts and ends.",
  ),
};
const RECEIVED = t(
  "聆訊已有檔案開頭的筆劃，所以只選定其後的。",
  "The hearing has the file's first strokes already, so only those after them are chosen.",
);
const ONLY_STROKES = t(
  "只會讀取筆劃，不包括修改、輸入的文字、中斷標記及匿名令。",
  "Only its strokes are read, and not its edits, typed text, gaps or anonymity orders. ",
);
const SHOWN = 4; // strokes at each end

// `gap` is the id of the gap that the notes are for, if any. `onChange` follows every change.
export function notesPicker(api, gap, onChange) {
  const file = input("file", { type: "file", required: true, onchange: () => attempt(read) });
  const date = input("date", { type: "date", onchange: () => attempt(read) });
  const [from, to] = ["from", "to"].map((name) => input(name, { type: "number", min: 1, oninput: showEnds }));
  const [first, last] = [h("small.steno"), h("small.steno")];
  const dateField = field(t("筆劃的日期", "Date of the notes"), date);
  const range = h(
    "div.fields",
    end(t("由第幾個筆劃", "From stroke"), from, first),
    end(t("至第幾個筆劃", "To stroke"), to, last),
  );
  const summary = h("p", { role: "status", hidden: true });
  dateField.hidden = range.hidden = true;
  let notes;
  let asked = 0;

  async function read() {
    const mine = ++asked;
    notes = undefined;
    range.hidden = true;
    say(summary, file.files.length ? t("正在讀取…", "Reading…") : "");
    onChange();
    if (!file.files.length) return;
    try {
      const reply = await api.file("notes/reading", { gap, date: date.value }, file.files[0]);
      const answer = await reply.json();
      if (mine === asked) show(answer);
    } catch (error) {
      if (mine !== asked) return;
      if (error.code === "notes-undated") dateField.hidden = false;
      summary.className = "bad";
      say(summary, error.message);
    }
  }

  function show(answer) {
    notes = answer;
    const { form, strokes, times, undated, start, end, found_by } = answer;
    const count = strokes.length.toLocaleString("en");
    const timed = times ? t("附有時間", "with times") : t("沒有時間", "with no times");
    const nothing = start === end && t("檔案在這裏沒有其他筆劃。", "The file has no other strokes there.");
    const what = t(`${FORMS[form]}：${count} 個筆劃，${timed}。`, `${FORMS[form]}: ${count} strokes, ${timed}. `);
    summary.className = "";
    const found = gap ? FOUND_BY[found_by] : found_by && RECEIVED;
    say(summary, what + (form === "rtf" ? ONLY_STROKES : "") + (nothing || found));
    Object.assign(from, { max: strokes.length, value: start === end ? "" : start + 1 });
    Object.assign(to, { max: strokes.length, value: start === end ? "" : end });
    dateField.hidden = !undated;
    range.hidden = !strokes.length;
    showEnds();
  }

  function showEnds() {
    const [start, end] = [from.valueAsNumber - 1, to.valueAsNumber];
    const time = (index) => notes.times?.[index] && `${clock(notes.times[index])} `;
    fill(first, time(start), start < end && notes.steno.slice(start, Math.min(end, start + SHOWN)).join(" / "));
    fill(last, time(end - 1), start < end && notes.steno.slice(Math.max(start, end - SHOWN), end).join(" / "));
    onChange();
  }

  // `first` numbers the first of them within the file's `epoch`.
  function chosen() {
    if (!notes) throw new Error(summary.textContent || t("請先選擇檔案。", "Choose a file first."));
    const [start, end] = [from.valueAsNumber - 1, to.valueAsNumber];
    if (!(start < end)) throw new Error(t("沒有選定任何筆劃。", "No strokes are chosen."));
    const { strokes, times, epoch } = notes;
    return { strokes: strokes.slice(start, end), times: times?.slice(start, end), epoch, first: start + 1 };
  }

  const kinds = t(
    "RTF/CRE、plover2CAT、Tapey Tape、紙帶或 Plover 記錄檔",
    "RTF/CRE, plover2CAT, Tapey Tape, a paper tape or a Plover log",
  );
  return { chosen, node: h("div.stack", field(t("筆劃檔", "File of notes"), file, kinds), dateField, summary, range) };
}

const end = (label, control, strokes) => h("div", field(label, control), strokes);

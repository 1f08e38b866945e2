// @ts-check
// The forms that take notes out of the browser and bring them in: the report, and the notes file.

import { agreed, attempt, button, choice, field, form, h, input, saveFile, t, tick, toast } from "../shared/ui.js";
import { numbered } from "./issues.js";
import { LONGEST_NAME } from "./notebook.js";
import { fileOf, LARGEST_FILE_MB, merge, NotesFileError, readFile, textsOf } from "./notes-file.js";

const FAULTS = {
  "not-notes": t("這不是筆記檔案，或檔案已損壞。", "That is not a notes file, or it is damaged."),
  newer: t("此檔案來自較新的版本。", "A newer version made that file."),
  "other-hearing": t("這些筆記屬於另一聆訊。", "Those notes are on another hearing."),
  "too-big": t(`筆記檔案最大 ${LARGEST_FILE_MB} MB。`, `A notes file can be ${LARGEST_FILE_MB} MB at most.`),
};
const SENDING = t(
  "報告由法庭的伺服器製作，所以爭議點及筆記會傳送給它。伺服器不會保存或記錄。",
  "The court's server makes the report, so your issues and notes are sent to it. It keeps and logs none of them.",
);

// `chosen` gives the notes that are listed, and the name of the one issue that they are limited to.
export function reportForm(api, notebook, chosen) {
  async function save({ format, texts: hasTexts }) {
    const { notes: listed, only } = chosen();
    if (!listed.length) throw new Error(t("尚未標記任何文字。", "Nothing has been marked yet."));
    const isWanted = (name) => !only || name === only;
    const notes = listed.map((note) => {
      const { first, last, size, issues = [] } = note;
      const texts = hasTexts ? textsOf(note, note.merged?.length ? notebook.author : "") : [];
      return { first, last, size, issues: issues.filter(isWanted), texts };
    });
    const issues = numbered(notebook).filter(({ name }) => isWanted(name));
    const reply = await api.file("report", {}, { format, issues, notes });
    const [, name] = reply.headers.get("Content-Disposition").match(/filename\*=UTF-8''(.*)/);
    saveFile(decodeURIComponent(name), await reply.blob());
  }

  return form(
    save,
    t("製作報告", "Make the report"),
    field(t("格式", "Format"), choice("format", { docx: "Word", csv: t("CSV（試算表）", "CSV, for a spreadsheet") })),
    tick("texts", t("連同筆記內容", "With what I and colleagues wrote"), true),
    h("small", SENDING),
  );
}

export function fileForm({ hearing, feed, transcript }, notebook, changed) {
  let caseNumber = "";
  feed.addEventListener("hello", ({ detail }) => {
    caseNumber = detail.case_number || caseNumber;
  });
  const author = input("author", { maxLength: LONGEST_NAME, required: true, value: notebook.author });
  author.oninput = () => {
    notebook.author = author.value;
  };

  function save() {
    const name = `${hearing}-notes-${notebook.author.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
    saveFile(name, new Blob([fileOf(notebook, hearing, caseNumber)], { type: "application/json" }));
  }

  // Two servers can each have a hearing of the same name.
  async function isOfThisCase({ case_number: theirs }) {
    if (!theirs || !caseNumber || theirs === caseNumber) return true;
    const doubt = t(
      `檔案屬於 ${theirs}，本案卻是 ${caseNumber}。如非同一案件，筆記會落在不相干的文字上。`,
      `The file is from ${theirs}, and this is ${caseNumber}. If they are different cases, its notes will be on the wrong words.`,
    );
    return agreed(t("案件編號不同", "Another case number"), t("仍然合併", "Merge anyway"), h("p", doubt));
  }

  async function take(chosen) {
    try {
      if (chosen.size > LARGEST_FILE_MB * 2 ** 20) throw new NotesFileError("too-big");
      const file = readFile(await chosen.text(), hearing);
      if (!(await isOfThisCase(file))) return;
      await transcript.findMoves(file.notes.flatMap(({ first, last }) => [first, last]));
      const count = merge(notebook, file);
      changed();
      const added = t(`已合併，${count} 處有新內容。`, `Merged. Passages with something new: ${count}.`);
      toast(count ? added : t("檔案內沒有新筆記。", "The file has no new notes."));
    } catch (error) {
      const cause = error instanceof NotesFileError ? FAULTS[error.message] : error.message;
      throw new Error(`${t("未有合併：", "Nothing was merged. ")}${cause}`);
    }
  }

  const picker = h("input", { type: "file", accept: ".json", hidden: true });
  picker.onchange = async () => {
    if (picker.files.length) await attempt(() => take(picker.files[0]));
    picker.value = ""; // The same file can then be chosen again.
  };
  const node = form(
    save,
    t("存成檔案", "Write a file"),
    field(
      t("你的名字", "Your name"),
      author,
      t("同事會在你的筆記旁看到。", "Colleagues see it beside what you wrote."),
    ),
  );
  node.querySelector(".actions").append(
    button(t("合併檔案", "Merge a file"), () => picker.click()),
    picker,
  );
  return node;
}

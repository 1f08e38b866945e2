// @ts-check
// The dialogs that repair a transcript's structure: speakers, headings and missed paragraphs.

import { choice, field, fill, h, input, t, toast } from "../shared/ui.js";
import { textOf } from "../shared/words.js";
import { labelFrom, paragraphsFrom } from "./typed-text.js";

export const STYLES = {
  witness: t("證人", "Witness"),
  stage: t("階段（主問、盤問、覆問）", "Stage of examination"),
  exhibit: t("證物", "Exhibit"),
  excused: t("證人退席", "Witness excused"),
  note: t("附註", "Note"),
  speech: t("不再是標題", "No longer a heading"),
};
const BESIDE = { after: t("所選文字之後", "After the selection"), before: t("所選文字之前", "Before the selection") };
const NO_SUCH_NUMBER = t("沒有這個編號的講者。", "No speaker has that number.");
const MOST_LABELS = 30;

async function labelsOf(api) {
  const { settings, usual_speakers } = await api.get("");
  return [...new Set(Object.values({ ...usual_speakers, ...settings.speakers }))].slice(0, MOST_LABELS);
}

const numbered = (labels) =>
  h(
    "ol.numbered",
    labels.map((label) => h("li", label)),
  );
const labelBox = (name, value = "") => input(name, { maxLength: 20, required: true, value });

function chosenLabel(typed, labels) {
  const label = labelFrom(typed, labels);
  if (label) return label;
  throw new Error(label === undefined ? NO_SUCH_NUMBER : t("請輸入編號或稱呼。", "Type a number or a label."));
}

// On a paragraph's first character it changes the speaker. Anywhere else it starts a paragraph.
export async function askForSpeaker(editor) {
  const [token] = editor.selected();
  const { opener } = editor.cursor;
  const isAtStart =
    opener && !editor.transcript.tokens.some(({ id, text }) => text && id >= opener.id && id < token.id);
  const target = editor.target([isAtStart ? opener : token]);
  const labels = await labelsOf(editor.api);
  const change = ({ speaker }) =>
    target((passage) => editor.edit("paragraphs", { ...passage, speaker: chosenLabel(speaker, labels) }));
  editor.ask(
    isAtStart ? t("更改講者", "Change the speaker") : t("由此處起另一講者", "A new speaker from here"),
    change,
    t("確定", "Set"),
    field(t("編號或稱呼", "A number, or any label"), labelBox("speaker")),
    numbered(labels),
  );
}

export async function askToRename(editor) {
  const { first, last, opener } = editor.cursor;
  const labels = await labelsOf(editor.api);

  async function rename({ old, wanted, extent }) {
    const change = { old: chosenLabel(old, labels), new: chosenLabel(wanted, labels), seen: editor.seen };
    const { places } = await editor.edit("renamings", extent === "selection" ? { ...change, first, last } : change);
    toast(t(`已更改 ${places} 段。Ctrl+Z 可復原。`, `${places} renamed. Ctrl+Z undoes it.`));
  }

  const extents = { everywhere: t("整份謄本", "Everywhere") };
  if (first) extents.selection = t("只限所選段落", "In the selected paragraphs");
  const wanted = labelBox("wanted");
  editor.ask(
    t("講者改名", "Rename a speaker"),
    rename,
    t("改名", "Rename"),
    h(
      "div.fields",
      field(t("現有稱呼", "Present label"), labelBox("old", opener?.speaker)),
      field(t("改為", "New label"), wanted),
      field(t("範圍", "Where"), choice("extent", extents, first === last ? "everywhere" : "selection")),
    ),
    numbered(labels),
    h(
      "small",
      t(
        "之後寫的不受影響。速記筆劃的稱呼在「管理」更改。",
        "Later text is not changed. A stroke's label is set under Manage.",
      ),
    ),
  );
  if (opener?.speaker) wanted.focus();
}

// One character of a heading stands for all of it.
export function askForHeading(editor) {
  const selected = editor.selected();
  const present = editor.transcript.lineOf(selected[0].id)?.style;
  const tokens = present && selected.length === 1 ? editor.cursor.paragraph : selected;
  const target = editor.target(tokens);
  const words = textOf(tokens);
  const text = input("text", { value: words, maxLength: 200 });

  function change({ style, place }) {
    const reworded = text.value === words ? null : text.value;
    if (place === "here") return target((passage) => editor.edit("headings", { ...passage, style, text: reworded }));
    const insertion = { paragraphs: [{ style, text: text.value }], before: place === "before" };
    return target((passage) => editor.edit("insertions", { ...passage, ...insertion }));
  }

  // The selection's words are only a start for a heading that takes their place.
  function followPlace({ target: { value } }) {
    if ([words, ""].includes(text.value)) text.value = value === "here" ? words : "";
  }

  const styles = Object.fromEntries(Object.entries(STYLES).filter(([style]) => present || style !== "speech"));
  const places = { here: t("取代所選文字", "In place of the selection"), ...BESIDE };
  editor.ask(
    t("標題或附註", "Heading or note"),
    change,
    t("確定", "Set"),
    h(
      "div.fields",
      field(t("種類", "Kind"), choice("style", styles, present)),
      field(t("位置", "Where"), choice("place", places, "here", { onchange: followPlace })),
    ),
    field(t("文字", "Words"), text),
  );
  text.select();
}

export async function askForParagraphs(editor) {
  const target = editor.target();
  const labels = await labelsOf(editor.api);
  const preview = h("ol.inserted", { lang: "zh-HK" });
  const typed = h("textarea", { name: "text", required: true, rows: 4, lang: "zh-HK", spellcheck: false });

  function showPreview() {
    const label = (speaker) => (speaker === undefined ? h("b.bad", NO_SUCH_NUMBER) : speaker && h("b", speaker));
    fill(
      preview,
      paragraphsFrom(typed.value, labels).map(({ speaker, text }) =>
        h("li", h("span", label(speaker)), h("span", text)),
      ),
    );
  }

  function insert({ place }) {
    const paragraphs = paragraphsFrom(typed.value, labels);
    if (paragraphs.some(({ speaker }) => speaker === undefined)) throw new Error(NO_SUCH_NUMBER);
    return target((passage) => editor.edit("insertions", { ...passage, paragraphs, before: place === "before" }));
  }

  typed.oninput = showPreview;
  typed.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) typed.form.requestSubmit();
  };
  const hint = t(
    "每行一段，先寫講者或其編號，再加冒號。Ctrl+Enter 插入。",
    "One to a line, after a speaker or their number and a colon. Ctrl+Enter inserts them.",
  );
  editor.ask(
    t("插入段落", "Insert paragraphs"),
    insert,
    t("插入", "Insert"),
    field(t("段落", "Paragraphs"), typed, hint),
    preview,
    field(t("位置", "Where"), choice("place", BESIDE)),
    numbered(labels),
  );
}

// @ts-check
// A case's parties, appearances, witnesses and exhibits.

import { settingsForm } from "../shared/settings-form.js";
import { h, section, t } from "../shared/ui.js";
import { listEditor } from "./list-editor.js";
import { cellsOf, daysIn, textOf, writtenDays } from "./list-rows.js";

const NAME = { key: "name", label: t("姓名或名稱", "Name") };
const ROLE = { key: "role", label: t("身分", "Role"), isNarrow: true };
const NUMBER = { key: "number", label: t("編號", "Number"), isNarrow: true };
const SIDES = { 1: t("控方／原告", "Bringing the case"), 2: t("被告", "Against"), 3: t("第三方", "Third party") };

const LISTS = [
  {
    key: "parties",
    title: t("訴訟各方", "Parties"),
    help: t("封面上每方各佔一行。", "Each has a line on the title page."),
    columns: [NAME, { ...ROLE, example: "第一被告" }, { key: "side", label: t("一方", "Side"), choices: SIDES }],
  },
  {
    key: "appearances",
    title: t("出庭人士", "Appearances"),
    help: t(
      "日子留空即每天出庭。按主問、盤問或覆問後再按行號，標題即註明由誰發問。",
      "Leave the days empty for every day. A row's number, written after a stage's stroke, names the examiner.",
    ),
    columns: [
      { ...ROLE, example: "辯方" },
      NAME,
      { key: "acts_for", label: t("代表", "Acts for") },
      { key: "instructed_by", label: t("延聘者", "Instructed by") },
      { key: "days", label: t("出庭日子", "Days"), example: "1-3, 5", isNarrow: true },
    ],
  },
  {
    key: "witnesses",
    title: t("證人名單", "Witness list"),
    help: t(
      "按證人筆劃即傳召下一位；如接着寫編號，則傳召該位。可從試算表貼上多行。",
      "The witness stroke calls the next one, or the one whose number is written after it. You can paste rows from a spreadsheet.",
    ),
    columns: [
      { ...NUMBER, example: "PW1" },
      NAME,
      { key: "called_by", label: t("傳召方", "Called by"), example: "控方" },
    ],
  },
  {
    key: "exhibits",
    title: t("證物清單", "Exhibit list"),
    help: t("按證物筆劃，用法與證人相同。", "The exhibit stroke works as the witness stroke does."),
    columns: [
      { ...NUMBER, example: "P1" },
      { key: "description", label: t("描述", "Description") },
    ],
  },
];

const cellFor = (key, value) => (key === "days" ? writtenDays(value) : String(value));

function valueFor(key, cell = "") {
  if (key !== "days") return key === "side" ? Number(cell) : cell;
  const days = daysIn(cell);
  if (!days) throw new Error(t(`「${cell}」不是日子，請寫成 1-3, 5。`, `Write days as 1-3, 5, and not as ${cell}.`));
  return days;
}

function listSection({ key, title, help, columns }, { api, follow, refresh }) {
  const keys = columns.map((each) => each.key);
  const entryOf = (cells) => Object.fromEntries(keys.map((each, index) => [each, valueFor(each, cells[index])]));
  const save = (changes) => api.patch({ [key]: cellsOf(changes[key]).map(entryOf) });
  const editor = listEditor(key, title, columns);
  const form = settingsForm({ save, refresh }, editor.node);
  follow(({ settings }) => {
    form.follow({ [key]: textOf(settings[key].map((entry) => keys.map((each) => cellFor(each, entry[each])))) });
    editor.redraw();
  });
  return section(title, h("p.quiet", help), form.node);
}

export const LIST_SECTIONS = LISTS.map((list) => (context) => listSection(list, context));

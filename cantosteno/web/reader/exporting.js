// The form that saves a transcript as a file.

import { choice, field, form, h, input, saveFile, t, tick } from "../shared/ui.js";
import { ROLES } from "../shared/words.js";

const FORMATS = {
  pdf: "PDF",
  docx: "Word",
  numbered: t("文字（連頁碼行號）", "Numbered text"),
  txt: t("純文字", "Plain text"),
  rtf: "RTF/CRE",
  srt: "SRT",
  vtt: "WebVTT",
  json: "JSON",
};

export function exportForm(api, role) {
  async function save(values) {
    const reply = await api.file("export", { ...values, indexes: Boolean(values.indexes) });
    const [, name] = reply.headers.get("Content-Disposition").match(/filename="(.*)"/);
    saveFile(name, await reply.blob());
  }

  // A copy with sealed text in it has to be asked for.
  const roles = { public: ["public"], counsel: ["counsel", "public"] }[role] ?? ["counsel", "public", role];
  const copies = Object.fromEntries(roles.map((each, index) => [each, index < 2 ? ROLES[each] : t("全文（連封存內容）", "Whole, with sealed text")]));
  const number = (name) => input(name, { type: "number", min: 1 });
  return form(
    save,
    t("下載", "Download"),
    h(
      "div.fields",
      field(t("格式", "Format"), choice("format", FORMATS)),
      field(t("給誰", "Whose copy"), choice("role", copies)),
      field(t("第幾天", "Day"), number("day")),
      field(t("頁碼", "Pages"), input("pages", { placeholder: "12-30" })),
      field(t("證人", "Witness"), input("witness")),
      field(t("核證版本", "Revision"), number("revision")),
    ),
    tick("indexes", t("連證人、證物及詞語索引", "With witness, exhibit and word indexes"), true),
  );
}

// @ts-check
// The form that saves a transcript as a file, signs it, or counts it.

import { WRITING_ROLES } from "../shared/api.js";
import { button, choice, field, fill, form, h, input, saveFile, t, table, tick } from "../shared/ui.js";
import { ROLES } from "../shared/words.js";

// After a format's name comes the option that it takes, if any.
const FORMATS = {
  pdf: "PDF",
  "pdf condensed": t("PDF（每張四頁）", "PDF, four pages to a sheet"),
  docx: "Word",
  "docx reflow": t("Word（段落可重排）", "Word, with paragraphs that reflow"),
  numbered: t("文字（連頁碼行號）", "Numbered text"),
  txt: t("純文字", "Plain text"),
  rtf: "RTF/CRE",
  srt: "SRT",
  vtt: "WebVTT",
  json: "JSON",
};
const COUNTS = {
  pages: t("頁", "Pages"),
  lines: t("行", "Lines"),
  characters: t("字元", "Characters"),
  chinese: t("中文字", "Chinese"),
  words: t("英文詞及數字", "English words"),
};

/** @param {Record<string, any>} values */
const extentOf = ({ role, day, pages, witness, revision }) => ({ role, day, pages, witness, revision });

/** @param {File} file */
async function inBase64(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

// A copy with sealed text in it has to be asked for.
function copiesFor(role) {
  const roles = { public: ["public"], counsel: ["counsel", "public"] }[role] ?? ["counsel", "public", role];
  const whole = t("全文（連封存內容）", "Whole, with sealed text");
  return Object.fromEntries(roles.map((each, index) => [each, index < 2 ? ROLES[each] : whole]));
}

export function exportForm(api, role) {
  const [key, password] = [
    input("key", { type: "file", accept: ".p12,.pfx" }),
    input("password", { type: "password" }),
  ];
  const signing = h(
    "div.fields",
    field(
      t("數碼簽署的金鑰", "Key to sign with"),
      key,
      t("PKCS#12 檔案，可不選。伺服器不會保存。", "A PKCS#12 file, if you wish. The server does not keep it."),
    ),
    field(t("金鑰密碼", "Its password"), password),
  );
  const format = choice("format", FORMATS);
  format.onchange = () => {
    key.disabled = password.disabled = !format.value.startsWith("pdf");
  };
  const counts = h("div.drawn");

  async function save(values) {
    const [name, option] = values.format.split(" ");
    const query = { ...extentOf(values), format: name, indexes: Boolean(values.indexes) };
    if (option) query[option] = true;
    const signature = values.key?.name ? { key: await inBase64(values.key), password: values.password } : undefined;
    const reply = await api.file("export", query, signature);
    key.value = password.value = "";
    const [, fileName] = reply.headers.get("Content-Disposition").match(/filename\*=UTF-8''(.*)/);
    saveFile(decodeURIComponent(fileName), await reply.blob());
  }

  async function count() {
    const days = await api.get("counts", extentOf(Object.fromEntries(new FormData(node))));
    const row = (each) => [
      each.day ?? t("合計", "Total"),
      ...Object.keys(COUNTS).map((name) => each[name].toLocaleString("en")),
    ];
    fill(counts, table([t("天", "Day"), ...Object.values(COUNTS)], days.map(row)));
  }

  const number = (name) => input(name, { type: "number", min: 1 });
  const node = form(
    save,
    t("下載", "Download"),
    h(
      "div.fields",
      field(t("格式", "Format"), format),
      field(t("給誰", "Whose copy"), choice("role", copiesFor(role))),
      field(t("第幾天", "Day"), number("day")),
      field(t("頁碼", "Pages"), input("pages", { placeholder: "12-30" })),
      field(t("證人", "Witness"), input("witness")),
      field(t("核證版本", "Revision"), number("revision")),
    ),
    WRITING_ROLES.includes(role) && signing,
    tick("indexes", t("連證人、證物及詞語索引", "With witness, exhibit and word indexes"), true),
  );
  node.querySelector(".actions").append(button(t("計算頁數及字數", "Count for billing"), count));
  node.append(counts);
  node.oninput = () => fill(counts); // They are of other choices now.
  return node;
}

// @ts-check
// A case's papers: giving them, and choosing among the names and terms that were found in them.

import { REFUSALS } from "../shared/refusals.js";
import { ask, attempt, button, choice, field, fill, form, h, input, section, t, table, tick } from "../shared/ui.js";
import { drawnFrom, subject } from "./parts.js";

const KINDS = {
  name: t("人名", "Names"),
  place: t("地點", "Places"),
  company: t("公司及機構", "Companies"),
  term: t("術語", "Terms"),
};
const LISTS = { names: t("人名", "A name"), terms: t("地名或術語", "A place or a term") };
const ABOUT = t(
  "控罪書、案情撮要、證人供詞等（docx、PDF、RTF 或文字檔），可拖放至此。文件只用來為本聆訊選字，其他人看不到。",
  "Drop in the charge sheet, the facts and the statements (docx, PDF, RTF or text). They only help this hearing to choose characters, and nobody else sees them.",
);
const STUDYING = t("正在尋找人名及術語…", "Looking for names and terms…");
const scanWarning = (pages) =>
  t(
    `以下頁數沒有文字，未能讀取：${pages}。如屬掃描本，請先進行文字辨識（OCR）。`,
    `These pages have no text, and were not read: ${pages}. If they are scans, run the file through text recognition (OCR) first.`,
  );
const UNTICK = t("取消勾選的詞不會被優先採用。", "What you untick is not favoured.");

/** @param {import("./parts.js").Context} context */
export function papersSection({ api, follow, refresh }) {
  const [progress, failures] = [h("p", { role: "status" }), h("ul.bad", { role: "alert" })];
  const studying = h("p", { role: "status" });
  const files = drawnFrom((papers) => table([t("文件", "Paper"), t("字數", "Characters"), ""], papers.map(fileRow)));
  const found = drawnFrom(drawFindings);
  const added = h("p");
  let turn = Promise.resolve();
  let isWaiting = false;

  function fileRow({ id, name, characters, missing, scanned_pages: scans }) {
    const remove = () => api.delete(`papers/${id}`).then(look);
    const askFirst = () => ask(t("移除文件", "Remove the paper"), remove, t("移除", "Remove it"), subject(name));
    const size = missing ? h("span.bad", t("遺失：請再上載", "Missing: give it again")) : characters.toLocaleString();
    return [h("div", name, scans && h("p.bad", scanWarning(scans))), size, button(t("移除", "Remove"), askFirst)];
  }

  function drawFindings(findings) {
    const groups = Object.entries(KINDS).map(([kind, title]) => {
      const ticks = findings.filter((each) => each.kind === kind).map(findingTick);
      return ticks.length > 0 && h("fieldset.findings", h("legend", title), ticks);
    });
    return findings.length > 0 && [h("p.quiet", UNTICK), groups];
  }

  function findingTick({ text, count }) {
    async function onchange({ target }) {
      const [wanted, key] = [target.checked, { [text]: target.checked }];
      target.ariaBusy = true;
      const done = await attempt(() => api.put("papers/ticks", { ticked: key }));
      Object.assign(target, { ariaBusy: false, checked: done ? wanted : !wanted });
    }
    return tick("", [h("span", { lang: "zh-HK" }, text), h("small.quiet", count)], true, { value: text, onchange });
  }

  // The ticks are set in place, since drawing them again would take the focus from one.
  async function look() {
    const listed = await api.get("papers", { wait: false });
    if (listed.studying) waitForStudy();
    else studying.textContent = "";
    files.show(listed.papers);
    found.show(listed.found.map(({ text, kind, count }) => ({ text, kind, count })));
    const unticked = new Set(listed.found.filter(({ ticked }) => !ticked).map(({ text }) => text));
    for (const box of found.node.querySelectorAll("input:not([aria-busy=true])")) {
      box.checked = !unticked.has(box.value);
    }
  }

  // The server answers when it has studied them, which may take a minute, or says why it cannot.
  async function waitForStudy() {
    if (isWaiting) return;
    isWaiting = true;
    studying.textContent = STUDYING;
    try {
      await api.get("papers");
      await look();
    } catch (error) {
      studying.textContent = error.message;
    }
    isWaiting = false;
  }

  // One file's refusal does not stop the others.
  async function give(chosen) {
    fill(failures);
    for (const [index, file] of chosen.entries()) {
      progress.textContent = `${t("正在讀取", "Reading")} ${file.name} (${index + 1}/${chosen.length})…`;
      await api.post("papers", file, { name: file.name.slice(-200) }).catch(({ code, message }) => {
        const cause = code === "too-big" ? t(...REFUSALS["too-many-papers"]) : message;
        failures.append(h("li", `${file.name}${t("：", ": ")}${cause}`));
      });
    }
    progress.textContent = "";
    await attempt(look);
  }

  function queue(list) {
    const chosen = [...list];
    turn = turn.then(() => give(chosen));
  }

  async function add({ list, text }, node) {
    const { settings } = await api.get("");
    await api.patch({ [list]: [...new Set([...settings[list], text.trim()])] });
    node.reset();
    await refresh();
  }

  const picker = input("files", { type: "file", multiple: true, accept: ".docx,.pdf,.rtf,.txt,.doc" });
  picker.onchange = () => {
    queue(picker.files);
    picker.value = "";
  };
  const adding = h(
    "div.fields",
    field(t("另外加入", "Add another"), input("text", { required: true, pattern: ".*\\S.*" })),
    field(t("類別", "Kind"), choice("list", LISTS)),
  );
  const node = section(
    t("案件文件", "The case's papers"),
    h("p.quiet", ABOUT),
    field(t("加入文件", "Add papers"), picker),
    progress,
    failures,
    files.node,
    studying,
    found.node,
    form(add, t("加入", "Add"), adding),
    added,
  );
  node.ondragover = (event) => event.preventDefault();
  node.ondrop = (event) => {
    event.preventDefault();
    queue(event.dataTransfer.files);
  };
  follow(({ settings }) => {
    const own = [...settings.names, ...settings.terms].join("、");
    added.textContent = own && `${t("已加入：", "Added: ")}${own}`;
    return look();
  });
  return node;
}

// How the text looks and sounds: type size, contrast, timecodes, and a screen reader's feed.

import { button, byId, choice, field, h, input, languageButton, prefer, preferences, t, tick } from "../shared/ui.js";
import { wording } from "../shared/words.js";

const SIZES = { min: 14, max: 64, step: 2 };
const USUAL = { size: innerWidth < 600 ? 18 : innerWidth < 1700 ? 22 : 32, theme: "system", times: true, announce: true };
const THEMES = {
  system: t("跟隨系統", "As the system"),
  light: t("淺色", "Light"),
  dark: t("深色", "Dark"),
  contrast: t("高對比", "High contrast"),
};
const setting = (name) => preferences[name] ?? USUAL[name];

export function displayTool(transcript, captions) {
  const { dataset, style } = document.documentElement;
  const size = input("size", { type: "range", ...SIZES, value: setting("size"), oninput: () => change({ size: Number(size.value) }) });
  const toggle = (name, label) => tick(name, label, setting(name), { onchange: ({ target }) => change({ [name]: target.checked }) });

  function change(changes) {
    prefer(changes);
    style.setProperty("--type-size", `${setting("size")}px`);
    Object.assign(dataset, { theme: setting("theme"), times: setting("times") });
  }

  function resize(steps) {
    size.stepUp(steps);
    size.oninput();
  }

  change({});
  announceSentences(transcript);
  const keys = [
    ["End", t("返回即時", "Back to live")],
    ["/", t("搜尋", "Search")],
    ["M N", t("標記、筆記", "Mark, note")],
    ["I 1-9", t("爭議點", "Issues")],
    ["Q", t("連頁碼行號複製", "Copy with the citation")],
    ["+ -", t("字體大小", "Type size")],
  ];
  const node = h(
    "div.stack",
    field(t("字體大小", "Type size"), size),
    field(t("對比", "Contrast"), choice("theme", THEMES, setting("theme"), { onchange: ({ target }) => change({ theme: target.value }) })),
    toggle("times", t("顯示時間", "Show timecodes")),
    toggle("announce", t("讓讀屏軟件朗讀新句子", "Give new sentences to a screen reader")),
    h("div.actions", button(t("字幕模式", "Captions"), () => captions.turn(true), { key: "C" }), languageButton()),
    h("dl.keys", keys.map(([key, what]) => [h("dt", key.split(" ").map((each) => h("kbd", each))), h("dd", what)])),
  );
  return { title: t("顯示", "Display"), node, resize };
}

// Whole settled clauses, once each. Announcing every patch would read half-words and their revisions.
function announceSentences(transcript) {
  const announcer = byId("announcer");
  const announced = new Map(); // each clause's first and last ids, by its node
  let announcedThrough = null;

  // A clause must not outlast its words on the page, which the court may have taken back.
  function dropOutdated() {
    const { tokens } = transcript;
    for (const [node, [first, last]] of announced) {
      const now = wording(tokens.filter(({ id }) => id >= first && id <= last));
      if (now !== node.textContent) node.remove();
      if (!node.isConnected) announced.delete(node);
    }
  }

  transcript.addEventListener("change", () => {
    dropOutdated();
    const settled = transcript.lines.slice(-12).flatMap((line) => line.tokens.filter((token) => !token.provisional));
    if (!settled.length || !transcript.following || !setting("announce")) return (announcedThrough = null);
    announcedThrough ??= settled.at(-1).id;
    const fresh = settled.filter(({ id }) => id > announcedThrough);
    const said = fresh.slice(0, fresh.findLastIndex(({ text, kind }) => kind || /[，。？！；）.?!]/.test(text)) + 1);
    if (!said.length) return;
    announcedThrough = said.at(-1).id;
    announced.set(announcer.appendChild(h("p", { lang: "zh-HK" }, wording(said))), [said[0].id, announcedThrough]);
    if (announcer.children.length > 3) announcer.firstChild.remove();
  });
}

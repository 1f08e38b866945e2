// The page that manages hearings. It shows each role the parts that it may use.

import { accessSection, publicSection, restrictionsSection } from "./access.js";
import { certificateSection, exportSection } from "./publishing.js";
import { askForHearing, particularsSection, speakersSection, writerSection } from "./setup.js";
import { OFFICERS, WRITING_ROLES, namedHearing, routes, routesOf, token } from "../shared/api.js";
import { holdBar } from "../shared/hold.js";
import { ask, attempt, button, byId, fill, h, languageButton, removeDialogs, say, t } from "../shared/ui.js";
import { STATES, WRITERS } from "../shared/words.js";

const POLL_MS = 2000;
const TABS = [
  [t("案件", "Case"), [[particularsSection, WRITING_ROLES], [speakersSection, WRITING_ROLES]]],
  [t("速記機", "Writer"), [[writerSection, WRITING_ROLES]]],
  [t("連結", "Access"), [[accessSection, ["admin"]], [publicSection, ["admin", "bench"]]]],
  [t("封存及匿名", "Restrictions"), [[restrictionsSection, OFFICERS]]],
  [t("核證及匯出", "Transcript"), [[certificateSection, WRITING_ROLES], [exportSection, OFFICERS]]],
];

const server = routes();
const [summary, tabs, body] = [h("div", { id: "summary" }), h("nav", { id: "tabs" }), h("div.stack")];
let [link, hearing, tab, drawn, hold] = [];

// Drawing again what has not changed would take the focus from a button.
function drawOnce(node, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(node) !== key) fill(node, draw());
  drawn.set(node, key);
}

const pill = (state) => h(`span.pill.${state ?? "unreadable"}`, STATES[state] ?? t("檔案損壞", "Unreadable"));

async function drawList() {
  const hearings = (await server.get("hearings")).reverse();
  const row = (each) => {
    const [writer, advice] = WRITERS[each.writer];
    const facts = [each.court, each.state !== "closed" && h(advice ? "span.bad" : "span", `${t("速記機", "Writer")}：${writer}`)];
    const content = [h("b", each.case_number || each.hearing), pill(each.state), h("span", each.title), h("small.quiet", facts)];
    return button(content, () => choose(each.hearing), { ariaCurrent: each.hearing === hearing });
  };
  const add = () => button(t("開啟新聆訊", "Open a hearing"), () => askForHearing(server, choose), { looks: "primary" });
  drawOnce(byId("hearings"), [hearings, hearing], () => [add(), hearings.map(row)]);
  return hearings;
}

async function drawSummary() {
  const [name, api] = [hearing, routesOf(hearing)];
  const { settings, status } = await api.get("");
  if (name !== hearing) return;
  hold.show(api, status);
  const direct = (state, new_day = false) => api.put("state", { state, new_day }).then(poll);
  const warning = t("之後寫的筆劃不入紀錄，遙距代理會刪除其副本。", "Later strokes are off the record, and each agent deletes its copy.");
  const close = () => ask(t("結束聆訊", "Close the hearing"), () => direct("closed"), t("結束", "Close it"), h("p", warning));
  const isSitting = status.state === "sitting";
  const directions = [
    isSitting ? button(t("休庭", "Recess"), () => direct("recess")) : button(t("續審", "Resume"), () => direct("sitting"), { looks: "primary" }),
    !isSitting && button(t("翌日續審", "Continue on a new day"), () => direct("sitting", true)),
    status.state !== "closed" && button(t("結束聆訊", "Close"), close),
  ];
  const [writer, advice] = WRITERS[status.writer];
  drawOnce(summary, [name, settings, status], () => [
    h("h2", settings.title || settings.case_number || name, pill(status.state)),
    h("p.quiet", [settings.court, settings.case_number, `${t("速記機", "Writer")}：${writer}`, settings.reporter].filter(Boolean).join("　·　")),
    !status.saving && h("p.bad", t("筆劃未能儲存。", "Strokes are NOT being saved.")),
    status.damaged && h("p.bad", t("紀錄檔案較早的部分已損壞。", "An earlier part of the hearing's file is damaged.")),
    advice && isSitting && h("p.bad", advice),
    h("div.actions", WRITING_ROLES.includes(link.role) && directions, h("a", { href: `./#${token}/${name}`, target: "_blank" }, t("開啟謄本", "Open the transcript"))),
  ]);
}

async function drawTab(chosen = tab) {
  const mine = (sections) => sections.filter(([, roles]) => roles.includes(link.role));
  const usable = TABS.filter(([, sections]) => mine(sections).length);
  const [name, api] = [hearing, routesOf(hearing)];
  tab = chosen ?? usable[0];
  const context = { api, server, link, details: await api.get(""), refresh: () => Promise.all([drawTab(), poll()]) };
  const sections = await Promise.all(mine(tab[1]).map(([draw]) => draw(context)));
  if (name !== hearing || (chosen && chosen !== tab)) return;
  drawOnce(tabs, tab[0], () => usable.map((each) => button(each[0], () => drawTab(each), { ariaCurrent: each === tab })));
  fill(body, sections);
}

async function choose(name) {
  hearing = name;
  // A form or a direction must never be sent to any hearing but the chosen one.
  fill(body);
  drawOnce(summary, null, () => []);
  hold.show(null, {});
  fill(byId("hearing"), summary, hold.node, tabs, body);
  await Promise.all([poll(), drawTab()]);
}

async function poll() {
  try {
    await Promise.all([!link.hearing && drawList(), hearing && drawSummary()]);
    say(byId("alarm"), "");
  } catch (error) {
    say(byId("alarm"), error.message);
    if (error.status !== 401) return;
    byId("workspace")?.remove();
    removeDialogs();
  }
}

document.title = byId("title").textContent = t("聆訊管理", "Hearings");
fill(byId("tools"), h("a", { href: `correct.html#${token}`, target: "_blank" }, t("校對文字", "Correct text")), h("a", { href: "docs", target: "_blank" }, "API"), languageButton());
try {
  [link, drawn] = [await server.get("me"), new Map()];
  const openAt = (id) => open(`./#${token}/${hearing}/${id}`, "_blank", "noopener");
  // Only the list of seals is drawn again, since another tab may have a form that is half filled in.
  hold = holdBar(link.role, openAt, (isSealed) => Promise.all([poll(), isSealed && tab[1][0][0] === restrictionsSection && drawTab()]));
  byId("hearings").hidden = Boolean(link.hearing);
  const first = link.hearing || namedHearing || (await drawList()).find(({ state }) => state === "sitting")?.hearing;
  if (first) await attempt(() => choose(first));
  setInterval(poll, POLL_MS);
} catch (error) {
  say(byId("alarm"), error.message);
}

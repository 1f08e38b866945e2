// @ts-check
// The page that manages hearings. It shows each role the parts that it may use.

import { namedHearing, namedPlace, OFFICERS, routes, token } from "../shared/api.js";
import { REFUSALS } from "../shared/refusals.js";
import { button, byId, fill, h, languageButton, removeDialogs, say, t } from "../shared/ui.js";
import { WRITERS } from "../shared/words.js";
import { HearingView } from "./hearing-view.js";
import { drawnFrom } from "./parts.js";
import { askForHearing } from "./setup.js";
import { pill } from "./summary.js";

const POLL_MS = 2000;
const UNAUTHORISED = 401;

const server = routes();
const list = drawnFrom(drawList, byId("hearings"));
let link;
let view;

function drawList({ hearings, chosen }) {
  const row = (each) => {
    const [writer, advice] = WRITERS[each.writer];
    const facts = [
      each.court,
      each.state !== "closed" && h(advice ? "span.bad" : "span", `${t("速記機", "Writer")}：${writer}`),
    ];
    const content = [
      h("b", each.case_number || each.hearing),
      pill(each.state),
      h("span", each.title),
      h("small.quiet", facts),
    ];
    return button(content, () => choose(each.hearing), { ariaCurrent: each.hearing === chosen });
  };
  const add = button(t("開啟新聆訊", "Open a hearing"), () => askForHearing(server, choose), { looks: "primary" });
  return [add, hearings.map(row)];
}

const newestFirst = async () => (await server.get("hearings")).reverse();

async function updateList() {
  const hearings = await newestFirst();
  list.show({ hearings, chosen: view?.name });
}

function choose(name, tabId = view?.tabId) {
  if (name !== view?.name) {
    view = new HearingView(name, { server, link, refresh }, tabId);
    fill(byId("hearing"), view.node);
  }
  return refresh();
}

function showFailure(error) {
  say(byId("alarm"), error.message);
  if (error.status !== UNAUTHORISED) return;
  byId("workspace")?.remove();
  removeDialogs();
}

async function refresh() {
  await Promise.all([!link.hearing && updateList(), view?.update()]).then(() => say(byId("alarm"), ""), showFailure);
}

async function start() {
  link = await server.get("me");
  if (!OFFICERS.includes(link.role)) throw new Error(t(...REFUSALS.forbidden));
  byId("hearings").hidden = Boolean(link.hearing);
  const first = link.hearing || namedHearing || (await newestFirst()).find(({ state }) => state === "sitting")?.hearing;
  await (first ? choose(first, namedPlace) : refresh());
  setInterval(refresh, POLL_MS);
}

document.title = byId("title").textContent = t("聆訊管理", "Hearings");
byId("hearings").ariaLabel = t("聆訊", "Hearings");
fill(
  byId("tools"),
  h("a", { href: `correct.html#${token}`, target: "_blank" }, t("校對文字", "Correct text")),
  h("a", { href: `practice.html#${token}`, target: "_blank" }, t("速記練習", "Practice")),
  h("a", { href: "docs", target: "_blank" }, "API"),
  languageButton(),
);
start().catch(showFailure);

// The page that every role reads: live text, a plain word on whether it is live, and that role's tools.

import { EDITING_ROLES, OFFICERS, WRITING_ROLES, namedHearing, namedPlace, routes, routesOf, token } from "../shared/api.js";
import { follow, send } from "./connection.js";
import { displayTool } from "./display.js";
import { exportForm } from "./exporting.js";
import { contentsTool, searchTool } from "./finding.js";
import { holdBar } from "../shared/hold.js";
import { notesTool } from "./notes.js";
import { addTool, closePanel, withdrawPanel } from "../shared/panel.js";
import { Transcript } from "./transcript.js";
import { attempt, button, byId, fill, h, isTyping, removeDialogs, say, t } from "../shared/ui.js";
import { REASONS, STATES } from "../shared/words.js";

// Each state's label, and the alarm that goes with it.
const PAGE_STATES = {
  connecting: [t("連接中", "Connecting")],
  live: [t("即時", "Live")],
  waiting: [t("等候速記", "Waiting for strokes")],
  "off-record": [STATES["off-record"]],
  recess: [STATES.recess],
  closed: [STATES.closed],
  unpublished: [t("未開放", "Not open")],
  held: [
    t("等候法庭決定", "Waiting for the court"),
    t("謄本暫停，正等候法庭決定其後內容可否顯示。決定後會自動繼續。", "The text has paused while the court decides whether what follows may be shown. It will go on by itself."),
  ],
  "no-writer": [t("速記機未連接", "No writer"), t("速記機未連接，不會有新文字。", "The steno machine is not connected.")],
  "not-saving": [t("未能儲存", "Not saving"), t("伺服器未能儲存，新文字暫停顯示。", "The server cannot save, so new text is held back.")],
  lost: [t("已斷線", "Disconnected"), t("連線中斷，以下並非最新內容。正在重新連接……", "This is not live. Reconnecting…")],
  refused: [t("連結無效", "Invalid link"), t("此連結無效，請向法庭索取新連結。", "This link is not valid. Ask the court for a new one.")],
};

const transcript = new Transcript(byId("scroller"), byId("transcript"), send);
const feed = new EventTarget(); // Each message is an event of its type, for a role's own tools.
const session = { transcript, feed, send, seen: 0 };
const shortcuts = { End: () => transcript.follow() };

function showState(state) {
  const [label, alarm = ""] = PAGE_STATES[state];
  document.body.dataset.state = state;
  say(byId("state"), label);
  say(byId("alarm"), alarm);
}

function stateOf({ writer, saving, state, waiting, public: isPublic }) {
  if (session.link.role === "public" && !isPublic) return "unpublished";
  if (!saving) return "not-saving";
  if (waiting && !OFFICERS.includes(session.link.role)) return "held";
  if (state === "recess" || state === "closed") return state;
  const working = { writing: "live", open: "waiting" }[writer];
  return working ? (state === "off-record" ? state : working) : "no-writer";
}

function showStatus(status) {
  const { revision, public_delay: delay } = status;
  const state = stateOf(status);
  showState(state);
  say(byId("draft"), revision ? t(`經核證，第${revision}版`, `Certified, revision ${revision}`) : t("未經核證的草稿", "Uncertified draft"));
  byId("draft").className = revision ? "certified" : "";
  if (session.link.role !== "public") return;
  const delayed = delay ? t(`文字延遲 ${delay} 秒顯示。`, `The text is delayed by ${delay} seconds.`) : "";
  say(byId("notice"), state === "unpublished" ? t("法庭未開放此聆訊的即時謄本。", "The court has not opened this feed.") : delayed);
}

const handlers = {
  hello({ title, case_number, court, margin }) {
    document.title = byId("title").textContent = title || case_number || t("即時謄本", "Live transcript");
    say(byId("case"), [court, title && case_number].filter(Boolean).join("　"));
    transcript.restart(margin);
    const isBlank = !margin.length; // A relay has lost its server, and has nothing to show.
    withdrawPanel(!isBlank);
    if (isBlank) showState("lost");
  },
  status: showStatus,
  lines: (message) => transcript.receive(message),
  patch: (message) => transcript.patch(message),
};

function addHoldBar() {
  const bar = holdBar(session.link.role, (id) => transcript.reveal(id));
  byId("alarm").after(bar.node);
  feed.addEventListener("status", ({ detail: status }) => {
    bar.show(session.api, status);
    transcript.highlight("held", status.hold?.first ?? 0, status.hold ? (status.hold.last ?? Infinity) : 0);
  });
  feed.addEventListener("refused", () => bar.node.remove());
}

async function addTools() {
  const { role, may_save: maySave } = session.link;
  const [notes, display] = [notesTool(session), displayTool(session)];
  const search = addTool(searchTool(session), "/");
  addTool(contentsTool(session));
  addTool(notes, "M N");
  if (maySave) addTool({ title: t("匯出", "Export"), node: exportForm(session.api, role) });
  addTool(display);
  document.body.classList.toggle("no-saving", !maySave);
  Object.assign(shortcuts, {
    "/": search,
    m: () => notes.mark(),
    n: () => notes.annotate(),
    c: () => display.setCaptions(),
    b: () => display.blank(),
    "+": () => display.resize(1),
    "=": () => display.resize(1),
    "-": () => display.resize(-1),
    Escape: () => ("captions" in document.documentElement.dataset ? display.setCaptions(false) : closePanel()),
  });

  if (role === "reporter") (await import("../reporter/reporter.js")).addDesk(session);
  if (EDITING_ROLES.includes(role)) (await import("../editor/editor.js")).addEditor(session, !WRITING_ROLES.includes(role));
  const manage = () => open(`admin.html#${token}/${session.hearing}`, "_blank", "noopener");
  if (OFFICERS.includes(role)) byId("tools").append(button(t("管理", "Manage"), manage));
  if (OFFICERS.includes(role)) addHoldBar();
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || event.target.closest?.("dialog")) return;
  // The browser's own search would see only the lines that are loaded.
  const isFind = (event.ctrlKey || event.metaKey) && event.code === "KeyF";
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey) && (event.key === "Escape" || !isTyping(event));
  const action = isFind ? shortcuts["/"] : isPlain && (shortcuts[event.key] ?? shortcuts[event.key.toLowerCase()]);
  if (!action) return;
  event.preventDefault();
  attempt(action);
});

function refuse() {
  transcript.follow();
  transcript.restart();
  withdrawPanel(false);
  removeDialogs();
  for (const id of ["title", "case", "tools"]) fill(byId(id));
  document.title = PAGE_STATES.refused[0];
  feed.dispatchEvent(new Event("refused"));
  showState("refused");
}

async function start() {
  try {
    session.link = await routes().get("me");
  } catch ({ status }) {
    if (status === 401) return refuse();
    showState("lost");
    return setTimeout(start, 1000);
  }
  session.hearing = session.link.hearing || namedHearing;
  if (!session.hearing) return location.replace(`admin.html#${token}`);
  session.api = routesOf(session.hearing);
  await addTools();
  if (namedPlace) feed.addEventListener("lines", () => transcript.reveal(Number(namedPlace)), { once: true });
  follow(
    { token, hearing: session.hearing, older: false },
    {
      onMessage(message) {
        session.seen = message.seen ?? session.seen;
        handlers[message.type]?.(message);
        feed.dispatchEvent(new CustomEvent(message.type, { detail: message }));
      },
      onLost() {
        showState("lost");
        feed.dispatchEvent(new Event("lost"));
      },
      onRefused: refuse,
    },
  );
}

byId("scroller").ariaLabel = byId("transcript").ariaLabel = t("謄本", "Transcript");
byId("transcript").lang = "zh-HK";
fill(byId("to-live"), t("返回即時", "Back to live"), h("kbd", "End")).onclick = () => transcript.follow();
transcript.addEventListener("follow", () => (byId("to-live").hidden = transcript.following));
fill(
  byId("legend"),
  h("span.provisional", t("暫定", "May still change")),
  h("span.flagged", t("存疑", "To be checked")),
  h("small.raw", REASONS.raw),
  h("span.sealed", t("封存", "Sealed")),
  h("span.anonymised", t("匿名", "Anonymised")),
);
byId("scroller").focus();
showState("connecting");
start();

// @ts-check
// Puts together the page that every role reads: the feed, the text, the keys and that role's tools.

import { addIndicator } from "../audio/indicator.js";
import { alertsTool } from "../notes/alerts.js";
import { notesTool } from "../notes/notes.js";
import {
  EDITING_ROLES,
  namedHearing,
  namedPlace,
  OFFICERS,
  routes,
  routesOf,
  token,
  WRITING_ROLES,
} from "../shared/api.js";
import { holdBar } from "../shared/hold.js";
import { addTool, closePanel, updatePanel, withdrawPanel } from "../shared/panel.js";
import { attempt, button, byId, fill, h, isTyping, removeDialogs, t } from "../shared/ui.js";
import { REASONS } from "../shared/words.js";
import { Captions } from "./captions.js";
import { displayTool } from "./display.js";
import { exportForm } from "./exporting.js";
import { FeedClient } from "./feed-client.js";
import { contentsTool, searchTool } from "./finding.js";
import { showHeading, showState, watchState } from "./status-bar.js";
import { Transcript } from "./transcript.js";

const RETRY_MS = 1000;
const UNHEARD_MS = 10_000; // as long as a relay waits for its server
const UNAUTHORISED = 401;
const COMPOSING = 229; // Safari gives an input method's keys this code, after the composition has ended.

const client = new FeedClient(() => new WebSocket(new URL("feed", location.href).href.replace("http", "ws")));
const transcript = new Transcript(byId("scroller"), byId("transcript"), client);
const feed = new EventTarget(); // Each message is an event of its type, for a role's own tools.
const session = {
  transcript,
  feed,
  send: (message) => client.send(message),
  seen: 0,
  link: null,
  hearing: "",
  api: null,
};
const shortcuts = { End: () => transcript.follow() };

const onFeed = (type, handle, options) =>
  feed.addEventListener(type, (event) => handle(/** @type {CustomEvent} */ (event).detail), options);

function addHoldBar() {
  const bar = holdBar(session.link.role, (id) => transcript.reveal(id));
  byId("alarm").after(bar.node);
  onFeed("status", (status) => {
    bar.show(session.api, status);
    transcript.highlight("held", status.hold?.first ?? 0, status.hold ? (status.hold.last ?? Infinity) : 0);
  });
  onFeed("refused", () => bar.node.remove());
}

function addReadersTools() {
  const { role, may_save: maySave } = session.link;
  const captions = new Captions(transcript);
  const [notes, display] = [notesTool(session, client), displayTool(transcript, captions)];
  const search = addTool(searchTool(session), "/");
  addTool(contentsTool(session));
  addTool(notes, "M N");
  addTool(alertsTool(session, client));
  if (maySave) addTool({ title: t("匯出", "Export"), node: exportForm(session.api, role) });
  addTool(display);
  document.body.classList.toggle("no-saving", !maySave);
  watchState(client, role, captions);
  addIndicator(byId("state"), onFeed);
  Object.assign(shortcuts, {
    "/": search,
    ...notes.shortcuts,
    c: () => captions.turn(),
    b: () => captions.blank(),
    "+": () => display.resize(1),
    "=": () => display.resize(1),
    "-": () => display.resize(-1),
    Escape: () => (captions.isOn && byId("panel").hidden ? captions.turn(false) : closePanel()),
  });
}

async function addOfficersTools() {
  const { role } = session.link;
  if (role === "reporter") await (await import("../reporter/reporter.js")).addDesk(session);
  if (EDITING_ROLES.includes(role))
    (await import("../editor/editor.js")).addEditor(session, !WRITING_ROLES.includes(role));
  (await import("../audio/listening.js")).addListening(session);
  const manage = () => open(`admin.html#${token}/${session.hearing}`, "_blank", "noopener");
  byId("tools").append(button(t("管理", "Manage"), manage));
  addHoldBar();
}

// A page that is not connected hears of no seal, so it keeps its text only through a brief drop.
function withdrawWhenUnheard() {
  let timer;
  function heard() {
    clearTimeout(timer);
    timer = setTimeout(() => client.withdraw(), UNHEARD_MS);
  }
  for (const type of ["status", "lines"]) onFeed(type, heard);
  addEventListener("pagehide", () => client.withdraw()); // Back could show it as it was before a seal.
}

function pressKey(event) {
  const isComposing = event.isComposing || event.keyCode === COMPOSING;
  if (event.defaultPrevented || isComposing || event.target.closest?.("dialog")) return;
  // The browser's own search would see only the lines that are loaded.
  const isFind = (event.ctrlKey || event.metaKey) && event.code === "KeyF";
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey) && (event.key === "Escape" || !isTyping(event));
  const action = isFind ? shortcuts["/"] : isPlain && (shortcuts[event.key] ?? shortcuts[event.key.toLowerCase()]);
  if (!action) return;
  event.preventDefault();
  attempt(action);
}

function passOn(event) {
  const { message } = event;
  session.seen = message.seen ?? session.seen;
  feed.dispatchEvent(new CustomEvent(message.type, { detail: message }));
}

function clearPage() {
  withdrawPanel(false);
  removeDialogs();
  for (const id of ["case", "tools"]) fill(byId(id));
  showHeading({ title: "", case_number: "", court: "" });
  feed.dispatchEvent(new Event("refused"));
  showState("refused");
}

async function start() {
  try {
    session.link = await routes().get("me");
  } catch ({ status }) {
    if (status === UNAUTHORISED) return client.refuse();
    showState("lost");
    return setTimeout(start, RETRY_MS);
  }
  session.hearing = session.link.hearing || namedHearing;
  if (!session.hearing) return location.replace(`admin.html#${token}`);
  session.api = routesOf(session.hearing);
  addReadersTools();
  if (OFFICERS.includes(session.link.role)) await addOfficersTools();
  else withdrawWhenUnheard();
  if (namedPlace) onFeed("lines", () => transcript.reveal(Number(namedPlace)), { once: true });
  client.join({ token, hearing: session.hearing, older: false });
}

addEventListener("keydown", pressKey);
client.addEventListener("message", passOn);
client.addEventListener("lost", () => feed.dispatchEvent(new Event("lost")));
client.addEventListener("refused", clearPage);
onFeed("patch", updatePanel);
onFeed("hello", (hello) => {
  showHeading(hello);
  withdrawPanel(hello.margin.length > 0); // With no margin, a relay has lost its server.
});
transcript.addEventListener("follow", () => {
  byId("to-live").hidden = transcript.following;
});

byId("scroller").ariaLabel = byId("transcript").ariaLabel = t("謄本", "Transcript");
byId("transcript").lang = "zh-HK";
fill(byId("to-live"), t("返回即時", "Back to live"), h("kbd", "End")).onclick = () => transcript.follow();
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

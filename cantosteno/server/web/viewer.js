// The viewer's page: live text, and a plain word on whether it is live.

import { follow, send } from "./connection.js";
import { Keyboard } from "./keyboard.js";
import { Transcript } from "./transcript.js";

// Each state's label, and the alarm that goes with it.
const STATES = {
  connecting: ["連接中 Connecting"],
  live: ["即時 Live"],
  waiting: ["等候速記 Waiting for strokes"],
  "no-writer": ["速記機未連接 No writer", "速記機未連接，不會有新文字。The steno machine is not connected."],
  "not-saving": ["未能儲存 Not saving", "伺服器未能儲存，新文字暫停顯示。The server cannot save, so new text is held back."],
  lost: ["已斷線 Disconnected", "連線中斷，以下並非最新內容。正在重新連接…… This is not live. Reconnecting…"],
  refused: ["連結無效 Invalid link", "此連結無效，請向法庭索取新連結。This link is not valid. Ask the court for a new one."],
};
const WRITER_STATES = { writing: "live", open: "waiting" };
// These are for the reporter.
const ADVICE = {
  absent: "找不到速記機，請檢查電源和接線。The writer is not there. Check its power and cable.",
  busy: "另一程式正使用速記機。Another program has the writer.",
  denied: "伺服器無權開啟速記機。The server may not open the writer.",
  "no-driver": "沒有速記機的驅動程式。There is no driver for the writer.",
  ambiguous: "有多於一部速記機，請指定一部。More than one writer fits. Set its port.",
  failed: "速記機連線出錯，正在重試。The writer's link failed and is being started again.",
  silent: "速記機沒有回應，請檢查通訊協定。The writer does not answer. Check its protocol.",
  garbled: "收到的訊號無法解讀，請檢查通訊協定。Bytes arrive but make no strokes. Check the protocol.",
};
const BACKLOG = "速記機內原有的筆劃已另存，未有加入謄本。Strokes already on the writer wait in the backlog folder.";
const STALE = "字典未能重新載入，沿用上一版本。A dictionary failed to reload, and its last good version is in force.";
const MODES = { english: "英文 English", "english word": "一個英文字 One English word" };
const WRITING_ROLES = ["admin", "reporter"];
const NEAR_THE_END_PX = 60;

const element = (id) => document.getElementById(id);
const scroller = element("scroller");
const transcript = new Transcript(element("transcript"));
let hearing;
let keyboard;
let following = true;
let lastTop = 0;

function showState(state) {
  const [label, alarm] = STATES[state];
  if (element("state").textContent === label) return; // A screen reader would say it again.
  document.body.dataset.state = state;
  element("state").textContent = label;
  showText("alarm", alarm ?? "");
}

function showText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
  element(id).hidden = !text;
}

function setFollowing(now) {
  following = now;
  element("to-live").hidden = now;
  keepUp();
}

function keepUp() {
  if (following) scroller.scrollTop = scroller.scrollHeight;
}

const handlers = {
  hello(message) {
    if (message.hearing !== hearing) transcript.clear();
    hearing = message.hearing;
    document.title = element("title").textContent = message.title;
    if (!WRITING_ROLES.includes(message.role)) return;
    keyboard ??= new Keyboard(element("keyboard"), hearing, send);
    keyboard.connected();
    element("open-keyboard").hidden = false;
  },
  status({ writer, saving, mode, backlog, stale_dictionary }) {
    showState(saving ? (WRITER_STATES[writer] ?? "no-writer") : "not-saving");
    if (!keyboard) return;
    showText("mode", MODES[mode] ?? "");
    showText("notice", [ADVICE[writer], backlog && BACKLOG, stale_dictionary && STALE].filter(Boolean).join("\n"));
  },
  layout: (message) => keyboard.showLayout(message),
  saved: (message) => keyboard.saved(message),
  page: ({ start, end, tokens }) => transcript.page(start, end, tokens),
  patch: ({ put, drop }) => transcript.patch(put, drop),
};

scroller.addEventListener("scroll", () => {
  const { scrollTop, scrollHeight, clientHeight } = scroller;
  const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
  // Growing text also leaves the end behind, so only a move upwards means "let me read".
  if (following ? !atEnd && scrollTop < lastTop : atEnd) setFollowing(atEnd);
  lastTop = scrollTop;
});
element("to-live").addEventListener("click", () => setFollowing(true));
element("open-keyboard").addEventListener("click", ({ currentTarget }) => {
  currentTarget.ariaExpanded = keyboard.isOpen = !keyboard.isOpen;
});
addEventListener("keydown", ({ key }) => key === "End" && setFollowing(true));
addEventListener("hashchange", () => location.reload());
const resizes = new ResizeObserver(keepUp);
resizes.observe(scroller);
resizes.observe(element("transcript"));

showState("connecting");
follow(location.hash.slice(1), {
  onMessage: (message) => handlers[message.type]?.(message),
  onLost: () => showState("lost"),
  onRefused() {
    transcript.clear();
    showState("refused");
  },
});

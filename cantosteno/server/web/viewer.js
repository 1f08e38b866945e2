// The viewer's page: live text, and a plain word on whether it is live.

import { follow } from "./connection.js";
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
const WRITER_STATES = { writing: "live", open: "waiting", absent: "no-writer", none: "no-writer" };
const NEAR_THE_END_PX = 60;

const element = (id) => document.getElementById(id);
const scroller = element("scroller");
const transcript = new Transcript(element("transcript"));
let hearing;
let following = true;
let lastTop = 0;

function showState(state) {
  const [label, alarm] = STATES[state];
  if (element("state").textContent === label) return; // A screen reader would say it again.
  document.body.dataset.state = state;
  element("state").textContent = label;
  element("alarm").textContent = alarm ?? "";
  element("alarm").hidden = !alarm;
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
  },
  status: ({ writer, saving }) => showState(saving ? WRITER_STATES[writer] : "not-saving"),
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

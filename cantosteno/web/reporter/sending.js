// @ts-check
// Joins the keyboard, the plugged-in writer and the outbox to the feed, and warns of whatever has not been sent.

import { h, say, t, clock as timecode } from "../shared/ui.js";
import { BrowserId } from "./browser-id.js";
import { Keyboard } from "./keyboard.js";
import { isWritten, Outbox } from "./outbox.js";
import { moveFromTab, OutboxStore } from "./outbox-store.js";
import { ServerClock } from "./server-clock.js";
import { PluggedWriter } from "./writer/plugged-writer.js";

const IS_OPEN = "keyboard open";
const STORE_PATIENCE_MS = 2000;

// A store that never answers must not hold strokes back.
const briefly = (work) => Promise.race([work, new Promise((resolve) => setTimeout(resolve, STORE_PATIENCE_MS))]);

// `on(type, handle)` listens to the feed.
export function startSending({ hearing, send }, on) {
  const [store, clock] = [new OutboxStore(), new ServerClock(sessionStorage)];
  const browser = new BrowserId(localStorage);
  const outbox = new Outbox(hearing, store, clock, send, browser.id);
  const warning = h("p", { id: "unsent", role: "alert", hidden: true });
  const keyboard = new Keyboard((keys) => post({ keys }), announce);
  const writer = new PluggedWriter(`hearing ${hearing}`, {
    send,
    now,
    startRun: ({ id, protocol }) => outbox.startRun({ writer: id, protocol }),
    prepare: () => briefly(outbox.endOthersRuns()),
  });
  let [isJoined, isRefused, hearingState] = [false, false, null];
  /** @type {"not yet" | "nothing" | "unsent" | "all sent"} What `vouch` has said on this connection. */
  let vouched = "not yet";

  // If this computer has slept, the server is asked for the time again.
  function now() {
    const moment = clock.now();
    if (moment.time === null) announce();
    return moment;
  }

  function post(content) {
    now();
    outbox.add(content);
  }

  // A closed hearing is only read, so it takes no writer.
  function followState({ state }) {
    if (state === hearingState) return;
    if (state === "closed") writer.finish();
    else if (hearingState) writer.announce();
    else writer.resume();
    hearingState = state;
  }

  // The server answers with the layout and its time.
  function announce() {
    sessionStorage.setItem(IS_OPEN, keyboard.isOpen ? hearing : "");
    clock.asked();
    send({ type: "keyboard", open: keyboard.isWriting, browser: browser.id });
  }

  const hasUnsent = () => outbox.waiting.some(({ run }) => !run);

  // The server marks a gap when it loses this page, and removes it on hearing that nothing was lost.
  function vouch() {
    if (!outbox.isKept) browser.keepToThisPage();
    const unsent = hasUnsent();
    const isNews = vouched === "nothing" || (vouched === "unsent" && !unsent);
    if (!(isNews && browser.hasAll(outbox.hasCollected))) return;
    vouched = unsent ? "unsent" : "all sent";
    send({ type: "kept", unsent });
  }

  const warn = () => say(warning, warningFor(outbox, isJoined, isRefused));

  function leave() {
    [isJoined, vouched] = [false, "not yet"];
    outbox.lost();
    warn();
  }

  on("hello", () => {
    if (isJoined) return; // It also comes after each seal, on the same connection.
    announce();
    writer.announce();
    isJoined = true;
  });
  on("layout", async (layout) => {
    clock.answered(layout.time);
    keyboard.showLayout(layout);
    // Another tab may have gone off the record before this one's strokes, and that must be sent first.
    await briefly(outbox.collect());
    if (!isJoined) return;
    if (vouched === "not yet") vouched = "nothing";
    vouch();
    outbox.connected(layout.created);
  });
  on("tape", ({ strokes }) => clock.saw(Math.max(0, ...strokes.map(({ time }) => time))) && announce());
  on("saved", (message) => outbox.saved(message));
  on("status", () => outbox.collect()); // Another tab may have closed with strokes unsent.
  on("status", followState);
  on("status", () => send({ type: "present" })); // Unlike a timer, a message keeps its pace in a background tab.
  for (const type of ["to-writer", "listen-at", "detected"]) on(type, (message) => writer.receive(message));
  on("lost", leave);
  // The keyboard and the writer go on working, since the court does not stop when a link expires.
  on("refused", () => {
    isRefused = true;
    writer.giveWay();
    leave();
  });
  outbox.addEventListener("change", warn);
  outbox.addEventListener("change", vouch);
  addEventListener("pagehide", () => hasUnsent() || send({ type: "leaving" }));
  addEventListener("beforeunload", (event) => outbox.waiting.some(isWritten) && event.preventDefault());

  keyboard.isOpen = sessionStorage.getItem(IS_OPEN) === hearing;
  moveFromTab(hearing, store, outbox).then(() => outbox.collect());
  return { keyboard, writer, outbox, warning, direct: (state) => post({ state }) };
}

function warningFor(outbox, isJoined, isRefused) {
  const [waiting, elsewhere] = [outbox.waiting.filter(isWritten), outbox.elsewhere.filter(isWritten)];
  const { isKept } = outbox;
  // Only the server can tell how many strokes a writer's bytes hold.
  const firstBytes = waiting.find(({ bytes }) => bytes);
  const count = waiting.filter(({ bytes }) => !bytes).length;
  const since = firstBytes && timecode(firstBytes.moment.time ?? firstBytes.moment.local);
  const others = [...new Set(elsewhere.map(({ hearing }) => hearing))].join(", ");
  const next = isRefused
    ? t("請在此瀏覽器開啟新連結，便會送出。", "Open your new link in this browser to send them.")
    : t("重新連線後便會送出，請繼續速記。", "They will be sent when the connection returns. Keep writing.");
  return [
    !isKept &&
      t(
        "此瀏覽器未能保存未送出的筆劃，切勿關閉或重新載入此頁。",
        "This browser cannot store unsent strokes. Do not close or reload this page.",
      ),
    isKept &&
      count > 0 &&
      !isJoined &&
      t(`${count} 項未送出，已存於此瀏覽器。${next}`, `Unsent, and kept in this browser: ${count}. ${next}`),
    isKept &&
      since &&
      !isJoined &&
      t(`${since} 起的筆劃未送出，已存於此瀏覽器。${next}`, `Strokes since ${since} are kept in this browser. ${next}`),
    others &&
      t(
        `此瀏覽器另有 ${elsewhere.length} 項未送出，屬於另一聆訊（${others}）。請在此開啟該聆訊的速記員連結。`,
        `Unsent for another hearing (${others}): ${elsewhere.length}. Open its reporter's link in this browser.`,
      ),
  ]
    .filter(Boolean)
    .join("\n");
}

// @ts-check
// Joins the keyboard and the outbox to the feed, and warns of whatever has not been sent.

import { h, say, t } from "../shared/ui.js";
import { Keyboard } from "./keyboard.js";
import { Outbox } from "./outbox.js";
import { moveFromTab, OutboxStore } from "./outbox-store.js";
import { ServerClock } from "./server-clock.js";

const IS_OPEN = "keyboard open";
const STORE_PATIENCE_MS = 2000;

// `on(type, handle)` listens to the feed.
export function startSending({ hearing, send }, on) {
  const [store, clock] = [new OutboxStore(), new ServerClock(sessionStorage)];
  const outbox = new Outbox(hearing, store, clock, send);
  const warning = h("p", { id: "unsent", role: "alert", hidden: true });
  const keyboard = new Keyboard((keys) => post({ keys }), announce);
  let [isJoined, isRefused] = [false, false];

  function post(content) {
    if (clock.now().time === null) announce();
    outbox.add(content);
  }

  // The server answers with the layout and its time.
  function announce() {
    sessionStorage.setItem(IS_OPEN, keyboard.isOpen ? hearing : "");
    clock.asked();
    send({ type: "keyboard", open: keyboard.isWriting });
  }

  const warn = () => say(warning, warningFor(outbox, isJoined, isRefused));

  function leave() {
    isJoined = false;
    outbox.lost();
    warn();
  }

  on("hello", () => {
    if (!isJoined) announce(); // It also comes after each seal, on the same connection.
    isJoined = true;
  });
  on("layout", async (layout) => {
    clock.answered(layout.time);
    keyboard.showLayout(layout);
    // Another tab may have gone off the record before this one's strokes, and that must be sent first.
    // A store that never answers must not hold them back.
    await Promise.race([outbox.collect(), new Promise((resolve) => setTimeout(resolve, STORE_PATIENCE_MS))]);
    if (isJoined) outbox.connected(layout.created);
  });
  on("saved", (message) => outbox.saved(message));
  on("status", () => outbox.collect()); // Another tab may have closed with strokes unsent.
  on("lost", leave);
  // The keyboard goes on working, since the court does not stop when a link expires.
  on("refused", () => {
    isRefused = true;
    leave();
  });
  outbox.addEventListener("change", warn);
  addEventListener("beforeunload", (event) => outbox.waiting.length > 0 && event.preventDefault());

  keyboard.isOpen = sessionStorage.getItem(IS_OPEN) === hearing;
  moveFromTab(hearing, store, outbox).then(() => outbox.collect());
  return { keyboard, outbox, warning, direct: (state) => post({ state }) };
}

function warningFor({ waiting, elsewhere, isKept }, isJoined, isRefused) {
  const count = waiting.length;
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
    others &&
      t(
        `此瀏覽器另有 ${elsewhere.length} 項未送出，屬於另一聆訊（${others}）。請在此開啟該聆訊的速記員連結。`,
        `Unsent for another hearing (${others}): ${elsewhere.length}. Open its reporter's link in this browser.`,
      ),
  ]
    .filter(Boolean)
    .join("\n");
}

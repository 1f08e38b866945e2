// @ts-check
// Recording at the reporter's desk: the switch, the choice of microphone, the meter and the warnings.

import { OutboxStore } from "../reporter/outbox-store.js";
import { byId, changeButton, fill, h, prefer, preferences, say, t } from "../shared/ui.js";
import { Courier } from "./courier.js";
import { NO_ROOM } from "./indicator.js";
import { canRecord, Microphone, PACKET_MS } from "./microphone.js";
import { PieceOutbox } from "./piece-outbox.js";

const TICK_MS = 1000;
const TICKS_BETWEEN_CHORES = 5;
const QUIET_DB = -55;
const SILENCE_MS = 10_000;
const UNSENT_MS = 4000;
const ROOM_FOR_STROKES = 50e6; // bytes of the browser's storage

const WARNINGS = {
  silent: t("咪高峰已有 10 秒收不到聲音，請檢查。", "The microphone has heard nothing for 10 seconds. Check it."),
  failed: t(
    "未能錄音。請接上咪高峰，並允許此頁使用。",
    "Nothing is being recorded. Plug in a microphone, and let this page use it.",
  ),
  unable: t(
    "此瀏覽器不能錄音。請用 Chrome、Edge，或 Firefox 130、Safari 26 或更新版本。",
    "This browser cannot record. Use Chrome or Edge, or at least Firefox 130 or Safari 26.",
  ),
  full: t("錄音已停：此電腦的儲存空間快將用盡。", "Recording has stopped: this computer's storage is nearly full."),
  unkept: t(
    "此瀏覽器未能保存未送出的錄音，切勿關閉此頁。",
    "This browser cannot store unsent sound. Do not close this page.",
  ),
  refused: t("伺服器不接受此瀏覽器錄下的聲音。", "The server cannot take the sound that this browser records."),
};

/** @param {import("../reporter/outbox.js").Outbox} strokes */
export function addRecorder(session, strokes) {
  const recorder = new Recorder(session, strokes);
  byId("desk").querySelector(".actions").after(recorder.node);
  byId("notice").after(recorder.warning);
}

class Recorder {
  warning = h("p", { id: "audio-warning", role: "alert", hidden: true });
  #starter = changeButton("", () => this.#turn(true));
  #stopper = changeButton(t("停止錄音", "Stop recording"), () => this.#turn(false));
  #meter = h("meter", { min: -60, max: 0, value: -60, high: -3, optimum: -20, ariaLabel: t("音量", "Level") });
  #devices = h("select", { ariaLabel: t("咪高峰", "Microphone") });
  node = h("div", { id: "recorder" }, this.#starter, this.#stopper, this.#meter, this.#devices);
  #session;
  #strokes;
  #courier;
  #outbox;
  #name; // of this browser's note that it is the one that records, and of its tabs' lock
  #status = /** @type {{ recording?: string, state?: string }} */ ({});
  /** @type {Microphone | null} */
  #microphone = null;
  #work = Promise.resolve();
  #hasLock = false;
  #hasFailed = false;
  #isFull = false;
  #lastHeard = 0;
  #ticks = 0;

  constructor(session, strokes) {
    this.#session = session;
    this.#strokes = strokes;
    this.#name = `recording ${session.hearing}`;
    this.#courier = new Courier(session.hearing, strokes);
    this.#outbox = new PieceOutbox(session.hearing, new OutboxStore("audio outbox"), this.#courier);
    const refused = new Promise((resolve) => session.feed.addEventListener("refused", resolve));
    // One tab records, and the next takes over when it closes or its link ends.
    navigator.locks?.request(this.#name, () => {
      this.#hasLock = true;
      this.#outbox.collect();
      this.#update();
      return refused;
    });
    session.feed.addEventListener("status", ({ detail }) => this.#follow(detail));
    session.feed.addEventListener("refused", () => this.#follow({}));
    strokes.addEventListener("change", () => this.#update());
    this.#devices.onchange = () => this.#choose();
    navigator.mediaDevices?.addEventListener("devicechange", () => this.#listDevices());
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => this.#microphone?.wake(), true);
    addEventListener("pagehide", () => this.#microphone?.finishPiece());
    addEventListener("beforeunload", (event) => this.#outbox.isKept || event.preventDefault());
    setInterval(() => this.#tick(), TICK_MS);
    this.#listDevices();
    this.#draw();
  }

  get #isChosen() {
    return Boolean(this.#status.recording && localStorage.getItem(this.#name));
  }

  // The page's own unsent button counts, so that it stops during an outage too.
  get #isWanted() {
    const state = this.#strokes.waiting.findLast((entry) => entry.state)?.state ?? this.#status.state;
    return this.#isChosen && this.#hasLock && this.#status.recording === "on" && state === "sitting" && !this.#isFull;
  }

  #follow(status) {
    const wasOn = this.#status.recording;
    const isNews = wasOn || !this.#status.state;
    if (isNews && status.state && !status.recording) localStorage.removeItem(this.#name);
    this.#status = status;
    if (!wasOn && this.#isChosen) this.#courier.askTheTime();
    this.#update();
  }

  // Permission is asked for first, so that no page says Recording when nothing can be.
  async #turn(on) {
    (on ? this.#starter : this.#stopper).blur(); // Enter and Space lie beside the steno keys.
    if (on) {
      if (!canRecord()) throw new Error(WARNINGS.unable);
      const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => null);
      if (!stream) throw new Error(WARNINGS.failed);
      for (const track of stream.getTracks()) track.stop();
      await this.#courier.askTheTime();
      localStorage.setItem(this.#name, "here");
    } else localStorage.removeItem(this.#name);
    this.#update();
    await this.#session.api.put("audio/microphone", { on });
  }

  #choose() {
    prefer({ microphone: this.#devices.value });
    this.#devices.blur(); // A steno key would choose another.
    this.#inTurn(() => this.#stop());
    this.#update();
  }

  #tick() {
    const isDue = this.#ticks++ % TICKS_BETWEEN_CHORES === 0;
    if (this.#isChosen || this.#outbox.waiting.length) {
      if (isDue || !this.#courier.knowsTheTime) this.#courier.askTheTime();
      if (isDue) this.#checkRoom();
      if (isDue && this.#hasLock && this.#outbox.waiting.length < 2) this.#outbox.collect();
    }
    if (!this.#isWanted) this.#hasFailed = false;
    this.#outbox.send();
    this.#update(true);
  }

  async #checkRoom() {
    const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate()) ?? {};
    this.#isFull = quota - usage < ROOM_FOR_STROKES;
  }

  #update(mayRetry = false) {
    this.#draw();
    if (this.#isWanted === Boolean(this.#microphone) || (this.#hasFailed && this.#isWanted && !mayRetry)) return;
    this.#inTurn(() => (this.#isWanted ? this.#microphone || this.#start() : this.#stop()));
  }

  #inTurn(work) {
    this.#work = this.#work.then(work).then(() => this.#draw());
  }

  async #start() {
    const microphone = new Microphone({
      onPiece: ({ take, first, age, packets }) => this.#outbox.add(take, first, this.#courier.momentAgo(age), packets),
      onLevel: (peak) => this.#showLevel(peak),
      onFailure: () => this.#inTurn(() => this.#microphone === microphone && this.#fail()),
    });
    [this.#microphone, this.#lastHeard] = [microphone, performance.now()];
    try {
      await microphone.start(preferences.microphone);
    } catch {
      return this.#fail();
    }
    this.#listDevices();
  }

  #fail() {
    this.#hasFailed = true;
    return this.#stop();
  }

  async #stop() {
    const microphone = this.#microphone;
    this.#microphone = null;
    await microphone?.stop().catch(() => {});
    this.#meter.value = this.#meter.min;
  }

  #showLevel(peak) {
    const decibels = 20 * Math.log10(peak || 1e-9);
    this.#meter.value = decibels;
    this.#hasFailed = false;
    if (decibels > QUIET_DB) this.#lastHeard = performance.now();
  }

  // A browser names its microphones only once it has been allowed to use one.
  async #listDevices() {
    const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    const chosen = this.#microphone?.deviceId ?? preferences.microphone;
    const named = devices.filter(({ kind, label }) => kind === "audioinput" && label);
    const option = ({ deviceId, label }) => h("option", { value: deviceId, selected: deviceId === chosen }, label);
    fill(this.#devices, named.map(option)).hidden = !named.length;
  }

  #draw() {
    const idle = this.#status.recording ? t("在此錄音", "Record here") : t("開始錄音", "Record sound");
    say(this.#starter, this.#isChosen ? "" : idle);
    this.#stopper.hidden = !this.#status.recording;
    this.#meter.hidden = !this.#isChosen;
    const unsent = this.#outbox.waiting.reduce((sum, { count }) => sum + count * PACKET_MS, 0);
    const seconds = Math.round(unsent / 1000);
    const warnings = [
      this.#status.recording === "no-room" && NO_ROOM,
      this.#isChosen && this.#isFull && WARNINGS.full,
      this.#isWanted && this.#hasFailed && WARNINGS.failed,
      this.#microphone && performance.now() - this.#lastHeard > SILENCE_MS && WARNINGS.silent,
      this.#outbox.refusal === "bad-piece" && WARNINGS.refused,
      !this.#outbox.isKept && WARNINGS.unkept,
      this.#outbox.isKept &&
        unsent > UNSENT_MS &&
        t(`${seconds} 秒錄音未送出，已存於此瀏覽器。`, `Unsent sound, kept in this browser: ${seconds} s.`),
    ];
    this.warning.ariaLive = warnings.slice(0, -1).some(Boolean) ? "assertive" : "off";
    say(this.warning, warnings.filter(Boolean).join("\n"));
  }
}

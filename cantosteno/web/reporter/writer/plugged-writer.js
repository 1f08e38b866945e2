// @ts-check
// A writer that is plugged into this computer. This keeps its port open through replugs and reloads,
// and passes its bytes on. Only the server knows the protocols: docs/browser-writer.md has the messages.

import { randomId } from "../../shared/retries.js";
import { DEVICE_KINDS } from "./device-kinds.js";
import { keepScreenOn, pause, watchForSleep } from "./staying-awake.js";

const REMEMBERED = "writer";
const LOCK = "writer"; // Two tabs that both read one writer would each send every stroke.
const LOCK_PATIENCE_MS = 3000; // A tab that is loading has the lock for a moment.
const RETRY_MS = 250;
const GIVE_WAY_MS = 1000;
const LATE_MS = 20;
const FIRST_BAUD = 9600;
const LONGEST_CHUNK = 256; // bytes

/**
 * @typedef {object} Choice What the browser remembers.
 * @property {string} purpose No page for another hearing takes the writer unless it is told to.
 * @property {string} id It is new for each purpose, so a polled writer's other work counts as backlog.
 * @property {"serial" | "hid"} kind
 * @property {string} identity
 * @property {string} [protocol]
 * @property {number} baud
 * @property {boolean} [polled]
 * @property {number | null} [quiet_ms]
 */

/** @typedef {{ event: string, moment: any, bytes?: string, isLast?: boolean }} Chunk */

/**
 * @typedef {object} Host Where the bytes go.
 * @property {(message: object) => unknown} send It drops the message if there is no connection.
 * @property {() => any} now A chunk's `moment`.
 * @property {(choice: Choice) => (chunk: Chunk) => void} startRun It gives where to put a pushing writer's chunks.
 * @property {() => Promise<unknown>} [prepare] It is called once no other tab has the writer.
 */

const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

// It fires `change` when `state`, `protocol` or `misses` may have changed.
export class PluggedWriter extends EventTarget {
  /** @type {"off" | "other-tab" | "absent" | "busy" | "ambiguous" | "open"} */
  state = "off";
  // How many times something other than the test stroke has come.
  misses = 0;
  #purpose;
  #host;
  /** @type {Choice | null} */
  #choice = null;
  /** @type {import("./device-kinds.js").Connection | null} */
  #connection = null;
  /** @type {((chunk: Chunk) => void) | null} */
  #run = null;
  #stopping = new AbortController(); // It is aborted unless this tab has the writer, or is waiting for it.
  /** @type {Promise<unknown>} */
  #stopped = Promise.resolve();
  #takenAt = 0;
  #chunkCount = 0;

  /**
   * @param {string} purpose
   * @param {Host} host
   */
  constructor(purpose, host) {
    super();
    this.#purpose = purpose;
    this.#host = host;
    this.#stopping.abort();
    addEventListener("pagehide", () => this.#endRun());
  }

  // There is none while the test stroke is awaited.
  get protocol() {
    return this.#choice?.protocol;
  }

  // Takes up the writer that this browser last used for the same purpose, once no other tab has it.
  async resume() {
    if (!navigator.locks || !this.#stopping.signal.aborted) return;
    if (!this.#remembered())
      return navigator.locks.request(LOCK, { ifAvailable: true }, (lock) => lock && this.#host.prepare?.());
    this.#stopping = new AbortController();
    const { signal } = this.#stopping;
    this.#setState("other-tab");
    const hold = () => this.#hold(this.#remembered(), null, signal);
    this.#stopped = navigator.locks.request(LOCK, { signal }, hold).catch((error) => {
      this.#setState("off");
      if (!signal.aborted) throw error;
    });
  }

  /**
   * Call it from a click. It gives false if another tab has the writer.
   * @param {"serial" | "hid"} kind
   */
  async connect(kind) {
    const { choose, identityOf, protocol } = DEVICE_KINDS[kind];
    const device = await choose();
    if (!device) return true;
    await this.#stop();
    const [identity, known] = [identityOf(device), this.#remembered()];
    const fresh = { purpose: this.#purpose, id: randomId(), kind, identity, protocol, baud: FIRST_BAUD };
    const choice = known?.identity === identity ? known : fresh;
    this.#stopping = new AbortController();
    const { signal } = this.#stopping;
    const patience = AbortSignal.any([signal, AbortSignal.timeout(LOCK_PATIENCE_MS)]);
    return new Promise((resolve) => {
      const hold = () => {
        resolve(true);
        return this.#hold(choice, device, signal);
      };
      this.#stopped = navigator.locks.request(LOCK, { signal: patience }, hold).catch((error) => {
        this.#stopping.abort();
        resolve(false);
        if (error !== patience.reason) throw error;
      });
    });
  }

  async disconnect() {
    if (this.#choice) localStorage.removeItem(REMEMBERED);
    await this.#stop();
  }

  // The hearing is over, so nothing is lost from now on, and no gap is marked.
  finish() {
    this.#endRun("alive");
    return this.disconnect();
  }

  // For a page that the server will not hear again. It keeps the writer only until another tab asks for it.
  async giveWay() {
    const { signal } = this.#stopping;
    const isWanted = async () => (await navigator.locks.query()).pending.some(({ name }) => name === LOCK);
    while (this.#choice && !signal.aborted) {
      await pause(GIVE_WAY_MS);
      if (await isWanted()) break;
    }
    await this.#stop();
  }

  // Call it on each new connection to the server, and when the hearing's state changes.
  announce() {
    this.#add({ event: "alive" });
    if (this.#choice) this.#tellServer();
  }

  // Takes the server's `to-writer`, `listen-at` and `detected`.
  receive({ type, ...message }) {
    if (type === "to-writer") return this.#connection?.write?.(fromHex(message.bytes));
    if (this.#job !== "detect") return;
    const isSameRate = message.baud === this.#choice.baud;
    if (type === "listen-at") {
      this.#choice.baud = message.baud;
      this.misses = message.misses;
    } else if (type === "detected") {
      Object.assign(this.#choice, message);
      this.#begin();
      if (this.#connection && isSameRate) this.#add({ event: "opened" });
      this.#tellServer();
    }
    if (!isSameRate) this.#connection?.close();
    this.dispatchEvent(new Event("change"));
  }

  get #job() {
    if (!this.#choice) return "none";
    if (!this.#choice.protocol) return "detect";
    return this.#choice.polled ? "poll" : "listen";
  }

  /** @returns {Choice | null} */
  #remembered() {
    const choice = JSON.parse(localStorage.getItem(REMEMBERED));
    return choice?.purpose === this.#purpose ? choice : null;
  }

  #stop() {
    this.#stopping.abort();
    this.#connection?.close();
    return this.#stopped;
  }

  // Runs for as long as this tab has the lock.
  async #hold(choice, chosenDevice, signal) {
    await this.#host.prepare?.();
    if (choice && !signal.aborted) {
      [this.#choice, this.#takenAt, this.misses] = [choice, Date.now(), 0];
      if (choice.protocol) this.#begin();
      else localStorage.removeItem(REMEMBERED);
      keepScreenOn(signal);
      watchForSleep(this.#host.now, (lastAwake) => this.#wake(lastAwake), signal);
      for (let device = chosenDevice; !signal.aborted; await pause(RETRY_MS)) device = await this.#read(device, signal);
      this.#endRun();
      this.#choice = null;
      this.#tellServer();
    }
    this.#stopping.abort();
    this.#setState("off");
  }

  #begin() {
    localStorage.setItem(REMEMBERED, JSON.stringify(this.#choice));
    if (this.#job === "listen") this.#run = this.#host.startRun(this.#choice);
  }

  #endRun(event = "closed") {
    this.#add({ event, isLast: true });
    this.#run = null;
  }

  // A port can stay open through sleep, but nothing was read from it.
  #wake(lastAwake) {
    this.#takenAt = Date.now();
    if (!this.#connection) return;
    this.#add({ event: "closed", moment: lastAwake });
    this.#add({ event: "opened" });
  }

  // Reads until the port closes, and gives the device to try first next time.
  async #read(lastDevice, signal) {
    const { kind, identity, baud } = this.#choice;
    const { attached, identityOf, open } = DEVICE_KINDS[kind];
    const devices = await attached().catch(() => []);
    // If two look alike, one may be another court's, so a person must choose.
    const fitting = devices.includes(lastDevice) ? [lastDevice] : devices.filter((d) => identityOf(d) === identity);
    if (fitting.length !== 1) return this.#setState(fitting.length ? "ambiguous" : "absent");

    const listener = { onBytes: (bytes) => this.#hear(bytes), onDamage: () => this.#add({ event: "damaged" }) };
    this.#connection = await open(fitting[0], baud, listener).catch(() => null);
    if (this.#connection) {
      this.#add({ event: "opened" });
      this.#setState("open");
      if (signal.aborted || baud !== this.#choice.baud) this.#connection.close();
      await this.#connection.ended;
      this.#connection = null;
      this.#add({ event: "closed" });
      if (!signal.aborted) this.#setState("absent");
    } else {
      this.#setState("busy");
    }
    return fitting[0];
  }

  /** @param {Uint8Array} bytes */
  #hear(bytes) {
    const moment = this.#host.now();
    for (let start = 0; start < bytes.length; start += LONGEST_CHUNK) {
      const hex = toHex(bytes.subarray(start, start + LONGEST_CHUNK));
      if (this.#job === "listen") this.#add({ event: "bytes", bytes: hex, moment });
      else this.#host.send({ type: "heard", bytes: hex });
    }
    if (this.#choice.quiet_ms) this.#markSilence(this.#choice.quiet_ms, moment);
  }

  // The stroke that a silence ends was written when its last bytes came.
  async #markSilence(milliseconds, moment) {
    const [count, due] = [++this.#chunkCount, performance.now() + milliseconds];
    await pause(milliseconds);
    // A page that was busy may not yet have read bytes that came in time, and must not split their stroke.
    if (performance.now() > due + LATE_MS) await pause(LATE_MS);
    if (count === this.#chunkCount) this.#add({ event: "quiet", moment });
  }

  #add(chunk) {
    this.#run?.({ moment: chunk.moment ?? this.#host.now(), ...chunk });
  }

  #setState(state) {
    if (state === this.state) return;
    this.state = state;
    if (this.#choice) this.#tellServer();
    this.dispatchEvent(new Event("change"));
  }

  #tellServer() {
    const state = ["off", "other-tab"].includes(this.state) ? "absent" : this.state;
    const held = this.#choice && { writer: this.#choice.id, held_ms: Math.max(0, Date.now() - this.#takenAt) };
    this.#host.send({ type: "port", job: this.#job, state, ...held });
  }
}

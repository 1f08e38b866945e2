// @ts-check
// Holds the reporter's strokes and changes of state until the server says that they are on its disk.
//
// Each page numbers its own entries in its own epoch, and puts them in a store that all the
// browser's tabs share. Any page for the same hearing sends whatever it finds there, with whichever
// link it has. The server takes each entry once, so it does no harm when two tabs both send one.
//
// A plugged-in writer's chunks of bytes form a run, with an epoch of its own. The last chunk that was
// saved stays in the store with the server's `place`, from which any server can read on.

import { randomId } from "../shared/retries.js";

const MOST_IN_A_MESSAGE = 200;
const MOST_CHUNKS_IN_A_MESSAGE = 80; // The longest would otherwise pass the limit of 64 KiB.

/**
 * @typedef {object} Entry
 * @property {string} hearing
 * @property {number | null} created Two hearings can have one name, but not one time of creation.
 * @property {string} epoch
 * @property {number} sequence
 * @property {number} order It never falls within an epoch, even if the clock does.
 * @property {import("./server-clock.js").Moment} moment
 * @property {string[]} [keys]
 * @property {string} [state]
 * @property {{ writer: string, protocol: string }} [run] The rest belong to a writer's chunk.
 * @property {string} [event]
 * @property {string} [bytes]
 * @property {boolean} [isLast] of its run
 * @property {string} [place] It has one once it is saved.
 */

/**
 * @typedef {object} Store Its calls take effect in the order in which they are made.
 * @property {() => Promise<Entry[]>} all
 * @property {(entries: Entry[]) => Promise<unknown>} put
 * @property {(entries: Entry[]) => Promise<unknown>} remove
 * @property {(entry: Entry) => Promise<unknown>} advance It takes the place of its run so far, unless it is the last.
 */

// A chunk that only says how the port stands holds nothing that the reporter wrote.
export const isWritten = (entry) => !entry.run || Boolean(entry.bytes);

const idOf = ({ epoch, sequence }) => `${epoch} ${sequence}`;

// It fires `change` when `waiting`, `elsewhere` or `isKept` may have changed.
export class Outbox extends EventTarget {
  /** @type {Entry[]} This hearing's entries, oldest first. */
  waiting = [];
  /** @type {Entry[]} Those that the store has for other hearings. */
  elsewhere = [];
  // Whether the store has ever been read.
  hasCollected = false;
  #hearing;
  #store;
  #clock;
  #send;
  #created = null;
  #ownEpochs = new Set();
  #addNext;
  /** @type {Map<string, Entry>} The last saved chunk of each run. */
  #places = new Map();
  #order = 0;
  #unkept = new Set();
  /** @type {"offline" | "ready" | "sending"} */
  #phase = "offline";

  /**
   * @param {string} hearing
   * @param {Store} store
   * @param {import("./server-clock.js").ServerClock} clock
   * @param {(message: object) => boolean} send It gives false if there is no connection.
   * @param {string} browser Its id, which tells the server whose keyboard wrote last.
   */
  constructor(hearing, store, clock, send, browser = "") {
    super();
    this.#hearing = hearing;
    this.#store = store;
    this.#clock = clock;
    this.#send = send;
    this.#addNext = this.#startEpoch(`${browser}/`);
  }

  // Whether all that is waiting would outlive this page.
  get isKept() {
    return !this.waiting.some((entry) => this.#unkept.has(entry));
  }

  /** @param {{ keys: string[] } | { state: string }} content */
  add(content) {
    this.#addNext({ ...content, moment: this.#clock.now() });
  }

  /**
   * @param {Entry["run"]} run
   * @returns {(chunk: import("./writer/plugged-writer.js").Chunk) => void}
   */
  startRun(run) {
    const addNext = this.#startEpoch();
    return (chunk) => addNext({ ...chunk, run });
  }

  // Call it only when no other tab has the writer. A tab that crashed could not say that its port closed.
  async endOthersRuns() {
    await this.collect();
    const chunks = [...this.#places.values(), ...this.waiting].filter((entry) => entry.run && this.#isOurs(entry));
    for (const last of new Map(chunks.map((entry) => [entry.epoch, entry])).values()) {
      if (last.isLast || this.#ownEpochs.has(last.epoch)) continue;
      const { bytes, place, ...same } = last;
      this.#keep({ ...same, sequence: last.sequence + 1, event: "closed", isLast: true });
    }
    this.take(this.elsewhere);
  }

  // Takes on what other pages have left in the store.
  async collect() {
    const stored = await this.#store.all().catch(() => null);
    this.hasCollected ||= stored !== null;
    this.take((stored ?? []).filter(({ epoch }) => !this.#ownEpochs.has(epoch)));
  }

  /** @param {Entry[]} entries All that other pages are known to have left. */
  take(entries) {
    for (const entry of entries) if (entry.place) this.#notePlace(entry);
    const known = new Map([...entries, ...this.waiting].map((entry) => [idOf(entry), entry]));
    const all = [...known.values()].filter((entry) => !this.#isBehindPlace(entry));
    all.sort((a, b) => a.order - b.order || a.epoch.localeCompare(b.epoch) || a.sequence - b.sequence);
    this.waiting = all.filter((entry) => this.#isOurs(entry));
    this.elsewhere = all.filter((entry) => !this.#isOurs(entry));
    this.#carryOn();
  }

  // Nothing is sent until the server has said which hearing this is.
  connected(created) {
    this.#created = created;
    if (this.#phase === "offline") this.#phase = "ready";
    this.take(this.elsewhere);
  }

  lost() {
    this.#phase = "offline";
  }

  /** @param {{ epoch: string, through: number, place?: string }} answer */
  saved({ epoch, through, place }) {
    const isSaved = (entry) => entry.epoch === epoch && entry.sequence <= through;
    const done = this.waiting.filter(isSaved);
    // What cannot be removed is only sent again by a later page.
    if (!place) this.#store.remove(done).catch(() => {});
    else if (done.length) {
      const last = { ...done.at(-1), bytes: undefined, place };
      this.#notePlace(last);
      this.#store.advance(last).catch(() => {});
    }
    this.waiting = this.waiting.filter((entry) => !isSaved(entry));
    if (this.#phase === "sending") this.#phase = "ready";
    this.#carryOn();
  }

  #startEpoch(prefix = "") {
    let [epoch, sequence] = [prefix + randomId(), 0];
    this.#ownEpochs.add(epoch);
    return (content) => {
      // It rises even within a millisecond, so that a button keeps its place among a writer's chunks.
      this.#order = Math.max(this.#order + 0.01, content.moment.local);
      const place = { epoch, sequence: ++sequence, order: this.#order };
      this.#keep({ hearing: this.#hearing, created: this.#created, ...place, ...content });
      this.#carryOn();
    };
  }

  /** @param {Entry} entry */
  #keep(entry) {
    this.waiting.push(entry);
    this.#store.put([entry]).catch(() => {
      this.#unkept.add(entry);
      this.#carryOn();
    });
  }

  #notePlace(entry) {
    if (!this.#isBehindPlace(entry)) this.#places.set(entry.epoch, entry);
  }

  #isBehindPlace({ epoch, sequence }) {
    return sequence <= (this.#places.get(epoch)?.sequence ?? 0);
  }

  #isOurs({ hearing, created }) {
    return hearing === this.#hearing && (!created || !this.#created || created === this.#created);
  }

  #carryOn() {
    if (this.#phase === "ready" && this.waiting.length && this.#send(this.#nextMessage())) this.#phase = "sending";
    this.dispatchEvent(new Event("change"));
  }

  #nextMessage() {
    const [{ epoch, sequence: first, state, moment, run }] = this.waiting;
    const timeOf = (entry) => this.#clock.timeOf(entry.moment);
    if (state) return { type: "state", epoch, first, state, time: this.#clock.timeOf(moment) };
    const batch = this.waiting.slice(0, run ? MOST_CHUNKS_IN_A_MESSAGE : MOST_IN_A_MESSAGE);
    const end = batch.findIndex(
      (entry, index) => entry.state || entry.epoch !== epoch || entry.sequence !== first + index,
    );
    if (end > 0) batch.length = end;
    if (!run)
      return { type: "strokes", epoch, first, strokes: batch.map(({ keys }) => keys), times: batch.map(timeOf) };
    const chunks = batch.map((entry) => ({ event: entry.event, bytes: entry.bytes, time: timeOf(entry) }));
    return { type: "bytes", ...run, epoch, first, place: this.#places.get(epoch)?.place, chunks };
  }
}

// @ts-check
// Holds the reporter's strokes and changes of state until the server says that they are on its disk.
//
// Each page numbers its own entries in its own epoch, and puts them in a store that all the
// browser's tabs share. Any page for the same hearing sends whatever it finds there, with whichever
// link it has. The server takes each entry once, so it does no harm when two tabs both send one.

import { randomId } from "../shared/retries.js";

const MOST_IN_A_MESSAGE = 200;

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
 */

/**
 * @typedef {object} Store Its calls take effect in the order in which they are made.
 * @property {() => Promise<Entry[]>} all
 * @property {(entries: Entry[]) => Promise<unknown>} put
 * @property {(entries: Entry[]) => Promise<unknown>} remove
 */

const idOf = ({ epoch, sequence }) => `${epoch} ${sequence}`;

// It fires `change` when `waiting`, `elsewhere` or `isKept` may have changed.
export class Outbox extends EventTarget {
  /** @type {Entry[]} This hearing's entries, oldest first. */
  waiting = [];
  /** @type {Entry[]} Those that the store has for other hearings. */
  elsewhere = [];
  #hearing;
  #store;
  #clock;
  #send;
  #created = null;
  #epoch = randomId();
  #sequence = 0;
  #order = 0;
  #unkept = new Set();
  /** @type {"offline" | "ready" | "sending"} */
  #phase = "offline";

  /**
   * @param {string} hearing
   * @param {Store} store
   * @param {import("./server-clock.js").ServerClock} clock
   * @param {(message: object) => boolean} send It gives false if there is no connection.
   */
  constructor(hearing, store, clock, send) {
    super();
    this.#hearing = hearing;
    this.#store = store;
    this.#clock = clock;
    this.#send = send;
  }

  // Whether all that is waiting would outlive this page.
  get isKept() {
    return !this.waiting.some((entry) => this.#unkept.has(entry));
  }

  /** @param {{ keys: string[] } | { state: string }} content */
  add(content) {
    const moment = this.#clock.now();
    this.#order = Math.max(this.#order, moment.local);
    const place = { epoch: this.#epoch, sequence: ++this.#sequence, order: this.#order };
    const entry = { hearing: this.#hearing, created: this.#created, ...place, moment, ...content };
    this.waiting.push(entry);
    this.#store.put([entry]).catch(() => {
      this.#unkept.add(entry);
      this.#carryOn();
    });
    this.#carryOn();
  }

  // Takes on what other pages have left in the store.
  async collect() {
    const stored = await this.#store.all().catch(() => []);
    this.take(stored.filter(({ epoch }) => epoch !== this.#epoch));
  }

  /** @param {Entry[]} entries All that other pages are known to have left. */
  take(entries) {
    const all = [...new Map([...entries, ...this.waiting].map((entry) => [idOf(entry), entry])).values()];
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

  saved({ epoch, through }) {
    const isSaved = (entry) => entry.epoch === epoch && entry.sequence <= through;
    // What cannot be removed is only sent again by a later page.
    this.#store.remove(this.waiting.filter(isSaved)).catch(() => {});
    this.waiting = this.waiting.filter((entry) => !isSaved(entry));
    if (this.#phase === "sending") this.#phase = "ready";
    this.#carryOn();
  }

  #isOurs({ hearing, created }) {
    return hearing === this.#hearing && (!created || !this.#created || created === this.#created);
  }

  #carryOn() {
    if (this.#phase === "ready" && this.waiting.length && this.#send(this.#nextMessage())) this.#phase = "sending";
    this.dispatchEvent(new Event("change"));
  }

  #nextMessage() {
    const [{ epoch, sequence: first, state, moment }] = this.waiting;
    if (state) return { type: "state", epoch, first, state, time: this.#clock.timeOf(moment) };
    const run = this.waiting.slice(0, MOST_IN_A_MESSAGE);
    const end = run.findIndex(
      (entry, index) => entry.state || entry.epoch !== epoch || entry.sequence !== first + index,
    );
    if (end > 0) run.length = end;
    const times = run.map((entry) => this.#clock.timeOf(entry.moment));
    return { type: "strokes", epoch, first, strokes: run.map(({ keys }) => keys), times };
  }
}

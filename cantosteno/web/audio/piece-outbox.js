// @ts-check
// Holds the pieces of a recording until the server says that they are on its disk.
//
// It has a store and a connection of its own, so that sound never delays a stroke. Any reporter's
// page for the hearing sends what it finds in the store, and the server takes each packet once.

import { PACKET_MS } from "./microphone.js";

const MOST_PACKETS = 250; // in one request
const ALONE_MS = 2300;
const MOST_DRIFT_MS = 100;
const HOPELESS = ["not-recording", "bad-piece", "too-low", "too-high"];

/**
 * @typedef {object} Piece
 * @property {string} hearing
 * @property {string} epoch its take
 * @property {number} sequence how many of the take's packets came before it
 * @property {number} count of its packets
 * @property {import("../reporter/server-clock.js").Moment} moment when it began
 * @property {Uint8Array} body each packet after its length
 */

/**
 * @typedef {object} Courier
 * @property {(query: { take: string, first: number, time: number }, bodies: Uint8Array[]) => Promise<unknown>} post
 *   A refusal has a `code`.
 * @property {(moment: Piece["moment"]) => number | null} timeOf
 * @property {() => boolean} isReady
 */

export class PieceOutbox {
  /** @type {Piece[]} */
  waiting = [];
  refusal = ""; // the code for the last piece that could never be taken, until another is
  #hearing;
  #store;
  #courier;
  #unkept = new Set();
  #isSending = false;

  /** @param {Courier} courier */
  constructor(hearing, store, courier) {
    this.#hearing = hearing;
    this.#store = store;
    this.#courier = courier;
  }

  // Whether all that is waiting would outlive this page.
  get isKept() {
    return this.#unkept.size === 0;
  }

  add(take, first, moment, packets) {
    const body = Uint8Array.from(packets.flatMap((packet) => [packet.length, ...packet]));
    const piece = { hearing: this.#hearing, epoch: take, sequence: first, count: packets.length, moment, body };
    this.waiting.push(piece);
    this.#store.put([piece]).catch(() => this.waiting.includes(piece) && this.#unkept.add(piece));
    return this.send();
  }

  // Takes on what other pages have left in the store.
  async collect() {
    const idOf = ({ epoch, sequence }) => `${epoch} ${sequence}`;
    const stored = (await this.#store.all().catch(() => [])).filter(({ hearing }) => hearing === this.#hearing);
    const known = new Set(this.waiting.map(idOf));
    this.waiting = [...stored.filter((piece) => !known.has(idOf(piece))), ...this.waiting];
    return this.send();
  }

  // It stops at a failure that may pass, so call it again now and then.
  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.#isDue() && this.#courier.isReady()) {
      const run = this.#nextRun();
      try {
        await this.#post(run);
        this.refusal = "";
      } catch ({ code }) {
        if (!HOPELESS.includes(code)) break;
        this.refusal = code;
      }
      this.waiting = this.waiting.filter((piece) => !run.includes(piece));
      for (const piece of run) this.#unkept.delete(piece);
      this.#store.remove(run).catch(() => {}); // What stays is only sent again.
    }
    this.#isSending = false;
  }

  // Pieces are stored singly and sent in pairs, which halves the server's work.
  #isDue() {
    return this.waiting.length > 1 || this.waiting.some(({ moment }) => Math.abs(Date.now() - moment.local) > ALONE_MS);
  }

  // Sound of unknown time might be from off the record, so it is dropped and shows as a hole.
  #post(run) {
    const [{ epoch: take, sequence: first, moment }] = run;
    const time = this.#courier.timeOf(moment);
    const bodies = run.map(({ body }) => body);
    return time === null ? null : this.#courier.post({ take, first, time }, bodies);
  }

  // After an outage, pieces that follow each other in time go together.
  #nextRun() {
    const [head] = this.waiting;
    const run = [];
    let count = 0;
    for (const piece of this.waiting) {
      const follows = piece.epoch === head.epoch && piece.sequence === head.sequence + count;
      const isInStep = Math.abs(piece.moment.local - head.moment.local - count * PACKET_MS) < MOST_DRIFT_MS;
      if (!follows || !isInStep || count + piece.count > MOST_PACKETS) break;
      run.push(piece);
      count += piece.count;
    }
    return run;
  }
}

// @ts-check
// The server's time, as well as this page can tell it, through an outage and a reload too.

const OFFSET = "clock offset";
const JUMP_MS = 2000;

/**
 * @typedef {object} Moment
 * @property {number | null} time By the server's clock, if that was known.
 * @property {number} local By this computer's clock.
 * @property {number} origin It moves when this computer sleeps or has its clock changed.
 */

export class ServerClock {
  #storage;
  #clocks;
  #offset;
  #origin;
  #askedAt = 0;

  /** @param {Pick<Storage, "getItem" | "setItem">} storage */
  constructor(storage, clocks = { wall: () => Date.now(), steady: () => performance.now() }) {
    this.#storage = storage;
    this.#clocks = clocks;
    this.#offset = JSON.parse(storage.getItem(OFFSET));
    this.#origin = this.#originNow();
  }

  asked() {
    this.#askedAt = this.#clocks.steady();
  }

  // The server read its clock about half-way between the question and the answer.
  answered(time) {
    this.#origin = this.#originNow();
    this.#setOffset(Math.round(time + (this.#clocks.steady() - this.#askedAt) / 2 - this.#clocks.wall()));
  }

  // What the reporter does after seeing a stroke must not be timed before it.
  // It gives true if the clock was so far behind that the server should be asked again.
  saw(time) {
    const behind = time - (this.now().time ?? time);
    if (behind > 0) this.#setOffset(this.#offset + behind);
    return behind > JUMP_MS;
  }

  /** @returns {Moment} */
  now() {
    const [local, origin] = [this.#clocks.wall(), this.#originNow()];
    if (Math.abs(origin - this.#origin) > JUMP_MS) this.#setOffset(null);
    return { time: this.#offset === null ? null : local + this.#offset, local, origin };
  }

  /**
   * A moment from before the server answered can still be timed, unless the clock has jumped since.
   * @param {Moment} moment
   */
  timeOf({ time, local, origin }) {
    const isComparable = this.#offset !== null && Math.abs(origin - this.#origin) <= JUMP_MS;
    return time ?? (isComparable ? local + this.#offset : null);
  }

  #originNow() {
    return this.#clocks.wall() - this.#clocks.steady();
  }

  #setOffset(offset) {
    this.#offset = offset;
    this.#storage.setItem(OFFSET, JSON.stringify(offset));
  }
}

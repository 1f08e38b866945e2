// @ts-check
// Carries pieces to the server, and keeps the time by the server's clock.

import { ServerClock } from "../reporter/server-clock.js";
import { token } from "../shared/api.js";

const PATIENCE_MS = 10_000;
const STALLED_MS = 500;
const SLOWER_MS = 2; // The quickest answer counts for less as it ages, since the clocks drift apart.

export class Courier {
  #address;
  #strokes;
  #clock = new ServerClock({ getItem: () => null, setItem: () => {} });
  #quickest = Infinity;
  #isAsking = false;

  /** @param {import("../reporter/outbox.js").Outbox} strokes */
  constructor(hearing, strokes) {
    this.#address = `v1/hearings/${encodeURIComponent(hearing)}/audio`;
    this.#strokes = strokes;
  }

  get knowsTheTime() {
    return this.#clock.now().time !== null;
  }

  // An unsent stroke may have gone off the record, so the server must have it before the sound.
  isReady() {
    const [oldest] = this.#strokes.waiting;
    return this.knowsTheTime && !(oldest && Date.now() - oldest.moment.local > STALLED_MS);
  }

  momentAgo(age) {
    const { time, local, origin } = this.#clock.now();
    return { time: time === null ? null : time - age, local: local - age, origin };
  }

  timeOf(moment) {
    return this.#clock.timeOf(moment);
  }

  post(query, bodies) {
    return this.#call(`pieces?${new URLSearchParams(query)}`, { method: "POST", body: new Blob(bodies) });
  }

  // A slow answer says little of the server's time, and is used only for want of a better.
  async askTheTime() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    const asked = performance.now();
    this.#clock.asked();
    try {
      const { time } = await this.#call("time");
      const took = performance.now() - asked;
      this.#quickest += SLOWER_MS;
      if (took <= this.#quickest || !this.knowsTheTime) {
        this.#quickest = took;
        this.#clock.answered(time);
      }
    } catch {
      this.#quickest += SLOWER_MS; // The page already says when the server cannot be reached.
    }
    this.#isAsking = false;
  }

  async #call(path, options) {
    const headers = { Authorization: `Bearer ${token}` };
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const reply = await fetch(`${this.#address}/${path}`, { ...options, headers, signal, priority: "low" });
    const answer = await reply.json();
    if (!reply.ok) throw answer;
    return answer;
  }
}

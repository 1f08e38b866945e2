// @ts-check
// Keys can come faster than the server answers, and each must act on the last one's result.

import { attempt } from "../shared/ui.js";

export class RequestQueue {
  #turn = Promise.resolve();
  #waiting = 0; // how many actions are in the queue
  #refused = []; // Each brings back some typing, or a dialog, whose change was not made.
  #isTyping;

  constructor(isTyping) {
    this.#isTyping = isTyping;
  }

  add(action) {
    this.#waiting++;
    this.#turn = this.#turn.then(async () => {
      const result = await attempt(action);
      if (!--this.#waiting) this.returnRefused();
      return result;
    });
    return this.#turn;
  }

  keepRefused(bringBack) {
    this.#refused.push(bringBack);
  }

  // It waits for the keys that were pressed meanwhile, which were meant for other places.
  returnRefused() {
    if (!(this.#waiting || this.#isTyping())) this.#refused.shift()?.();
  }
}

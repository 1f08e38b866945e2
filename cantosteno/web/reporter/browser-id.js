// @ts-check
// Names this browser to the server, for as long as its store has every stroke that is unsent.

import { randomId } from "../shared/retries.js";

const KEY = "browser id";
const LONGEST = 30; // With a random part after it, it must fit an epoch's 64 characters.

export class BrowserId {
  #storage;
  #isNew;
  #isThisPagesAlone = false;

  /** @param {Pick<Storage, "getItem" | "setItem">} storage */
  constructor(storage) {
    const stored = storage.getItem(KEY);
    this.#storage = storage;
    this.#isNew = !stored;
    this.id = stored || randomId().slice(0, LONGEST);
    this.#store(this.id);
  }

  // A stroke that could not be stored would be lost with this page, so no other page may vouch for it.
  keepToThisPage() {
    if (this.#storage.getItem(KEY) !== this.id) return;
    this.#isThisPagesAlone = true;
    this.#store("");
  }

  // Whether this page has every unsent stroke that was written under the id.
  hasAll(hasReadTheStore) {
    const isOurs = this.#isThisPagesAlone || this.#storage.getItem(KEY) === this.id;
    return isOurs && (this.#isNew || hasReadTheStore);
  }

  #store(id) {
    try {
      this.#storage.setItem(KEY, id);
    } catch {
      this.#isThisPagesAlone = true; // A full disk must not stop the keyboard.
    }
  }
}

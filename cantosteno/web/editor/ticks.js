// @ts-check
// Which of a global's places are to change. A person's choice outlasts each new preview.

/** @typedef {{ first: number, chosen?: boolean, ordinary?: boolean }} Place */

export class Ticks {
  /** @type {Place[]} */
  places = [];
  /** @type {Map<number, boolean>} */
  #decided = new Map();

  /** @param {Place} place */
  has({ first, chosen, ordinary }) {
    return this.#decided.get(first) ?? !(chosen || ordinary);
  }

  /**
   * @param {Place[]} places
   * @param {boolean} isTicked
   */
  set(places, isTicked) {
    for (const { first } of places) this.#decided.set(first, isTicked);
  }

  // Call before each new preview is shown, since its places may have moved.
  follow(currentId) {
    for (const [first, isTicked] of [...this.#decided]) this.#decided.set(currentId(first), isTicked);
  }

  get decidedIds() {
    return [...this.#decided.keys()];
  }

  get ids() {
    return this.places.filter((place) => this.has(place)).map(({ first }) => first);
  }
}

// @ts-check
// The ids that inserted tokens have given up, as far as the server has told of them since its `hello`.

const ID_STEP = 100_000; // Its multiples never move.

export class KnownMoves {
  #newIds = new Map();
  /** @type {{ start: number, end: number }[]} */
  #stretches = [];

  // `moved` has a pair for every id from `start` up to `end` that has been given up.
  add({ start, end, moved }) {
    this.#stretches.push({ start, end });
    for (const [old, present] of moved) this.#newIds.set(old, present);
  }

  // Whether it knows what has become of this id.
  covers(id) {
    const mayMove = Number.isFinite(id) && id % ID_STEP > 0;
    return !mayMove || this.#stretches.some(({ start, end }) => start <= id && id < end);
  }

  currentId(id) {
    return this.#newIds.get(id) ?? id;
  }
}

// @ts-check
// Tells what a person has changed in a form from what the server has changed under it.

/** @typedef {Record<string, string | boolean>} Values By the name of the field. */

export class FormValues {
  /** @type {Values} */
  #stored = {};

  /**
   * Takes in the server's values. It gives those to put in the fields that the person has left
   * alone, and those that someone else has changed under what the person has typed.
   * @param {Values} latest
   * @param {Values} shown
   */
  follow(latest, shown) {
    /** @type {Values[]} */
    const [untouched, overtaken] = [{}, {}];
    for (const [name, value] of Object.entries(latest)) {
      const isUntouched = !(name in this.#stored) || shown[name] === this.#stored[name];
      if (value !== shown[name] && isUntouched) untouched[name] = value;
      else if (value !== shown[name] && value !== this.#stored[name]) overtaken[name] = value;
      this.#stored[name] = value;
    }
    return { untouched, overtaken };
  }

  /** @param {Values} shown */
  changes(shown) {
    return Object.fromEntries(Object.entries(shown).filter(([name, value]) => value !== this.#stored[name]));
  }

  /**
   * These fields follow the server again, which may have tidied what was typed.
   * @param {Values} changes
   */
  saved(changes) {
    Object.assign(this.#stored, changes);
  }
}

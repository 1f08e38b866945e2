// @ts-check
// Gives each change an idempotency key, so that sending it again after a lost reply does it once.

// A setting that is given again much later, or after another change, is a new decision and no retry.
const SETTING_RETRY_MS = 60_000;

/** @typedef {{ key: string, body: unknown, name: string, expires: number }} Attempt */

export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * The `seen` of an edit moves on once the edit itself comes back on the feed, so it is left out.
 * @param {unknown} body
 */
function fingerprint(body) {
  if (body instanceof File) return `${body.name} ${body.size} ${body.lastModified}`;
  return JSON.stringify(body, (name, value) => (name === "seen" ? undefined : value));
}

export class Retries {
  /** @type {Map<string, Attempt>} */
  #unanswered = new Map();

  /**
   * The key and the body to send. A retry gets those of the first try.
   * @param {string} method
   * @param {string} address
   * @param {unknown} body
   * @param {number} time in milliseconds
   * @returns {Attempt}
   */
  begin(method, address, body, time) {
    const name = `${method} ${address} ${fingerprint(body)}`;
    for (const earlier of this.#unanswered.values()) {
      const isSetting = earlier.expires < Infinity;
      if (isSetting && (earlier.name !== name || earlier.expires <= time)) this.answered(earlier);
    }
    const expires = method === "POST" ? Infinity : time + SETTING_RETRY_MS;
    const attempt = this.#unanswered.get(name) ?? { key: randomId(), body, name, expires };
    this.#unanswered.set(name, attempt);
    return attempt;
  }

  /**
   * Call it once the server has said whether the change was made.
   * @param {Attempt} attempt
   */
  answered(attempt) {
    this.#unanswered.delete(attempt.name);
  }
}

// @ts-check
// Keeps a reader's notes and issues in the browser. A note holds no testimony, since its words may
// later be sealed: it has only their tokens' ids.

/**
 * @typedef {object} Note
 * @property {number} first
 * @property {number} last
 * @property {number} size How many tokens it was made on.
 * @property {string} text Empty for a plain mark.
 * @property {string} cited Where it was last seen, for when the server cannot be asked.
 * @property {string[]} [issues] Their names.
 * @property {{ by: string, text: string }[]} [merged] What came from files, which is never edited.
 *
 * @typedef {{ name: string, colour: string }} Issue Its number is its place in the list, from 1.
 */

// They are pale, so that black text reads on each.
export const COLOURS = ["#f6b4ae", "#9fdcb0", "#a9cdf5", "#f8c98c", "#8fdcdc", "#f3b6e2", "#d5df86", "#cfc4b6"];
export const LONGEST_NAME = 60;

export const keyOf = ({ first, last }) => `${first} ${last}`;
export const isPlainMark = ({ text, issues = [], merged = [] }) => !text && !issues.length && !merged.length;

// Two people who type a name with different spaces, widths or capitals mean the same issue.
export const tidied = (name) => name.replace(/[\s\p{Cc}]+/gu, " ").trim();
const folded = (name) => tidied(name).normalize("NFKC").toLowerCase();
export const issueNamed = (issues, name) => issues.find((issue) => folded(issue.name) === folded(name));

// An issue that would join this list. It has the colour asked for, unless another has that already.
export function newIssue(issues, name, wanted = "") {
  const uses = (colour) => issues.filter((issue) => issue.colour === colour).length;
  const choices = COLOURS.includes(wanted) ? [wanted, ...COLOURS] : COLOURS;
  return { name: tidied(name), colour: choices.toSorted((a, b) => uses(a) - uses(b))[0] };
}

export class Notebook {
  #storage;
  #owner;
  #parsed = new Map();
  #currentId = (id) => id;

  // Notes are kept by role and not by link, so that they outlast a link that is replaced.
  constructor(storage, hearing, link) {
    this.#storage = storage;
    this.#owner = `${hearing} as ${link.role}`;
    const olderKey = `notes ${hearing} ${link.id}`; // Up to version 0.4, a note was a line's id and a text.
    for (const [id, text] of JSON.parse(storage.getItem(olderKey)) ?? []) {
      this.put({ first: id, last: id, size: 1, text, cited: "" });
    }
    storage.removeItem(olderKey);
  }

  /** @returns {Note[]} In the order of the transcript. */
  get all() {
    return this.read("notes") ?? [];
  }

  set all(notes) {
    this.write(
      "notes",
      notes.toSorted((a, b) => a.first - b.first || a.last - b.last),
    );
  }

  /** @returns {Issue[]} */
  get issues() {
    return this.read("issues") ?? [];
  }

  set issues(issues) {
    this.write("issues", issues);
  }

  // The name that colleagues see beside this reader's notes.
  get author() {
    return this.read("author") ?? "";
  }

  set author(name) {
    this.write("author", tidied(name));
  }

  // It is read afresh each time, as another tab may have changed it. Do not change what it returns.
  read(part) {
    const stored = this.#storage.getItem(`${part} ${this.#owner}`);
    if (this.#parsed.get(part)?.stored !== stored) this.#parsed.set(part, { stored, value: JSON.parse(stored) });
    return this.#parsed.get(part).value;
  }

  write(part, value) {
    this.#storage.setItem(`${part} ${this.#owner}`, JSON.stringify(value));
  }

  // Call whenever tokens may have moved.
  follow(currentId) {
    this.#currentId = currentId;
    const notes = this.all.map((note) => this.current(note));
    if (notes.some((note, index) => keyOf(note) !== keyOf(this.all[index]))) this.all = notes;
  }

  // The passage as it is known now. It may come from a file, or from a dialog that has long been open.
  current(passage) {
    return { ...passage, first: this.#currentId(passage.first), last: this.#currentId(passage.last) };
  }

  on(passage) {
    const key = keyOf(this.current(passage));
    return this.all.find((note) => keyOf(note) === key);
  }

  /** @param {Note} note */
  put(note) {
    this.all = [...this.#without(note), this.current(note)];
  }

  remove(note) {
    this.all = this.#without(note);
  }

  // The issue of this name, which is added if there is none.
  issue(name) {
    if (!issueNamed(this.issues, name)) this.issues = [...this.issues, newIssue(this.issues, name)];
    return issueNamed(this.issues, name);
  }

  // Giving it another issue's name joins the two.
  changeIssue(oldName, { name, colour }) {
    const others = this.issues.filter((issue) => issue.name !== oldName);
    const joined = issueNamed(others, name);
    const changed = joined ?? { name: tidied(name), colour };
    this.#retag(oldName, [changed.name]);
    this.issues = joined ? others : this.issues.map((issue) => (issue.name === oldName ? changed : issue));
  }

  // Its passages stay marked, with their notes.
  removeIssue(name) {
    this.#retag(name, []);
    this.issues = this.issues.filter((issue) => issue.name !== name);
  }

  #retag(oldName, names) {
    const renamed = (issues) => [...new Set(issues.flatMap((name) => (name === oldName ? names : name)))];
    this.all = this.all.map((note) => (note.issues ? { ...note, issues: renamed(note.issues) } : note));
  }

  #without(passage) {
    return this.all.filter((note) => keyOf(note) !== keyOf(this.current(passage)));
  }
}

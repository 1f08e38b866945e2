// @ts-check
// A picture of the steno keys, and the chord that is being pressed on it or on an ordinary keyboard.

import { button, h } from "./ui.js";

// By position, so that neither the keyboard's language nor an input method matters.
const ROWS = [
  [
    "Digit1 #1",
    "Digit2 #2",
    "Digit3 #3",
    "Digit4 #4",
    "Digit5 #5",
    "Digit6 #6",
    "Digit7 #7",
    "Digit8 #8",
    "Digit9 #9",
    "Digit0 #A",
    "Minus #B",
  ],
  [
    "KeyQ S1-",
    "KeyW T-",
    "KeyE P-",
    "KeyR H-",
    "KeyT *1",
    "KeyY *3",
    "KeyU -F",
    "KeyI -P",
    "KeyO -L",
    "KeyP -T",
    "BracketLeft -D",
  ],
  [
    "KeyA S2-",
    "KeyS K-",
    "KeyD W-",
    "KeyF R-",
    "KeyG *2",
    "KeyH *4",
    "KeyJ -R",
    "KeyK -B",
    "KeyL -G",
    "Semicolon -S",
    "Quote -Z",
  ],
  ["KeyC A-", "KeyV O-", "KeyN -E", "KeyM -U"],
].map((row) => row.map((pair) => pair.split(" ")));
const KEYS = new Map(ROWS.flat().map(([code, key]) => [code, key]));
const SIGNS = { Minus: "-", BracketLeft: "[", Semicolon: ";", Quote: "'" };

const capOf = (code) => SIGNS[code] ?? code.at(-1);
const letterOf = (key) => key.replace(/^-|-$/, "");

export class ChordKeys {
  #onStroke;
  #layout = { order: [], keys: {} };
  #held = new Set();
  #chord = new Set();
  // The picture's keys, by physical name.
  buttons = new Map();

  // `onStroke` gets the physical keys.
  constructor(onStroke) {
    this.#onStroke = onStroke;
    this.node = h(
      "div",
      { id: "keys" },
      ROWS.map((row) => this.#drawRow(row)),
    );
    addEventListener("keyup", (event) => this.#release(event), { capture: true });
    addEventListener("blur", () => this.clear()); // The releases would never come.
  }

  showLayout(layout) {
    this.#layout = layout;
    for (const [key, node] of this.buttons) node.firstChild.textContent = letterOf(layout.keys[key] ?? "");
  }

  // The theory's letters for some physical keys.
  lettersOf(keys) {
    const { order, keys: names } = this.#layout;
    return order
      .filter((key) => keys.some((each) => names[each] === key))
      .map(letterOf)
      .join("");
  }

  // What is printed on the keyboard's keys that press some of the theory's keys.
  capsOf(keys) {
    const codes = keys.map((key) => [...KEYS.keys()].find((code) => this.#layout.keys[KEYS.get(code)] === key));
    return [...KEYS.keys()].filter((code) => codes.includes(code)).map(capOf);
  }

  // The owner passes on each keydown that is meant as steno.
  // Most keyboards register only a few keys at once, so Space holds a chord open as a pedal does.
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const isOurs = KEYS.has(event.code) || event.code === "Space";
    // A key that is brushed beside a chord must not open Search or press a button.
    const isBrushed = event.key?.length === 1 || this.#held.size > 0;
    if (!(isOurs || isBrushed)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (isOurs) this.#held.add(event.code);
    if (KEYS.has(event.code)) this.#mark(KEYS.get(event.code), true);
  }

  clear() {
    this.#held.clear();
    for (const key of this.#chord) this.#mark(key, false);
  }

  strike() {
    const keys = [...this.#chord];
    this.clear();
    if (keys.length) this.#onStroke(keys);
  }

  #drawRow(row) {
    const keys = row.map(([code, key]) => {
      const toggle = () => this.#mark(key, !this.#chord.has(key));
      const node = button([h("b"), h("small", capOf(code))], toggle, {
        looks: "key",
        tabIndex: -1,
        ariaPressed: false,
      });
      node.dataset.key = key;
      this.buttons.set(key, node);
      return node;
    });
    return h("div.row", keys);
  }

  #release(event) {
    if (!this.#held.delete(event.code)) return;
    event.preventDefault();
    if (!this.#held.size) this.strike();
  }

  #mark(key, down) {
    this.#chord[down ? "add" : "delete"](key);
    this.buttons.get(key).ariaPressed = down;
  }
}

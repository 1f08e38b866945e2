// @ts-check
// An ordinary keyboard as a steno machine.
//
// While it is open, every key that could type belongs to it, wherever the focus is. Only a dialog's
// text box takes the keys back, and the keyboard then says that it is paused.

import { button, fill, h, say, t } from "../shared/ui.js";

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
const TEXT_BOX = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";
export const TOGGLE_KEY = "F9";

const capOf = (code) => SIGNS[code] ?? code.at(-1);
const letterOf = (key) => key.replace(/^-|-$/, "");

export class Keyboard {
  #onStroke;
  #onSwitch;
  #layout = { order: [], keys: {} };
  #isPaused = false;
  #lockedBox = null;
  #buttons = new Map();
  #held = new Set();
  #chord = new Set();
  #practice = h("ul", { id: "practice" });
  #note = h("p", { id: "keys-note", role: "status", hidden: true });

  // `onStroke` gets the physical keys. `onSwitch` follows any change of `isOpen` or `isWriting`.
  constructor(onStroke, onSwitch) {
    this.#onStroke = onStroke;
    this.#onSwitch = onSwitch;
    const advice = t(
      "同時按鍵後放開，或按住空白鍵逐個按。",
      "Press the keys together, or hold Space and tap them in turn.",
    );
    this.node = h(
      "section",
      { id: "keyboard", hidden: true, ariaLabel: t("速記鍵盤", "Steno keyboard") },
      h(
        "div",
        { id: "keys" },
        ROWS.map((row) => this.#drawRow(row)),
      ),
      h(
        "div",
        { id: "help" },
        this.#note,
        h("p.quiet", advice),
        this.#practice,
        button(t("寫出", "Write"), () => this.#strike()),
      ),
    );
    addEventListener("keydown", (event) => this.#press(event), { capture: true });
    addEventListener("keyup", (event) => this.#release(event), { capture: true });
    addEventListener("blur", () => this.#clear()); // The releases would never come.
    addEventListener("focusin", () => this.#followFocus());
    addEventListener("focusout", () => setTimeout(() => this.#followFocus()));
    addEventListener("close", () => this.#followFocus(), { capture: true });
  }

  get isOpen() {
    return !this.node.hidden;
  }

  set isOpen(open) {
    this.node.hidden = !open;
    this.#clear();
    this.#followFocus();
    this.#onSwitch();
  }

  get isWriting() {
    return this.isOpen && !this.#isPaused;
  }

  // The theory's letters for some physical keys.
  lettersOf(keys) {
    const { order, keys: names } = this.#layout;
    return order
      .filter((key) => keys.some((each) => names[each] === key))
      .map(letterOf)
      .join("");
  }

  showLayout(layout) {
    this.#layout = layout;
    for (const [key, node] of this.#buttons) node.firstChild.textContent = letterOf(layout.keys[key]);
    const hints = layout.practice.map(({ text, steno, keys }) => {
      const codes = keys.map((key) => [...KEYS.keys()].find((code) => layout.keys[KEYS.get(code)] === key));
      const inOrder = [...KEYS.keys()].filter((code) => codes.includes(code));
      return h(
        "li",
        `${text} ${steno} `,
        inOrder.map((code) => h("kbd", capOf(code))),
      );
    });
    fill(this.#practice, hints);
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
      this.#buttons.set(key, node);
      return node;
    });
    return h("div.row", keys);
  }

  // An input method cannot be stopped key by key, so a text box is read-only while it has the focus.
  #followFocus() {
    const box = this.isOpen && document.activeElement?.matches(TEXT_BOX) ? document.activeElement : null;
    const isPaused = Boolean(box?.closest("dialog[open]"));
    if (this.#lockedBox) this.#lockedBox.readOnly = false;
    this.#lockedBox = isPaused ? null : box;
    if (this.#lockedBox) this.#lockedBox.readOnly = true;
    const paused = t("已暫停：按鍵正輸入到對話框。", "Paused: the keys are typing in the dialog.");
    const locked = t(
      `按鍵仍寫出筆劃。如要打字，請按 ${TOGGLE_KEY} 收起鍵盤。`,
      `The keys still write strokes. To type, press ${TOGGLE_KEY} to shut the keyboard.`,
    );
    say(this.#note, box ? (isPaused ? paused : locked) : "");
    if (isPaused === this.#isPaused) return;
    this.#isPaused = isPaused;
    this.#onSwitch();
  }

  // Most keyboards register only a few keys at once, so Space holds a chord open as a pedal does.
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    this.#followFocus(); // A box that is removed loses the focus without an event.
    const isOurs = KEYS.has(event.code) || event.code === "Space";
    // A key that is brushed beside a chord must not open Search or press a button.
    const isBrushed = event.key?.length === 1 || this.#held.size > 0;
    if (!this.isWriting || !(isOurs || isBrushed)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (isOurs) this.#held.add(event.code);
    if (KEYS.has(event.code)) this.#mark(KEYS.get(event.code), true);
  }

  #release(event) {
    if (!this.#held.delete(event.code)) return;
    event.preventDefault();
    if (!this.#held.size) this.#strike();
  }

  #mark(key, down) {
    this.#chord[down ? "add" : "delete"](key);
    this.#buttons.get(key).ariaPressed = down;
  }

  #clear() {
    this.#held.clear();
    for (const key of this.#chord) this.#mark(key, false);
  }

  #strike() {
    const keys = [...this.#chord];
    this.#clear();
    if (keys.length) this.#onStroke(keys);
  }
}

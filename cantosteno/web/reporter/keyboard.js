// @ts-check
// An ordinary keyboard as a steno machine.
//
// While it is open, every key that could type belongs to it, wherever the focus is. Only a dialog's
// text box takes the keys back, and the keyboard then says that it is paused.

import { ChordKeys } from "../shared/chord-keys.js";
import { button, fill, h, say, t } from "../shared/ui.js";

const TEXT_BOX = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";
export const TOGGLE_KEY = "F9";

export class Keyboard {
  #keys;
  #onSwitch;
  #isPaused = false;
  #lockedBox = null;
  #practice = h("ul", { id: "practice" });
  #note = h("p", { id: "keys-note", role: "status", hidden: true });

  // `onStroke` gets the physical keys. `onSwitch` follows any change of `isOpen` or `isWriting`.
  constructor(onStroke, onSwitch) {
    this.#keys = new ChordKeys(onStroke);
    this.#onSwitch = onSwitch;
    const advice = t(
      "同時按鍵後放開，或按住空白鍵逐個按。",
      "Press the keys together, or hold Space and tap them in turn.",
    );
    this.node = h(
      "section",
      { id: "keyboard", hidden: true, ariaLabel: t("速記鍵盤", "Steno keyboard") },
      this.#keys.node,
      h(
        "div",
        { id: "help" },
        this.#note,
        h("p.quiet", advice),
        this.#practice,
        button(t("寫出", "Write"), () => this.#keys.strike()),
      ),
    );
    addEventListener("keydown", (event) => this.#press(event), { capture: true });
    addEventListener("focusin", () => this.#followFocus());
    addEventListener("focusout", () => setTimeout(() => this.#followFocus()));
    addEventListener("close", () => this.#followFocus(), { capture: true });
  }

  get isOpen() {
    return !this.node.hidden;
  }

  set isOpen(open) {
    this.node.hidden = !open;
    this.#keys.clear();
    this.#followFocus();
    this.#onSwitch();
  }

  get isWriting() {
    return this.isOpen && !this.#isPaused;
  }

  // The theory's letters for some physical keys.
  lettersOf(keys) {
    return this.#keys.lettersOf(keys);
  }

  showLayout(layout) {
    this.#keys.showLayout(layout);
    const hints = layout.practice.map(({ text, steno, keys }) =>
      h(
        "li",
        `${text} ${steno} `,
        this.#keys.capsOf(keys).map((cap) => h("kbd", cap)),
      ),
    );
    fill(this.#practice, hints);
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

  #press(event) {
    this.#followFocus(); // A box that is removed loses the focus without an event.
    if (this.isWriting) this.#keys.press(event);
  }
}

// @ts-check
// Captions: the last few rows, large. They last through a reload, since nobody sits at a courtroom screen.

import { closePanel } from "../shared/panel.js";
import { button, byId, h, t } from "../shared/ui.js";

const STORED = "captions";

// It fires `change` when they are turned on or off, or blanked.
export class Captions extends EventTarget {
  #blankedThrough = 0;
  #transcript;

  constructor(transcript) {
    super();
    this.#transcript = transcript;
    const clear = button(t("清除", "Clear"), () => this.blank(), { key: "B" });
    const leave = button(t("離開字幕", "Leave captions"), () => this.turn(false), { key: "Esc" });
    byId("state").before(h("div", { id: "caption-tools" }, clear, leave));
    const stored = sessionStorage.getItem(STORED);
    if (stored !== null) this.#show(true, Number(stored));
  }

  get isOn() {
    return this.#transcript.isRolling;
  }

  // Whether even the newest text is hidden.
  get isBlanked() {
    return this.#transcript.currentId(this.#blankedThrough) >= this.#newest;
  }

  get #newest() {
    return this.#transcript.tokens.at(-1)?.id;
  }

  turn(on = !this.isOn) {
    closePanel();
    this.#show(on, 0);
    this.#transcript.follow();
  }

  // They stay blank until more is said.
  blank() {
    if (this.isOn) this.#show(true, this.#newest ?? this.#blankedThrough);
  }

  #show(on, blankedThrough) {
    this.#blankedThrough = blankedThrough;
    this.#transcript.isRolling = on;
    this.#transcript.highlight("blanked", 0, blankedThrough);
    document.documentElement.toggleAttribute("data-captions", on);
    if (on) sessionStorage.setItem(STORED, String(blankedThrough));
    else sessionStorage.removeItem(STORED);
    this.dispatchEvent(new Event("change"));
  }
}

// @ts-check
// After a correction, offers the earlier places that have the same sounds. It changes none by itself.

import { button, fill, h, t, toast } from "../shared/ui.js";
import { askForGlobal } from "./global-dialog.js";

export const EARLIER_KEY = "Alt+E";

export class EarlierPlaces {
  node = h("p", { id: "earlier", role: "status" });
  #editor;
  #offered = null;
  #latest = 0;

  constructor(editor) {
    this.#editor = editor;
  }

  // An offer stands until there is another, so that an editor who is in a hurry can come back to it.
  async after(event) {
    const offered = await this.#editor.api.get(`edits/${event}/earlier`).catch(() => null);
    if (!offered || event < this.#latest) return;
    [this.#offered, this.#latest] = [offered, event];
    const { replacement, places } = offered;
    const words = t(`之前有 ${places} 處與「${replacement}」同音`, `${places} earlier like ${replacement}`);
    fill(
      this.node,
      button(words, () => this.open(), { key: EARLIER_KEY, tabIndex: -1 }),
    );
  }

  withdraw(event) {
    if (event !== this.#latest) return;
    this.#offered = null;
    fill(this.node);
  }

  open() {
    const offered = this.#offered;
    if (!offered) return toast(t("沒有要覆核的同音之處。", "No correction has earlier places to check."));
    this.withdraw(this.#latest);
    return askForGlobal(this.#editor, offered);
  }
}

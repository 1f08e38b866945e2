// @ts-check
// Says what is selected, why it is flagged, and which characters could stand in its place.

import { button, fill, h, t } from "../shared/ui.js";
import { citation, GAPS, NEAR_MISS, REASONS, textOf } from "../shared/words.js";

export class SelectionBar {
  where = h("p", { id: "selection", role: "status" });
  alternatives = h("ol", { id: "alternatives" });
  #transcript;
  #onPick;
  #described = "";

  /** @param {(index: number) => unknown} onPick */
  constructor(transcript, onPick) {
    this.#transcript = transcript;
    this.#onPick = onPick;
  }

  // Returns whether anything has changed.
  show({ tokens, first, isLoaded }) {
    const description = JSON.stringify([first, tokens, isLoaded]);
    if (description === this.#described) return false;
    this.#described = description;
    const { text, alternatives = "", flags = [], kind, sounds = [] } = tokens.length === 1 ? tokens[0] : {};
    const reasons = [...flags, kind].map((reason) => REASONS[reason]).filter(Boolean);
    if (tokens.some(({ near_miss }) => near_miss))
      reasons.unshift(NEAR_MISS, t("請更正，或按 Alt+N 顯示", "Correct it, or press Alt+N to show it"));
    const cited = tokens.length > 0 && citation(this.#transcript.lineOf(tokens[0].id), this.#transcript.margin);
    const missing = isLoaded
      ? t("這段文字已不在。", "That text has gone.")
      : t("所選文字在畫面以外。", "The selection is out of sight.");
    const hint = first ? missing : t("按 Tab 到第一個疑點。", "Press Tab for the first flag.");
    fill(
      this.where,
      tokens.length
        ? [
            h("b", kind === "gap" ? GAPS[text] : textOf(tokens).slice(0, 12)),
            h("span.quiet", [cited, ...sounds, ...reasons].filter(Boolean).join(" · ")),
          ]
        : h("span.quiet", hint),
    );
    const pick = (character, index) =>
      h(
        "li",
        button([h("kbd", index + 1), character], () => this.#onPick(index), {
          tabIndex: -1,
          ariaCurrent: character === text,
        }),
      );
    fill(this.alternatives, [...alternatives].slice(0, 8).map(pick));
    return true;
  }
}

// @ts-check
// The figures that end a lesson, a review or a dictation.

import { h, t } from "../shared/ui.js";
import { nameOf, steno } from "./chord-words.js";

export const percent = (right, total) => `${total ? Math.floor((100 * right) / total) : 0}%`;
export const figure = (id, value, label) => h("div", h("dt", label), h("dd", { id }, String(value)));

export const speedFigure = ({ characters, ms }) =>
  characters > 0 &&
  ms > 0 &&
  figure("speed", Math.round((characters * 60_000) / ms), t("字／分鐘", "characters a minute"));

export function drillResult(score, missed = []) {
  const { right, total } = score;
  const distinct = [...new Map(missed.map((step) => [step.keys, step])).values()].filter(({ kind }) => kind !== "key");
  return [
    h(
      "dl.figures",
      figure("right", `${right} / ${total}`, t("一次答對", "right first time")),
      figure("accuracy", percent(right, total), t("準確度", "accuracy")),
      speedFigure(score),
    ),
    distinct.length > 0 &&
      h(
        "p",
        { id: "missed" },
        t("這些會在「溫習」再出現：", "These will come back under Review:"),
        distinct.map((step) => h("span.part", h("i", nameOf(step)), steno(step.steno))),
      ),
  ];
}

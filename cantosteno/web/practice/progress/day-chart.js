// @ts-check
// A line chart of one figure over the days.

import { h, t } from "../../shared/ui.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 220, 40, 30, 12, 26];
const DAY_MS = 86_400_000;
const GRID_LINES = 4;
export const dayName = new Intl.DateTimeFormat(t("zh-HK", "en-GB"), { day: "numeric", month: "short" }).format;

function drawn(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(2));
  return node;
}

// Each of `series` has a `name`, a `label`, and `points` of a `day` and a `value`. The scale ends on a multiple of `step`.
export function dayChart(title, series, step) {
  const all = series.flatMap(({ points }) => points);
  const last = Math.max(...all.map(({ day }) => day));
  const first = Math.min(last - 6 * DAY_MS, ...all.map(({ day }) => day));
  const top = step * Math.ceil(Math.max(1, ...all.map(({ value }) => value)) / step);
  const x = (day) => LEFT + ((day - first) / (last - first)) * (WIDTH - LEFT - RIGHT);
  const y = (value) => HEIGHT - BOTTOM - (value / top) * (HEIGHT - BOTTOM - TOP);
  const grid = Array.from({ length: GRID_LINES + 1 }, (_, line) => (top * line) / GRID_LINES).map((value) => [
    drawn("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
    drawn("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, String(value)),
  ]);
  const middle = first + Math.round((last - first) / DAY_MS / 2) * DAY_MS;
  const dates = [first, middle, last].map((day) =>
    drawn("text", { x: x(day), y: HEIGHT - 6, "text-anchor": "middle" }, dayName(day + DAY_MS / 2)),
  );
  const line = ({ name, points }) =>
    drawn(
      "g",
      { class: name },
      drawn("polyline", { points: points.map(({ day, value }) => `${x(day)},${y(value)}`).join(" ") }),
      points.map(({ day, value }) =>
        drawn(
          "circle",
          { cx: x(day), cy: y(value), r: 4 },
          drawn("title", {}, `${dayName(day)}: ${Math.round(value)}`),
        ),
      ),
    );
  const picture = drawn(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    grid,
    dates,
    series.map(line),
  );
  const legend = series.map(({ name, label, points }) => points.length > 0 && h(`span.legend.${name}`, label));
  return all.length > 0 && h("figure", h("figcaption", title, legend), picture);
}

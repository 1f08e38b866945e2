// The side panel, which shows one tool at a time.

import { attempt, button, byId, closeButton, fill, h } from "./ui.js";

const UPDATE_MS = 1500;

let shown;
let isUpdating = false;
let isBehind = false;

// A tool has a `title`, a `node`, and may have `refresh()`, `update()` and `forget()`.
// Returns its button, and how to open it.
export function addTool(tool, key) {
  const open = () => show(tool);
  tool.button = button(tool.title, () => (shown === tool ? closePanel() : open()), { ariaExpanded: false, title: key ?? "" });
  byId("tools").append(tool.button);
  return open;
}

export function show(tool) {
  closePanel();
  shown = tool;
  if (tool.button) tool.button.ariaExpanded = true;
  Object.assign(fill(byId("panel"), h("h2", tool.title), tool.node, closeButton(closePanel)), { hidden: false, ariaLabel: tool.title });
  tool.node.querySelector("[autofocus]")?.focus();
  attempt(() => tool.refresh?.());
}

export function closePanel() {
  const hadFocus = byId("panel").contains(document.activeElement);
  if (shown?.button) shown.button.ariaExpanded = false;
  shown?.forget?.();
  shown = undefined;
  fill(byId("panel")).hidden = true;
  if (hadFocus) (byId("typing") ?? byId("scroller")).focus();
}

// What a tool quotes may just have been sealed, so it goes at once and is asked for again.
export function withdrawPanel(isWelcome) {
  shown?.forget?.();
  if (isWelcome) attempt(() => shown?.refresh?.());
}

// The text has changed. A tool is told at once, and then no more often than the server can bear.
export async function updatePanel() {
  isBehind = true;
  if (isUpdating) return;
  isUpdating = true;
  while (isBehind && shown?.update) {
    isBehind = false;
    await attempt(shown.update);
    await new Promise((resolve) => setTimeout(resolve, UPDATE_MS));
  }
  isUpdating = false;
}

// For a tool that draws the server's answers in `nodes`. `begin()` returns a test of whether
// that question's answer is still wanted, which it is not after a later one, or `forget()`.
export function questions(...nodes) {
  let asked = 0;
  let drawn;
  return {
    begin() {
      const mine = ++asked;
      return () => mine === asked;
    },
    // Drawing the same answer again would take the focus from whoever is using it.
    isNew(answer) {
      const previous = drawn;
      drawn = JSON.stringify(answer);
      return drawn !== previous;
    },
    forget() {
      asked++;
      drawn = undefined;
      for (const node of nodes) fill(node);
    },
  };
}

// On a phone the panel covers the text.
export const isPanelOverText = () => Boolean(shown) && getComputedStyle(byId("panel")).position === "absolute";

export function makeWay() {
  if (isPanelOverText()) closePanel();
}

// A row in a list of places.
export function place(cited, content, onChoose) {
  return h("li", button([h("span.citation", cited), h("span", content)], onChoose, { looks: "place" }));
}

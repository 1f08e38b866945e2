// @ts-check
// The words that a reader has selected, and the bar of what can be done with them.

import { byId, h, t } from "../shared/ui.js";

export function selectedTokens(transcript) {
  const selection = getSelection();
  if (selection.isCollapsed) return [];
  const range = selection.getRangeAt(0);
  // A selection can touch a token's edge and hold none of its text.
  function holdsSomeOf(span) {
    if (!range.intersectsNode(span)) return false;
    const part = document.createRange();
    part.selectNodeContents(span);
    if (span.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (span.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    return part.toString() !== "";
  }
  const spans = transcript.spansBetween(0, Infinity).filter(holdsSomeOf);
  const ids = new Set(spans.map(({ dataset }) => Number(dataset.id)));
  return transcript.tokens.filter(({ id }) => ids.has(id));
}

export function addSelectionBar(transcript, ...buttons) {
  const properties = { id: "selection-bar", role: "group", ariaLabel: t("所選文字", "The selection"), hidden: true };
  const bar = h("div.actions", properties, buttons);
  bar.onmousedown = (event) => event.preventDefault(); // A click would end the selection.
  byId("scroller").after(bar);
  function update() {
    const { isCollapsed, anchorNode } = getSelection();
    bar.hidden = isCollapsed || !byId("transcript").contains(anchorNode);
  }
  document.addEventListener("selectionchange", update);
  transcript.addEventListener("change", update); // The browser says nothing when selected lines are removed.
}

// @ts-check
// The outlines proposed for the case's English names and terms, kept in view while writing.

import { attempt, fill, h, t } from "../shared/ui.js";

export function proposedOutlines(api, on) {
  const title = t("英文名稱及用語", "English names and terms");
  const list = h("ul", { tabIndex: 0, ariaLabel: title });
  const node = h("details", { id: "outlines", open: true, hidden: true }, h("summary", title), list);
  let wanted = "";

  async function show(stamp) {
    const proposals = await api.get("outlines");
    if (stamp !== wanted) return; // A later change has asked again.
    proposals.sort((one, other) => one.text.localeCompare(other.text));
    fill(
      list,
      proposals.map(({ text, outline }) => h("li", h("span", text), h("kbd", outline))),
    );
  }

  on("lost", () => {
    wanted = "";
  });
  on("status", ({ outlines, reporter }) => {
    const stamp = `${outlines} ${reporter}`;
    node.hidden = !outlines;
    if (stamp === wanted) return;
    wanted = stamp;
    if (outlines) attempt(() => show(stamp));
  });
  return node;
}

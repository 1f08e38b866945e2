// Draws one of the server's lines. Its number and time are styling, so copying takes only the words.

import { clock, fill, h, t } from "../shared/ui.js";
import { GAPS, NEAR_MISS, REASONS, WITHHELD, citation } from "../shared/words.js";

export function drawLine(node, line) {
  const { speaker } = line.tokens[0] ?? {};
  const looks = [line.style && "centred", speaker === "" && "opens", speaker && "labelled", line.off_record && "off-record"];
  node.className = ["line", line.style, ...looks].filter(Boolean).join(" ");
  node.dataset.id = line.id;
  node.dataset.time = clock(line.time);
  fill(node, h("i.cite", { ariaHidden: true }), h("span.words", line.tokens.map(drawToken)));
}

export function numberLine(node, line, margin) {
  node.firstChild.dataset.citation = line.added ? "+" : citation(line, margin);
  if (line.line === 1 && !line.added) node.dataset.page = t(`第 ${line.page} 頁`, `Page ${line.page}`);
  else delete node.dataset.page;
}

function drawToken({ id, text, kind, speaker, flags = [], provisional, sealed, anonymised, near_miss }, index) {
  const sign = { gap: GAPS[text], withheld: WITHHELD, raw: text || REASONS.raw }[kind];
  const tag = kind === "raw" && text ? "small.raw.struck" : `small.${kind}`;
  const span = h("span", speaker && h("b", `${speaker}：`), sign ? h(tag, sign) : index ? text : text.trimStart());
  const looks = [flags.length && text && "flagged", flags.includes("meaning") && "weighty", provisional && "provisional", sealed && "sealed", anonymised && "anonymised", near_miss && "near-miss"];
  span.className = looks.filter(Boolean).join(" ");
  span.dataset.id = id;
  if (flags.length || near_miss) span.title = [...flags.map((flag) => REASONS[flag]), near_miss && NEAR_MISS].filter(Boolean).join("\n");
  return span;
}

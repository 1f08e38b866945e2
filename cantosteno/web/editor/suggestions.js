// The correctors' suggestions for the editor: for the selection, or else for the lines near it.

import { questions } from "../shared/panel.js";
import { attempt, button, choice, fill, h, t } from "../shared/ui.js";
import { LANGUAGES, citation } from "../shared/words.js";

const LINES_EACH_WAY = 50;
const CONTEXT = 4; // tokens on each side of a suggestion, which must not have changed since it was made

// Whether a token has the same neighbours in `now` as it had in `then`.
function hasSameContext(id, then, now) {
  const [was, is] = [then, now].map((tokens) => tokens.findIndex((token) => token.id === id));
  const start = Math.max(0, was - CONTEXT);
  return then.slice(start, was + CONTEXT + 1).every(({ text }, index) => text === now[is - was + start + index]?.text);
}

export const numberWarning = () => h("small.number-warning", t("這會改動數字。請先核對原文，才接受。", "This would change a number. Accept it only after checking the source."));

export function suggestionsTool(editor) {
  const { yue, zh } = LANGUAGES;
  const language = choice("language", { yue, zh }, "yue", { ariaLabel: t("語言", "Language"), onchange: () => attempt(refresh) });
  const [summary, list] = [h("p.quiet", { role: "status" }), h("ol.suggestions")];
  const { begin, forget } = questions(summary, list);

  function nearby() {
    const { cursor, transcript } = editor;
    if (cursor.tokens.length > 1) return cursor.tokens;
    const here = transcript.lines.findLastIndex(({ id }) => id <= (cursor.first ?? Infinity));
    return transcript.lines.slice(Math.max(0, here - LINES_EACH_WAY), here + LINES_EACH_WAY).flatMap((line) => line.tokens);
  }

  async function refresh() {
    forget();
    const isWanted = begin();
    if (!editor.transcript.lines.length) await editor.transcript.catchUp(); // A reconnection takes every line away.
    if (!isWanted()) return;
    const tokens = nearby();
    if (!tokens.length) return editor.focus();
    summary.textContent = t("檢查中…", "Checking…");
    const checked = editor.transcript.tokens.map(({ id, text }) => ({ id, text }));
    const extent = { first: tokens[0].id, last: tokens.at(-1).id, language: language.value };
    const { suggestions, seen } = await editor.api.post("suggestions", extent).finally(() => isWanted() && fill(summary));
    if (!isWanted()) return;
    const cite = ({ id }) => citation(editor.transcript.lineOf(id) ?? {}, editor.transcript.margin);
    const range = `${cite(tokens[0])}–${cite(tokens.at(-1))}`;
    summary.textContent = t(`${range}：${suggestions.length} 項建議`, `${range}: ${suggestions.length} suggested`);
    fill(list, suggestions.map((suggestion) => row(suggestion, seen, checked)));
    if (document.activeElement === again) focusOn(list.firstChild);
  }

  function focusOn(item) {
    if (item) item.querySelector(".primary").focus();
    else editor.focus();
  }

  function row(suggestion, seen, checked) {
    const { first, last, before, text, after, replacement, alternatives, confidence, alters_number: altersNumber } = suggestion;
    function dismiss() {
      focusOn(node.nextSibling ?? node.previousSibling);
      node.remove();
    }
    // The server refuses only if the character itself has changed, but its neighbours chose the suggestion.
    async function take(character) {
      const { transcript } = editor;
      if (!transcript.lineOf(first)) await transcript.reveal(first);
      if (!hasSameContext(first, checked, transcript.tokens)) throw new Error(t("附近的文字已被改動，請再檢查。", "The text there has changed. Check again."));
      await editor.typeOver(character, { first, last, seen });
      for (const token of checked) if (token.id === first) token.text = character;
      dismiss();
    }
    const quote = [h("span.citation", citation(suggestion, editor.transcript.margin)), h("span", before, h("del", text), h("ins", replacement), after)];
    // The primary button gets the focus, and a run of Enters must not change a number.
    const primary = { looks: "primary" };
    const actions = [
      button(t("接受", "Accept"), () => take(replacement), altersNumber ? {} : primary),
      button(t("不要", "Reject"), dismiss, altersNumber ? primary : {}),
      alternatives.map((other) => button(other, () => take(other))),
    ];
    const node = h("li", button(quote, () => editor.cursor.moveTo(first), { looks: "place" }), altersNumber && numberWarning(), h("div.actions", actions, h("small", `${Math.floor(confidence * 100)}%`)));
    return node;
  }

  const again = button(t("再檢查", "Check again"), refresh, { autofocus: true });
  return { title: t("校對建議", "Suggestions"), node: h("div", h("div.suggesting", language, again), summary, list), refresh, forget };
}

// The editor's commands that ask for more: job entries, seals and history.

import { questions } from "../shared/panel.js";
import { ask, button, choice, clock, field, fill, h, input, t, table } from "../shared/ui.js";
import { EDIT_KINDS, HIDDEN_FROM, SELECT_FIRST, textOf } from "../shared/words.js";
import { STYLES } from "./paragraph-dialogs.js";

const KINDS = { ...EDIT_KINDS, renamed: t("講者改名", "speaker renamed"), heading: t("標題", "heading"), inserted: t("插入段落", "inserted") };

export async function askForEntry(editor) {
  const { tokens } = editor.cursor;
  const passage = tokens.length > 0 && editor.passage();
  const target = passage && editor.target();
  const { strokes = [] } = passage ? await editor.api.get("history", { first: passage.first, last: passage.last }) : {};
  const numbers = new Set(tokens.flatMap((token) => (token.sounds ? token.strokes.slice(0, 1) : token.strokes) ?? []));
  const outline = strokes.filter(({ number }) => numbers.has(number)).map(({ steno }) => steno).join("/");
  const entries = Object.entries(await editor.api.get("entries"));

  async function define(entry) {
    await editor.api.put("entries", { ...entry, taken_from: passage || undefined });
    if (passage && entry.outline === outline) await target((fixed) => editor.typeOver(entry.text, fixed));
  }
  const remove = (each) => button(t("刪除", "Delete"), ({ target }) => editor.api.put("entries", { outline: each, text: "" }).then(() => target.closest("tr").remove()));
  const text = input("text", { required: true, value: textOf(tokens.filter(({ kind }) => !kind)).trim() });
  editor.ask(
    t("加入本案字典", "Define a job entry"),
    define,
    t("加入", "Define"),
    field(t("文字", "Text"), text),
    field(t("筆劃", "Strokes"), input("outline", { required: true, value: outline })),
    table([t("筆劃", "Strokes"), t("文字", "Text"), ""], entries.map(([each, its]) => [each, its, remove(each)])),
  );
  text.select();
}

export function askForSeal(editor) {
  const { first, last, tokens } = editor.cursor;
  if (!tokens.length) throw new Error(SELECT_FIRST);
  const [words, { seen }] = [textOf(tokens), editor];
  const seal = ({ hidden_from }) => editor.api.post("seals", { first, last, seen, hidden_from });
  const node = ask(
    t("封存", "Seal"),
    seal,
    t("封存", "Seal"),
    h("blockquote", words.length > 80 ? `${words.slice(0, 40)} … ${words.slice(-40)}` : words),
    field(t("不得披露予", "Hidden from"), choice("hidden_from", HIDDEN_FROM), t("只有法官或管理員可以解除。", "Only the bench or an admin can lift it.")),
  );
  node.querySelector("[type=submit]").focus();
}

// It follows the cursor. One character stands for its line.
export function historyTool(editor) {
  const node = h("div.stack");
  const { begin, forget } = questions(node);

  async function refresh() {
    const isWanted = begin();
    const { tokens: selected, first } = editor.cursor;
    // The cursor stays where text was deleted, and that line's history has the deletion.
    const tokens = selected.length > 1 || !first ? selected : (editor.transcript.lineOf(selected[0]?.id ?? first)?.tokens ?? []);
    if (!tokens.length) return fill(node, h("p.quiet", SELECT_FIRST));
    const { strokes, edits } = await editor.api.get("history", { first: tokens[0].id, last: tokens.at(-1).id });
    if (!isWanted()) return;
    const edit = ({ time, author, was, now, kind, style }) => {
      const label = KINDS[kind === "typed" && !now ? "deleted" : kind];
      const words = was === now ? h("span", now, kind === "confirmed" && " ✓") : [was && h("del", was), " ", now && h("ins", now)];
      return h("li", words, h("small.quiet", [clock(time), author, label, STYLES[style]].filter(Boolean).join(" · ")));
    };
    const stroke = ({ time, steno, text, undone }) => [clock(time), h(undone ? "del.steno" : "span.steno", steno), text];
    fill(node, edits.length > 0 && h("ol.edits", edits.map(edit)), table([t("時間", "Time"), t("筆劃", "Stroke"), t("文字", "Text")], strokes.map(stroke)));
  }

  return { title: t("筆劃及歷史", "Strokes and history"), node, refresh, update: refresh, forget };
}

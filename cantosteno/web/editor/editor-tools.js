// The editor's commands that ask for more: speakers, job entries, globals, seals and history.

import { quoted } from "../reader/finding.js";
import { questions } from "../shared/panel.js";
import { ask, button, choice, clock, dialog, field, fill, form, h, input, t, table, tick, toast } from "../shared/ui.js";
import { EDIT_KINDS, HIDDEN_FROM, SELECT_FIRST, citation, textOf } from "../shared/words.js";

// On a paragraph's first character it changes the speaker. Anywhere else it starts a paragraph.
export async function askForSpeaker(editor) {
  const [token] = editor.selected();
  const { opener } = editor.cursor;
  const isAtStart = opener && !editor.transcript.tokens.some(({ id, text }) => text && id >= opener.id && id < token.id);
  const target = editor.target([isAtStart ? opener : token]);
  const { settings, usual_speakers } = await editor.api.get("");
  const labels = [...new Set(Object.values({ ...usual_speakers, ...settings.speakers }))].slice(0, 30);
  const change = ({ speaker }) => target((passage) => editor.edit("paragraphs", { ...passage, speaker: (/^\d+$/.test(speaker) && labels[speaker - 1]) || speaker.trim() }));
  ask(
    isAtStart ? t("更改講者", "Change the speaker") : t("由此處起另一講者", "A new speaker from here"),
    change,
    t("確定", "Set"),
    field(t("編號或稱呼", "A number, or any label"), input("speaker", { maxLength: 20 })),
    h("ol.numbered", labels.map((label) => h("li", label))),
  );
}

export async function askForEntry(editor) {
  const { tokens } = editor.cursor;
  const passage = tokens.length > 0 && editor.passage();
  const target = passage && editor.target();
  const { strokes = [] } = passage ? await editor.api.get("history", { first: passage.first, last: passage.last }) : {};
  const numbers = new Set(tokens.flatMap((token) => (token.sounds ? token.strokes.slice(0, 1) : token.strokes) ?? []));
  const outline = strokes.filter(({ number }) => numbers.has(number)).map(({ steno }) => steno).join("/");
  const entries = Object.entries(await editor.api.get("entries"));

  async function define(entry) {
    await editor.api.put("entries", entry);
    if (passage && entry.outline === outline) await target((fixed) => editor.typeOver(entry.text, fixed));
  }
  const remove = (each) => button(t("刪除", "Delete"), ({ target }) => editor.api.put("entries", { outline: each, text: "" }).then(() => target.closest("tr").remove()));
  const text = input("text", { required: true, value: textOf(tokens.filter(({ kind }) => !kind)).trim() });
  ask(
    t("加入本案字典", "Define a job entry"),
    define,
    t("加入", "Define"),
    field(t("文字", "Text"), text),
    field(t("筆劃", "Strokes"), input("outline", { required: true, value: outline })),
    table([t("筆劃", "Strokes"), t("文字", "Text"), ""], entries.map(([each, its]) => [each, its, remove(each)])),
  );
  text.select();
}

// The first Enter shows every place, and the second changes those that are ticked.
export async function askForGlobal(editor) {
  const { tokens } = editor.cursor;
  const list = h("ol.matches");
  const standing = await editor.api.get("globals");
  let preview;

  async function submit({ by, find, replacement, onward }, node) {
    const wanted = { by, find, replacement };
    if (preview?.of !== JSON.stringify(wanted)) return showPreview(wanted, node);
    const places = [...list.querySelectorAll(":checked")].map(({ value }) => Number(value));
    const { seen } = preview;
    preview = undefined;
    const { places: count } = await editor.edit("globals", { ...wanted, places, seen, onward: Boolean(onward) });
    box.close();
    toast(t(`已取代 ${count} 處。Ctrl+Z 可復原。`, `${count} changed. Ctrl+Z undoes it.`));
  }

  async function showPreview(wanted, node) {
    const { places, crossing, seen } = await editor.api.post("globals/preview", wanted);
    preview = { of: JSON.stringify(wanted), seen };
    const quote = (place, why) => [h("span.citation", citation(place, editor.transcript.margin)), h("span", quoted(place)), why && h("small.quiet", why)];
    const whyNot = ({ chosen, ordinary }) => (chosen && t("已由人手選定", "A person's choice")) || (ordinary && t("常用詞，只是同音", "A common word that only sounds the same"));
    const row = (place) => h("li", tick("", quote(place, whyNot(place)), !whyNot(place), { value: place.first }));
    const fixed = (place) => h("li", tick("", quote(place, t("跨越封存邊界，不能取代", "Crosses a seal's edge, so it cannot be changed")), false, { disabled: true }));
    fill(list, places.map(row), crossing.map(fixed));
    node.querySelector("[type=submit]").textContent = t(`取代（找到 ${places.length} 處）`, `Replace (${places.length} found)`);
  }

  async function takeBack(event) {
    const outcome = await editor.undo(event);
    box.close();
    toast(outcome || t("已復原。", "Undone."));
  }

  const undo = (event) => button(t("復原", "Undo"), () => takeBack(event));
  const isSpoken = tokens.length > 1 && tokens.every(({ sounds }) => sounds);
  const replacement = input("replacement", { value: textOf(tokens).trim() });
  const fields = h(
    "div.fields",
    field(t("尋找", "Find"), input("find", { required: true, value: textOf(tokens).trim() })),
    field(t("方式", "By"), choice("by", { sound: t("按讀音（漢字或粵拼）", "Sound (characters or Jyutping)"), text: t("按文字", "Text") }, isSpoken ? "sound" : "text")),
    field(t("改為", "Replace with"), replacement),
  );
  const box = dialog(
    t("全文取代", "Global"),
    form(submit, t("預覽", "Preview"), fields, tick("onward", t("之後寫的也取代", "Also change what is written later"), true), list),
    table([t("生效中", "In force"), t("改為", "Becomes"), ""], standing.map((each) => [each.find, each.replacement, undo(each.event)])),
  );
  if (tokens.length) replacement.select();
}

export function askForSeal(editor) {
  const tokens = editor.selected();
  const { first, last } = editor.cursor;
  const words = textOf(tokens);
  const seal = ({ hidden_from }) => editor.api.post("seals", { first, last, hidden_from });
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
    const edit = ({ time, author, was, now, kind }) => {
      const label = EDIT_KINDS[kind === "typed" && !now ? "deleted" : kind];
      const words = was === now ? h("span", now, kind === "confirmed" && " ✓") : [was && h("del", was), " ", now && h("ins", now)];
      return h("li", words, h("small.quiet", [clock(time), author, label].filter(Boolean).join(" · ")));
    };
    const stroke = ({ time, steno, text, undone }) => [clock(time), h(undone ? "del.steno" : "span.steno", steno), text];
    fill(node, edits.length > 0 && h("ol.edits", edits.map(edit)), table([t("時間", "Time"), t("筆劃", "Stroke"), t("文字", "Text")], strokes.map(stroke)));
  }

  return { title: t("筆劃及歷史", "Strokes and history"), node, refresh, forget };
}

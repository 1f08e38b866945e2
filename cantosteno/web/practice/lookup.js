// @ts-check
// Finds the strokes for some text, and what a chord writes.

import { fill, form, h, input, section, t, table } from "../shared/ui.js";
import { KINDS, nameOf, partsOf, steno, useOf } from "./chord-words.js";

const HEADINGS = [t("文字", "Text"), t("讀音", "Sound"), t("筆劃", "Stroke"), t("說明", "About")];

export function showLookup(page) {
  const { tutor, dock } = page;
  const box = input("query", {
    maxLength: 200,
    ariaLabel: t("文字、粵拼或筆劃", "Text, Jyutping or steno"),
    placeholder: "法官 · faat gun",
  });
  const found = h("div.stack", { id: "found", role: "status" });
  let asked = 0;

  // The box gives up the focus, so that the next chord is a chord.
  async function find(query, keys) {
    const number = ++asked;
    box.blur();
    const { as_strokes, as_text, related } = await tutor.post("lookup", { query });
    if (number !== asked) return;
    if (keys) show(as_strokes.filter(({ chords }) => chords[0].keys === keys).slice(-1), [], []);
    else show(as_strokes, as_text, withCommands(related, query.trim()));
  }

  // Only the page knows the commands' names in its own language.
  function withCommands(related, wanted) {
    const isNew = ({ keys }) => !related.some((each) => each.keys === keys);
    const fits = (chord) => chord.command && wanted && nameOf(chord).includes(wanted);
    return [...tutor.course.chords.filter(fits).filter(isNew), ...related];
  }

  function show(asStrokes, asText, related) {
    const asOutlines = related.map((chord) => ({ text: "", chords: [chord] }));
    const part = (title, outlines) => outlines.length > 0 && section(title, table(HEADINGS, outlines.map(row)));
    fill(
      found,
      part(t("這些筆劃寫出", "These strokes write"), asStrokes),
      part(t("這段文字的寫法", "To write this text"), asText),
      part(t("包含這些字的筆劃", "Strokes that include it"), asOutlines),
    );
    dock.point([...asStrokes, ...asText][0]?.chords[0]?.keys ?? "");
  }

  function row({ text, chords, characters }) {
    const [first] = chords;
    if (!first) return [h("b", text), "", "", h("span.bad", t("這套理論寫不出", "The theory cannot write this"))];
    const light = (chord) => () => dock.point(chord.keys);
    const stroke = (chord) =>
      h(
        "span.stroke",
        { tabIndex: 0, onpointerenter: light(chord), onfocus: light(chord) },
        steno(chord.steno),
        dock.caps(chord.keys),
      );
    const name = first.kind === "nothing" ? t("沒有意思", "nothing") : text.trim() || nameOf(first);
    const kind = KINDS[chords.at(-1).kind];
    return [
      h("b", name),
      text && first.sounds,
      chords.map(stroke),
      [h("small", kind), partsOf(first), useOf(first), characters],
    ];
  }

  // The theory's meaning shows at once. The server then adds a hearing's own entries.
  function struck(physical) {
    const keys = tutor.keysOf(physical);
    const chord = { ...tutor.meaningOf(keys), steno: tutor.notationOf(keys) };
    box.value = chord.steno;
    show([{ text: "", chords: [chord] }], [], []);
    find(chord.steno, keys).catch(() => {});
  }

  const search = form(({ query }) => find(query, ""), t("查詢", "Look up"), box);
  search.classList.add("inline");
  const about = t(
    "輸入文字、粵拼或筆劃的名稱。也可以點一下框外，直接按出一筆。",
    "Type some text, Jyutping or steno. Or click outside the box, and press a chord.",
  );
  page.show([h("h2", t("查詢", "Lookup")), h("p", about), search, found]);
  dock.open(struck);
  box.focus();
}

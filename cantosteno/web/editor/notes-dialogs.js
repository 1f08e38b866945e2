// @ts-check
// The reporter's dialogs for filling a gap from recovered notes, and for translating text again.

import { CONFLICT } from "../shared/api.js";
import { notesPicker } from "../shared/notes-picker.js";
import { dialog, fill, form, h, t, tick, toast } from "../shared/ui.js";
import { HIDDEN_FROM } from "../shared/words.js";

const PREVIEW = t("預覽", "Preview");
const EDITED = t("已經人手修改，保持不變", "A person has edited this, so it stays");
const WILL_WAIT = t(
  "這些筆劃可能開始了封存或不作記錄，律師及公眾須等候決定。",
  "These strokes may begin a seal or go off the record, so counsel and the public will wait for a decision.",
);
const REPEATS = t(
  "這些筆劃與中斷前後已有的重複，請核對首尾。如仍然補入，律師及公眾須等候決定。",
  "These strokes repeat some that are beside the gap. Check where they start and end. If you put them in, counsel and the public will wait for a decision.",
);
const WRONG_TIMES = t(
  "筆劃的時間與中斷之處不符，不會用於時間碼。",
  "The strokes' times do not fit the gap, so timecodes will not use them.",
);

// The first Enter shows the text, and the second puts it in.
export function askForGapNotes(editor) {
  const gap = editor.selected().find(({ kind }) => kind === "gap")?.id;
  if (!gap) throw new Error(t("請先選取紀錄中斷之處。", "Select a gap first."));
  const picker = notesPicker(editor.api, gap, () => show());
  const shown = h("div.recovered", { tabIndex: 0, role: "group", ariaLabel: PREVIEW, lang: "zh-HK" });
  const warnings = h("div");
  let preview;

  async function submit({ complete }) {
    const { strokes, times } = picker.chosen();
    const notes = { gap, strokes, times, complete: Boolean(complete) };
    const previewNow = async () => show(await editor.api.post("gap-fillings/preview", notes), times);
    if (!preview) return previewNow();
    try {
      const change = { ...notes, seen: preview.seen, digest: preview.digest };
      await editor.sendFrom(box, () => editor.edit("gap-fillings", change));
    } catch (error) {
      if (error.status === CONFLICT) await previewNow();
      throw error;
    }
    if (complete) editor.cursor.clear();
    toast(
      t(`已補回 ${strokes.length} 個筆劃。Ctrl+Z 可復原。`, `${strokes.length} strokes were put in. Ctrl+Z undoes it.`),
    );
  }

  function show(answer, times) {
    preview = answer;
    const { before, passages = [], after, is_timed, will_wait, repeats } = answer ?? {};
    fill(shown, before && h("span.quiet", before), passages.map(passage), after && h("span.quiet", after));
    fill(
      warnings,
      will_wait && h("p.bad", repeats ? REPEATS : WILL_WAIT),
      times && !is_timed && h("p.bad", WRONG_TIMES),
    );
    box.querySelector("[type=submit]").textContent = answer ? t("補入", "Put in") : PREVIEW;
  }

  const complete = tick(
    "complete",
    t("再無遺漏，移除中斷標記", "Nothing else is missing, so remove the gap's mark"),
    true,
  );
  const box = dialog(t("補回筆劃", "Fill a gap"), form(submit, PREVIEW, picker.node, complete, shown, warnings));
}

function passage({ text, off_record, hidden_from }) {
  const sealed = hidden_from && t(`封存（${HIDDEN_FROM[hidden_from]}）`, `Sealed from: ${HIDDEN_FROM[hidden_from]}`);
  const why = off_record ? t("不入紀錄", "Off the record") : sealed;
  return why ? h("p.restricted", h("small", why), h("ins", text.trim())) : h("ins", text);
}

// One character stands for its paragraph.
export async function askToRetranslate(editor) {
  const selected = editor.selected();
  const { first, last } = editor.passage(selected.length > 1 ? selected : editor.cursor.paragraph);
  const { places, seen } = await editor.api.post("retranslations/preview", { first, last });
  if (!places.length) return toast(t("重新翻譯的結果與現有文字相同。", "Translating that again changes nothing."));

  async function change(values) {
    const ticked = places.filter((place) => values[place.first]).map(({ first, now }) => ({ first, now }));
    const { places: count } = await editor.edit("retranslations", { first, last, seen, places: ticked });
    toast(t(`已重新翻譯 ${count} 處。Ctrl+Z 可復原。`, `${count} translated again. Ctrl+Z undoes it.`));
  }

  function row({ first, before, was, now, is_edited }) {
    const words = h("span", h("span.quiet", before), h("del", was), " ", h("ins", now));
    return h(
      "li",
      tick(String(first), [words, is_edited && h("small.quiet", EDITED)], !is_edited, { disabled: is_edited }),
    );
  }

  const box = editor.ask(
    t("重新翻譯", "Translate again"),
    change,
    t("取代", "Replace"),
    h("ol.matches", places.map(row)),
  );
  box.querySelector("[type=submit]").focus();
}

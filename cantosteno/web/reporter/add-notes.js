// @ts-check
// Adds a file of notes to the end of the hearing.

import { notesPicker } from "../shared/notes-picker.js";
import { ask, h, t, toast } from "../shared/ui.js";

const BATCH = 2000; // strokes, which keeps a body under the server's limit

export function askToAddNotes(api) {
  const picker = notesPicker(api, undefined, () => {});

  // The file names its own epoch, so sending it again after a failure adds no stroke twice.
  async function add() {
    const { strokes, times, epoch, first } = picker.chosen();
    let [added, offRecord] = [0, 0];
    for (let at = 0; at < strokes.length; at += BATCH) {
      const part = { strokes: strokes.slice(at, at + BATCH), times: times?.slice(at, at + BATCH) };
      const saved = await api.post("strokes", { epoch, first: first + at, ...part });
      added += saved.added;
      offRecord += saved.off_record;
    }
    if (!added) throw new Error(t("這些筆劃之前已經加入。", "Those strokes have been added already."));
    const hidden = offRecord ? t(`其中 ${offRecord} 個不入紀錄。`, ` ${offRecord} are off the record.`) : "";
    toast(t(`已加入 ${added} 個筆劃。`, `${added} strokes were added.`) + hidden);
  }

  const advice = t(
    "筆劃會加在謄本末尾。要補回中斷之處，請按「編輯」，選取該處，再按 Alt+B。",
    "The strokes go at the end of the transcript. To fill a gap instead, press Edit, select it, and press Alt+B.",
  );
  ask(t("加入筆劃檔", "Load strokes"), add, t("加入", "Add"), h("p.quiet", advice), picker.node);
}

// @ts-check
// One reporter relieves another, with their own dictionaries.

import { ask, field, input, t, tick, toast } from "../shared/ui.js";

// `relieved` is the present reporter's name. A hearing's first reporter has none.
export function askToTakeOver(api, relieved) {
  const name = input("name", { required: true, pattern: ".*\\S.*", maxLength: 200 });
  const handBack = tick("", t("交回第一位速記員（沒有記名）", "Hand back to the unnamed first reporter"), false, {
    onchange: ({ target }) => {
      name.disabled = target.checked;
    },
  });

  // The dictionaries load first, so that the change falls between two strokes, or not at all.
  async function takeOver({ name: typed = "", ...files }) {
    const [reporter, loaded] = [typed.trim(), []];
    for (const [shelf, file] of Object.entries(files))
      if (file.size) loaded.push(await upload(api, shelf, file, reporter));
    await api.put("reporter", { name: reporter });
    const who = reporter || t("第一位速記員", "The first reporter");
    toast([t(`${who} 已接替。`, `${who} has taken over.`), ...loaded].join(" "));
  }

  const file = (shelf) => input(shelf, { type: "file", accept: ".json,.rtf" });
  const kept = t("同名速記員之前載入的字典會沿用。", "Dictionaries loaded earlier under this name are kept.");
  ask(
    t("接替速記", "Take over"),
    takeOver,
    t("接替", "Take over"),
    field(t("速記員姓名", "Reporter's name"), name, kept),
    relieved && handBack,
    field(t("個人字典", "Personal dictionary"), file("personal")),
    field(t("英文字典", "English dictionary"), file("english")),
  );
}

export async function upload(api, shelf, file, reporter) {
  const format = file.name.toLowerCase().endsWith(".rtf") ? "rtf" : "json";
  const { entries, problems } = await api.put(`dictionaries/${shelf}`, file, { format, reporter });
  return t(
    `${file.name}：${entries} 項，${problems} 項有問題。`,
    `${file.name}: ${entries} entries, ${problems} unusable or clashing.`,
  );
}

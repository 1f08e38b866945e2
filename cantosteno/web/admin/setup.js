// @ts-check
// Setting a hearing up: its case and its speakers.

import { settingsForm } from "../shared/settings-form.js";
import { ask, attempt, choice, field, h, input, section, t } from "../shared/ui.js";

const DOMAINS = {
  court: t("一般", "General"),
  traffic: t("交通", "Traffic"),
  assault: t("襲擊", "Assault"),
  robbery: t("搶劫", "Robbery"),
};
const MARGINS = { numbers: t("數字 1–25", "Numbered 1–25"), letters: t("字母 A–V", "Lettered A–V") };
const LISTS = ["names", "terms"];

const listed = (text) =>
  text
    .split(/[\n，、;；]|,(?! *(?:Ltd|Limited|Inc|LLP|Jr|SC|KC)\b)/)
    .map((each) => each.trim())
    .filter(Boolean);

function particulars(values) {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, LISTS.includes(name) ? listed(value) : value]),
  );
}

function particularsFields(domains) {
  const text = (name, label) => field(label, input(name));
  const list = (name, label) => field(label, h("textarea", { name, rows: 3 }));
  return h(
    "div.fields",
    text("case_number", t("案件編號", "Case number")),
    text("title", t("案件名稱", "Title")),
    text("court", t("法院", "Court")),
    text("judge", t("主審法官", "Judge")),
    text("interpreter", t("傳譯員", "Interpreter")),
    text("language", t("傳譯語言", "Language interpreted")),
    field(
      t("案件類別", "Domain"),
      choice("domain", Object.fromEntries(domains.map((each) => [each, DOMAINS[each] ?? each])), "court"),
    ),
    field(t("行號", "Lines"), choice("margin", MARGINS)),
    list("names", t("人名", "Names")),
    list("terms", t("地名及術語", "Places and terms")),
  );
}

export async function askForHearing(server, onOpened) {
  const [{ domains, theories }, hearings] = await Promise.all([server.get("choices"), server.get("hearings")]);
  const open = async ({ like, ...values }) => {
    const opened = await server.post("hearings", { ...particulars(values), like: like || null });
    return onOpened(opened.hearing);
  };
  const [fields, theory] = [particularsFields(domains), choice("theory", theories)];
  fields.append(field(t("速記法", "Theory"), theory));

  async function startFrom({ target: { value: like } }) {
    theory.disabled = Boolean(like);
    const { settings } = like ? await server.get(`hearings/${encodeURIComponent(like)}`) : { settings: {} };
    for (const control of fields.querySelectorAll("[name]")) {
      const value = settings[control.name];
      if (value !== undefined) control.value = Array.isArray(value) ? value.join("、") : value;
    }
  }

  const others = hearings.map(({ hearing, case_number, title }) => [hearing, `${case_number} ${title} (${hearing})`]);
  const like = choice("like", { "": t("不沿用", "None"), ...Object.fromEntries(others.reverse()) }, "", {
    onchange: (event) => attempt(() => startFrom(event)),
  });
  const hint = t(
    "連同講者、字典、本案字典條目及匿名令，但不包括案件文件。",
    "With its speakers, dictionaries, job entries and anonymity orders, but not its papers.",
  );
  const start = hearings.length > 0 && field(t("沿用另一聆訊的設定", "Start from another hearing"), like, hint);
  ask(t("開啟新聆訊", "Open a hearing"), open, t("開啟", "Open"), fields, start);
}

/** @param {import("./parts.js").Context} context */
export function particularsSection({ api, details, follow, refresh }) {
  const fields = particularsFields(details.domains);
  const form = settingsForm({ save: (changes) => api.patch(particulars(changes)), refresh }, fields);
  const domain = fields.querySelector("[name=domain]");
  follow(({ settings }) => {
    // A domain that was trained or deleted since the list was made must still show as the hearing's.
    if (![...domain.options].some(({ value }) => value === settings.domain)) domain.add(new Option(settings.domain));
    form.follow({ ...settings, names: settings.names.join("、"), terms: settings.terms.join("、") });
  });
  return section(t("案件資料", "Particulars"), form.node);
}

/** @param {import("./parts.js").Context} context */
export function speakersSection({ api, follow, refresh }) {
  const [rows, strokes] = [h("div.fields.narrow"), new Set()];
  const [another, itsLabel] = [input("stroke"), input("label", { maxLength: 20 })];
  const further = h(
    "div.fields",
    field(t("另一筆劃", "Another stroke"), another),
    field(t("稱呼", "Its label"), itsLabel),
  );
  further.oninput = () => {
    another.required = itsLabel.required = Boolean(another.value || itsLabel.value);
  };

  function save({ stroke = "", label = "", ...labels }) {
    const given = [...Object.entries(labels), [stroke, label]].map((pair) => pair.map((each) => each.trim()));
    return api.patch({ relabel: Object.fromEntries(given.filter(([each]) => each)) });
  }

  const form = settingsForm({ save, refresh }, rows, further);
  follow(({ usual_speakers: usual, settings: { speakers } }) => {
    for (const each of Object.keys({ ...usual, ...speakers }).filter((stroke) => !strokes.has(stroke))) {
      strokes.add(each);
      rows.append(field(h("span.steno", each), input(each, { placeholder: usual[each] ?? "", maxLength: 20 })));
    }
    form.follow({
      ...Object.fromEntries([...strokes].map((each) => [each, speakers[each] ?? ""])),
      stroke: "",
      label: "",
    });
    further.oninput();
  });
  return section(
    t("講者及筆劃", "Speakers and their strokes"),
    h(
      "p.quiet",
      t("改動由下一筆起生效，已寫的稱呼不變。", "A change applies from the next stroke. Labels already written stay."),
    ),
    form.node,
  );
}
